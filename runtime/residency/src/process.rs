//! The one state of a process, who may use it, and the launch.
//!
//! Only the *owner* keeps data: the first thread that launches outside a team. It does so while no other thread can
//! be mapping anything. Any other thread that maps gives up all that is kept before it does.

use crate::{
    abi,
    arguments::{self, EditedArguments},
    device::{Devices, Piece},
    images,
    launch::Launch,
    maps::Maps,
    mpi::Messages,
    openmp::{self, Cause, Libomptarget},
    scalars::{POOL_BYTES, Scalars},
    span::Span,
    steps, system,
    table::Table,
};
use alloc::vec::Vec;
use core::{
    cell::UnsafeCell,
    ffi::{CStr, c_char, c_int, c_void},
    sync::atomic::{AtomicUsize, Ordering},
};

unsafe extern "C" {
    safe fn pthread_self() -> usize;
    fn pthread_mutex_lock(mutex: *mut [u64; 8]) -> c_int;
    fn pthread_mutex_unlock(mutex: *mut [u64; 8]) -> c_int;
    fn getenv(name: *const c_char) -> *const c_char;
    fn signal(number: c_int, handler: usize) -> usize;
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Others {
    None,
    /// Deferred targets may be running, for which the owner's next `taskwait` waits.
    UntilTaskwait,
    ForGood,
}

pub struct State {
    pub table: Table<Libomptarget>,
    pub messages: Messages,
    /// What the next launch surely stores to.
    pub overwritten: Vec<Span>,
    pub others: Others,
    /// What that was as each of the owner's open taskgroups began.
    pub others_before_groups: Vec<Others>,
    scalars: Scalars,
    /// Room for the next launch's arguments.
    spare_words: Vec<i64>,
    has_read_variables: bool,
}

struct Process {
    /// A `pthread_mutex_t`, which starts as zeros.
    mutex: UnsafeCell<[u64; 8]>,
    state: UnsafeCell<State>,
    owner: AtomicUsize,
    /// The thread that has the mutex.
    holder: AtomicUsize,
}

// SAFETY: the mutex guards the state.
unsafe impl Sync for Process {}

static PROCESS: Process = Process {
    mutex: UnsafeCell::new([0; 8]),
    state: UnsafeCell::new(State {
        table: Table::new(Libomptarget::new()),
        messages: Messages::new(),
        overwritten: Vec::new(),
        others: Others::None,
        others_before_groups: Vec::new(),
        scalars: Scalars::new(),
        spare_words: Vec::new(),
        has_read_variables: false,
    }),
    owner: AtomicUsize::new(0),
    holder: AtomicUsize::new(0),
};

/// None if this thread is in the runtime already: a mapper, an exit handler or a signal's has called.
pub fn with_state<T>(work: impl FnOnce(&mut State) -> T) -> Option<T> {
    let thread = pthread_self();
    if PROCESS.holder.load(Ordering::Relaxed) == thread {
        return None;
    }
    // SAFETY: the mutex is initialized, and gives this thread the state until it is unlocked.
    unsafe {
        pthread_mutex_lock(PROCESS.mutex.get());
        PROCESS.holder.store(thread, Ordering::Relaxed);
        let state = &mut *PROCESS.state.get();
        let result = work(state);
        images::show_whether_keeping(!state.table.is_empty());
        PROCESS.holder.store(0, Ordering::Relaxed);
        pthread_mutex_unlock(PROCESS.mutex.get());
        Some(result)
    }
}

pub fn is_owner() -> bool {
    PROCESS.owner.load(Ordering::Relaxed) == pthread_self()
}

/// Whether this thread is the owner and outside any team. It becomes the owner if there is none.
pub fn is_owner_alone() -> bool {
    if openmp::is_in_team() {
        return false;
    }
    is_owner() || PROCESS.owner.compare_exchange(0, pthread_self(), Ordering::Relaxed, Ordering::Relaxed).is_ok()
}

/// Comes before any other thread maps, or the owner does in a team.
pub fn visit() {
    let is_in_team = openmp::is_in_team();
    with_state(|state| {
        // The owner keeps nothing while a team or a deferred target of its own runs. So this thread is none of those.
        if !state.table.is_empty() || (!is_in_team && state.others == Others::None) {
            state.others = Others::ForGood;
        }
        state.table.devices.cause = Cause::LAUNCH;
        state.table.release_all();
    });
}

impl State {
    fn read_variables(&mut self) {
        if let Some(text) = variable(c"OFFLOAD_KEEP_BYTES") {
            match text.to_str().ok().and_then(|text| text.trim().parse().ok()) {
                Some(limit) => self.table.spare_limit = limit,
                None => warn(c"OFFLOAD_KEEP_BYTES=%s is not a number of bytes", text),
            }
        }
        match variable(c"OFFLOAD_KEEP_CHECK") {
            Some(text) if text == c"1" => {
                self.table.is_checked = true;
                // SAFETY: the handler only prints and ends the program.
                unsafe { signal(SEGMENTATION_FAULT, explain_fault as extern "C" fn(c_int) as usize) };
            }
            Some(text) if text != c"0" => warn(c"OFFLOAD_KEEP_CHECK=%s is neither 0 nor 1", text),
            _ => {}
        }
    }

    /// `run` launches the kernel with the arguments as they then are, and returns 0 if it has run on the device.
    ///
    /// # Safety
    /// The arguments must be those of a launch, and `maps` must be made of them.
    unsafe fn launch(
        &mut self,
        (device, takes_part): (i32, bool),
        maps: Maps,
        arguments: *mut abi::launch_arguments,
        run: impl FnOnce() -> i32,
    ) -> i32 {
        let messages = self.messages.buffers();
        let launch = Launch { device, takes_part, overwritten: &self.overwritten, messages: &messages };
        let asked = maps.uses.len();
        let started = self.table.start(&launch, maps);

        // SAFETY: as the caller promises.
        let mut edited = unsafe { EditedArguments::new(arguments, core::mem::take(&mut self.spare_words)) };
        for (one, address) in &started.served {
            one.position.into_iter().for_each(|position| edited.pass_address(position, *address));
        }
        static mut ROOM: [u8; POOL_BYTES] = [0; POOL_BYTES];
        let room = &raw mut ROOM;
        for one in started.scalars.iter().filter(|one| one.is_number && one.sends && one.writes) {
            let variable = Piece { device, span: one.span, label: one.label };
            // SAFETY: the launch is about to read the variable and to write it. The mutex guards the room.
            if let Some(position) = one.position
                && unsafe { self.scalars.lend(&mut self.table.devices, variable, &mut *room) }
            {
                edited.only_copy_back(position);
            }
        }
        let status = run();
        self.spare_words = edited.restore();

        self.scalars.take_back(&mut self.table.devices, status == 0);
        self.table.finish(&started, status == 0);
        self.messages.after_launch(&mut self.table);
        let kept = self.table.bytes();
        let credit = &mut self.table.devices.credit;
        credit.spend_on_steps(asked);
        credit.earn_for(started.served.iter().map(|&(one, _)| one), kept);
        if status != 0 || !takes_part || credit.runs_out() {
            self.table.release_all();
        }
        status
    }
}

const SEGMENTATION_FAULT: c_int = 11;

extern "C" fn explain_fault(_: c_int) {
    system::fail(c"a segmentation fault under OFFLOAD_KEEP_CHECK: the host may have touched data that is kept on the device, and not told of it");
}

fn variable(name: &CStr) -> Option<&'static CStr> {
    // SAFETY: the C library returns null or a string.
    let text = unsafe { getenv(name.as_ptr()).as_ref().map(|first| CStr::from_ptr(first)) };
    text.filter(|text| !text.is_empty())
}

/// The format takes one string.
fn warn(format: &CStr, text: &CStr) {
    let parts = [c"offload-flang: warning: ", format, c", and is ignored\n"];
    // SAFETY: no part takes more than that string.
    parts.iter().for_each(|part| _ = unsafe { system::dprintf(system::STANDARD_ERROR, part.as_ptr(), text.as_ptr()) });
}

#[allow(clippy::too_many_arguments, reason = "six are libomptarget's")]
unsafe extern "C" fn launch(
    location: *mut c_void,
    clause: i64,
    teams: i32,
    threads: i32,
    kernel: *mut c_void,
    arguments: *mut abi::launch_arguments,
    libomptarget: abi::KernelLaunch,
    takes_part: i32,
) -> i32 {
    // SAFETY: these are the arguments of a launch, and the function that takes them.
    let run = || unsafe { libomptarget.unwrap_unchecked()(location, clause, teams, threads, kernel, arguments) };
    if !is_owner_alone() {
        visit();
        return run();
    }
    // SAFETY: the same.
    let (own, device) = (unsafe { *arguments }, openmp::device_for(clause));
    // SAFETY: the same.
    let has_gain = |device| unsafe { arguments::may_gain(&own, device) };
    if !images::is_keeping() && !device.is_some_and(has_gain) {
        return run();
    }
    // SAFETY: the same.
    let plan = device.and_then(|device| Some((device, unsafe { arguments::entries_of(&own) }?)));
    let status = with_state(|state| {
        state.table.devices.cause = Cause::LAUNCH;
        let devices = &mut state.table.devices;
        let plan = plan.filter(|(device, entries)| {
            let sizes = entries.iter().map(|entry| entry.size.max(0) as usize);
            state.others == Others::None && devices.has_own_memory(*device) && devices.credit.allows_launch(sizes)
        });
        let status = plan.map(|(device, entries)| {
            let maps = Maps::of(entries, |address| state.table.devices.is_present(device, address));
            // SAFETY: the same.
            unsafe { state.launch((device, takes_part != 0), maps, arguments, run) }
        });
        if status.is_none() {
            state.table.release_all();
        }
        state.overwritten.clear();
        status
    });
    status.flatten().unwrap_or_else(run)
}

static RUNTIME: abi::residency = abi::residency { tell: Some(steps::tell), launch: Some(launch) };

/// `embed.rs` gives it the prefix of our symbols.
#[unsafe(no_mangle)]
unsafe extern "C" fn residency_join(image: *mut abi::residency_image, is_loaded: i32) {
    if is_loaded != 0 {
        with_state(|state| (!core::mem::replace(&mut state.has_read_variables, true)).then(|| state.read_variables()));
    }
    // SAFETY: the image is the caller's own, whose destructor calls again.
    unsafe {
        (*image).runtime = &RUNTIME;
        images::set(image, is_loaded != 0);
    }
}
