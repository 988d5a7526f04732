//! Carries out the steps that compiled code tells of. `abi.h` lists them, with the words of each.

use crate::{
    abi, arguments,
    device::Devices,
    images,
    maps::Maps,
    mpi::{self, Library},
    openmp::{self, Cause, Libomptarget},
    process::{self, Others, with_state},
    span::Span,
    table::{Access, Table},
};
use core::{
    ffi::CStr,
    slice,
    sync::atomic::{AtomicBool, Ordering},
};

unsafe extern "C" {
    fn malloc_usable_size(block: usize) -> usize;
}

/// Those of the steps that are still to be carried out.
struct Words(*mut i64);

impl Words {
    /// # Safety
    /// There must be so many.
    unsafe fn take(&mut self, count: usize) -> &'static [i64] {
        // SAFETY: as the caller promises. They last until `tell` returns.
        unsafe {
            let words = slice::from_raw_parts(self.0, count);
            self.0 = self.0.add(count);
            words
        }
    }

    /// # Safety
    /// There must be one.
    unsafe fn next(&mut self) -> usize {
        // SAFETY: as the caller promises.
        unsafe { self.take(1)[0] as usize }
    }
}

pub unsafe extern "C" fn tell(first: *const abi::step, words: *mut i64) {
    // SAFETY: the plugin has laid out the steps and their words as `abi.h` says.
    unsafe {
        let count = (0..).take_while(|&index| (*first.add(index)).kind != abi::STEP_END as u8).count();
        let (steps, mut words) = (slice::from_raw_parts(first, count), Words(words));
        let name = CStr::from_ptr(first.add(count + 1).cast());
        let file = CStr::from_ptr(name.as_ptr().add(name.count_bytes() + 1));
        let cause = |step: &abi::step| cause_of(step, name, file);
        match u32::from(steps[0].kind) {
            abi::STEP_DIRECTIVE => directive(&steps[0], words.take(8), cause(&steps[0])),
            abi::STEP_KERNEL_STORES => kernel_stores(words.take(5)),
            abi::STEP_DEFER => defer(),
            kind @ (abi::STEP_WAITED | abi::STEP_GROUP_BEGINS | abi::STEP_GROUP_ENDED) => wait(kind),
            abi::STEP_BEFORE_MPI | abi::STEP_AFTER_MPI => message(&steps[0], words, cause(&steps[0])),
            // Before another thread may touch anything, the owner has given it up.
            _ if !process::is_owner() => {}
            _ => {
                _ = with_state(|state| {
                    for step in steps {
                        state.table.devices.cause = cause(step);
                        carry_out(&mut state.table, step, &mut words);
                    }
                    let visits = core::mem::take(&mut state.table.visits);
                    state.table.devices.credit.spend_on_steps(steps.len().max(visits));
                    if state.table.devices.credit.runs_out() {
                        state.table.devices.cause.what = c"much work on the host";
                        state.table.devices.cause.name = c"";
                        state.table.release_all();
                    }
                })
            }
        }
    }
}

fn cause_of(step: &abi::step, name: &'static CStr, file: &'static CStr) -> Cause {
    let (what, name) = match u32::from(step.kind) {
        abi::STEP_READ | abi::STEP_READ_ARRAY => (c"a read", c""),
        abi::STEP_WRITE
        | abi::STEP_WRITE_ARRAY
        | abi::STEP_OVERWRITE
        | abi::STEP_FREE
        | abi::STEP_FREE_ARRAY
        | abi::STEP_POP => (c"a write", c""),
        abi::STEP_RETURN => (c"the return from ", name),
        abi::STEP_DIRECTIVE => (c"a data directive", c""),
        _ if name.is_empty() => (c"a synchronization", c""),
        _ => (c"a call of ", name),
    };
    Cause { what, name, file, line: step.line }
}

/// # Safety
/// The next words must be those of the step.
unsafe fn carry_out(table: &mut Table<Libomptarget>, step: &abi::step, words: &mut Words) {
    let kind = u32::from(step.kind);
    let access = match kind {
        abi::STEP_READ | abi::STEP_READ_ARRAY => Access::Read,
        abi::STEP_WRITE | abi::STEP_WRITE_ARRAY => Access::Write,
        _ => Access::Overwrite,
    };
    // SAFETY: as the caller promises. The program is about to use the descriptor, or to free the block.
    unsafe {
        match kind {
            abi::STEP_READ | abi::STEP_WRITE | abi::STEP_OVERWRITE => {
                let start = words.next();
                let first = Span::at(start, if step.size == 0 { words.next() as i64 } else { step.size.into() });
                let loops = words.take(2 * usize::from(step.loops)).chunks(2);
                table.touch(loops.fold(first, |span, one| span.repeated(one[0], one[1] as u64)), access);
            }
            abi::STEP_READ_ARRAY | abi::STEP_WRITE_ARRAY | abi::STEP_FREE_ARRAY => {
                match described(words.next() as *const abi::descriptor) {
                    Some(span) if kind == abi::STEP_FREE_ARRAY => table.discard(span),
                    Some(span) => table.touch(span, access),
                    None => {
                        table.devices.cause.what = c"work on a whole structure";
                        table.release_all();
                    }
                }
            }
            abi::STEP_FREE => {
                let block = words.next();
                table.discard(Span::at(block, if block == 0 { 0 } else { malloc_usable_size(block) as i64 }));
            }
            abi::STEP_POP => table.discard(Span { start: &raw const access as usize, end: words.next() }),
            abi::STEP_ASK => {
                let (question, address, device) = (words.0, words.next(), words.next() as i32);
                if table.device_of(address) == Some(device) {
                    question.write(0);
                }
            }
            abi::STEP_CALL | abi::STEP_RETURN if takes_part(words.next()) => {}
            _ => table.release_all(),
        }
    }
}

fn takes_part(code: usize) -> bool {
    images::takes_part(code) || code == arguments::add_entry as *const () as usize
}

/// All that Fortran's runtime can reach through the descriptor. None if it may follow components, or call the program.
///
/// # Safety
/// It must be null or a descriptor.
unsafe fn described(descriptor: *const abi::descriptor) -> Option<Span> {
    // SAFETY: as the caller promises. The address of a derived type's table follows the dimensions.
    unsafe {
        let Some(head) = descriptor.as_ref() else { return Some(Span::EMPTY) };
        let first = (&raw const (*descriptor).dimensions).cast::<abi::dimension>();
        let dimensions = slice::from_raw_parts(first, head.rank.into());
        if u32::from(head.extra) & abi::EXTRA_NAMES_TYPE != 0
            && let Some(ty) = first.add(dimensions.len()).cast::<*const abi::derived_type>().read().as_ref()
            && !(ty.needs_no_destruction
                && ty.needs_no_finalization
                && ty.has_no_defined_assignment
                && ty.specials == 0)
        {
            return None;
        }
        if head.base.is_null() || dimensions.iter().any(|one| one.extent == 0) {
            return Some(Span::EMPTY);
        }
        let element = Span::at(head.base as usize, head.element_size);
        Some(dimensions.iter().fold(element, |span, one| span.repeated(one.stride, (one.extent - 1) as u64)))
    }
}

/// # Safety
/// The words must be the arguments of a data directive.
unsafe fn directive(step: &abi::step, words: &[i64], cause: Cause) {
    if !process::is_owner_alone() {
        return process::visit();
    }
    let Some(device) = images::is_keeping().then(|| openmp::device_for(words[0])).flatten() else { return };
    let arguments = abi::launch_arguments {
        version: 0,
        count: words[1] as u32,
        bases: words[2] as _,
        begins: words[3] as _,
        sizes: words[4] as _,
        types: words[5] as _,
        names: words[6] as _,
        mappers: words[7] as _,
    };
    // SAFETY: as the caller promises.
    let entries = unsafe { arguments::entries_of(&arguments) };
    with_state(|state| {
        let table = &mut state.table;
        table.devices.cause = cause;
        match entries.map(|entries| Maps::of(entries, |address| table.devices.is_present(device, address))) {
            Some(maps) => table.make_way(device, maps, step.size != 0),
            None => table.release_all(),
        }
    });
}

/// # Safety
/// The words must be the arguments of `residency_overwrites`.
unsafe fn kernel_stores(words: &[i64]) {
    if !process::is_owner_alone() {
        return;
    }
    // SAFETY: as the caller promises.
    let loops = unsafe { slice::from_raw_parts(words[3] as *const abi::store_loop, words[4] as usize) };
    let filled = Span::at(words[1] as usize, words[2]).filled(loops.iter().map(|one| (one.stride, one.trips)));
    with_state(|state| {
        // The last launch may have run on the host, and left its own.
        if words[0] == 0 {
            state.overwritten.clear();
        }
        state.overwritten.extend(filled);
    });
}

fn defer() {
    // The end of a team waits for its tasks.
    if openmp::is_in_team() {
        return;
    }
    let others =
        if process::is_owner_alone() && !openmp::is_in_task() { Others::UntilTaskwait } else { Others::ForGood };
    with_state(|state| {
        state.others = if others > state.others { others } else { state.others };
        state.table.release_all();
    });
}

fn wait(kind: u32) {
    if openmp::is_in_task() || !process::is_owner_alone() {
        return;
    }
    with_state(|state| {
        // The end of a taskgroup does not wait for what was deferred before it began.
        let left = match kind {
            abi::STEP_GROUP_BEGINS => return state.others_before_groups.push(state.others),
            abi::STEP_GROUP_ENDED => state.others_before_groups.pop().unwrap_or(state.others),
            // One in a parallel region of one thread waits only for that region's tasks.
            _ if openmp::is_in_region() => return,
            _ => Others::None,
        };
        if state.others == Others::UntilTaskwait {
            state.others = left;
        }
    });
}

/// # Safety
/// The words must be those of the step.
unsafe fn message(step: &abi::step, mut words: Words, cause: Cause) {
    /// Set by a thread that may not wait for the state.
    static HAS_MISSED_A_REQUEST: AtomicBool = AtomicBool::new(false);
    // SAFETY: as the caller promises.
    let (procedure, library, arguments) =
        unsafe { (words.next(), &*(words.next() as *const abi::mpi_queries), words.take(step.size.into())) };
    // SAFETY: these are the arguments of the procedure of that name.
    let call = unsafe { mpi::Call::new(cause.name.to_bytes(), arguments, Library(library)) };
    if !process::is_owner_alone() {
        HAS_MISSED_A_REQUEST.fetch_or(call.outlasts_itself(), Ordering::Relaxed);
        return;
    }
    with_state(|state| {
        // A stand-in for MPI that we have compiled looks after its own accesses.
        if images::takes_part(procedure) {
            return;
        }
        state.table.devices.cause = cause;
        state.messages.has_lost_track |= HAS_MISSED_A_REQUEST.load(Ordering::Relaxed);
        match u32::from(step.kind) {
            abi::STEP_BEFORE_MPI => state.messages.before(&mut state.table, &call),
            _ => state.messages.after(&call),
        }
    });
}
