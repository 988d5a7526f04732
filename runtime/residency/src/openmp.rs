//! libomptarget and libomp.

use crate::{
    abi,
    credit::Credit,
    device::{Devices, Operation, Piece},
    span::Span,
    system,
};
use alloc::{vec, vec::Vec};
use core::{
    ffi::{CStr, c_char, c_int},
    sync::atomic::{AtomicI32, Ordering},
};

type Transfer = unsafe extern "C" fn(
    *const abi::location,
    i64,
    i32,
    *const i64,
    *const i64,
    *const i64,
    *const i64,
    *const i64,
    usize,
);

macro_rules! transfers {
    ($($name:ident)*) => {
        unsafe extern "C" {
            $(fn $name(_: *const abi::location, _: i64, _: i32, _: *const i64, _: *const i64, _: *const i64,
                       _: *const i64, _: *const i64, _: usize);)*
        }
    };
}
transfers!(__tgt_target_data_begin_mapper __tgt_target_data_update_mapper __tgt_target_data_end_mapper);

unsafe extern "C" {
    safe fn omp_get_default_device() -> c_int;
    safe fn omp_get_num_devices() -> c_int;
    safe fn omp_get_num_teams() -> c_int;
    safe fn omp_get_level() -> c_int;
    safe fn omp_in_parallel() -> c_int;
    safe fn omp_in_explicit_task() -> c_int;
    safe fn omp_target_is_present(address: usize, device: c_int) -> c_int;
    safe fn omp_get_mapped_ptr(address: usize, device: c_int) -> usize;
    safe fn omp_target_alloc(size: usize, device: c_int) -> usize;
    fn omp_target_free(address: usize, device: c_int);
    fn omp_target_associate_ptr(host: usize, address: usize, size: usize, offset: usize, device: c_int) -> c_int;
    fn omp_target_disassociate_ptr(host: usize, device: c_int) -> c_int;
    fn snprintf(text: *mut u8, room: usize, format: *const c_char, ...) -> c_int;
}

/// None for the host, and for a number that no device has.
pub fn device_for(clause: i64) -> Option<i32> {
    let number = if clause == abi::DEFAULT_DEVICE { omp_get_default_device() } else { clause.try_into().ok()? };
    // libomp looks a symbol up each time that it is asked for this number, which can only grow.
    static KNOWN_COUNT: AtomicI32 = AtomicI32::new(0);
    if number >= KNOWN_COUNT.load(Ordering::Relaxed) {
        KNOWN_COUNT.store(omp_get_num_devices(), Ordering::Relaxed);
    }
    (0..KNOWN_COUNT.load(Ordering::Relaxed)).contains(&number).then_some(number)
}

pub fn is_present(device: i32, address: usize) -> bool {
    omp_target_is_present(address, device) != 0
}

pub fn is_in_team() -> bool {
    omp_in_parallel() != 0 || omp_get_num_teams() > 1
}

pub fn is_in_region() -> bool {
    omp_get_level() > 0
}

pub fn is_in_task() -> bool {
    omp_in_explicit_task() != 0
}

/// Why data moves, for the profile.
#[derive(Clone, Copy)]
pub struct Cause {
    pub what: &'static CStr,
    /// The procedure that `what` ends with.
    pub name: &'static CStr,
    pub file: &'static CStr,
    pub line: i32,
}

impl Cause {
    pub const LAUNCH: Self = Self { what: c"", name: c"", file: c"", line: 0 };
}

pub struct Libomptarget {
    pub cause: Cause,
    pub credit: Credit,
    /// The answers of `has_own_memory`, by the device's number.
    own_memory: Vec<Option<bool>>,
}

impl Libomptarget {
    pub const fn new() -> Self {
        Self { cause: Cause::LAUNCH, credit: Credit::new(), own_memory: Vec::new() }
    }

    /// With unified memory a map copies nothing, and leaves nothing present.
    pub fn has_own_memory(&mut self, device: i32) -> bool {
        let number = device as usize;
        if let Some(&Some(answer)) = self.own_memory.get(number) {
            return answer;
        }
        let byte = 0_u8;
        let trial = Piece { device, span: Span::at(&raw const byte as usize, 1), label: 0 };
        self.run(Operation::Enter, &[trial]);
        let answer = self.is_present(device, trial.span.start);
        self.run(Operation::Exit, &[trial]);
        self.own_memory.resize(self.own_memory.len().max(number + 1), None);
        self.own_memory[number] = Some(answer);
        answer
    }

    fn transfer(&self, function: Transfer, flags: u32, pieces: &[Piece]) {
        let Cause { what, name, file, line } = self.cause;
        let mut text = [0; 512];
        // Only the profile reads it, and without lines there is none to name.
        let source = if file.is_empty() {
            c";;@;0;0;;".as_ptr()
        } else {
            let format = c";%.300s;@%s%.100s;%d;0;;".as_ptr();
            // SAFETY: the arguments fit the format.
            unsafe {
                snprintf(text.as_mut_ptr(), text.len(), format, file.as_ptr(), what.as_ptr(), name.as_ptr(), line)
            };
            text.as_ptr().cast()
        };
        let (reserved, kind) = (abi::LOCATION_HAS_CAUSE as i32, abi::LOCATION_IS_KMPC as i32);
        let location = abi::location { reserved, flags: kind, reserved_too: 0, length: 0, source };

        let count = pieces.len();
        let mut words = vec![0; 4 * count];
        for (row, piece) in pieces.iter().enumerate() {
            let columns = [piece.span.start as i64, piece.span.len() as i64, flags.into(), piece.label as i64];
            columns.into_iter().enumerate().for_each(|(column, word)| words[column * count + row] = word);
        }
        let [begins, sizes, types, names] = [0, 1, 2, 3].map(|column| words[column * count..].as_ptr());
        // SAFETY: each array has `count` words, and each piece is of data that the program has mapped.
        unsafe { function(&location, pieces[0].device.into(), count as i32, begins, begins, sizes, types, names, 0) }
    }
}

impl Devices for Libomptarget {
    fn run(&mut self, operation: Operation, pieces: &[Piece]) {
        if pieces.is_empty() {
            return;
        }
        self.credit.spend_on(operation, pieces);
        // An implicit map may find its data partly present, which is an error for any other.
        let (function, flags): (Transfer, _) = match operation {
            Operation::Enter => (__tgt_target_data_begin_mapper, abi::MAP_IMPLICIT),
            Operation::Exit => (__tgt_target_data_end_mapper, abi::MAP_IMPLICIT),
            Operation::Send => (__tgt_target_data_update_mapper, abi::MAP_TO),
            Operation::Fetch => (__tgt_target_data_update_mapper, abi::MAP_FROM),
        };
        pieces.chunk_by(|left, right| left.device == right.device).for_each(|run| self.transfer(function, flags, run));
    }

    fn is_present(&mut self, device: i32, address: usize) -> bool {
        is_present(device, address)
    }

    fn find(&mut self, device: i32, address: usize) -> Option<usize> {
        Some(omp_get_mapped_ptr(address, device)).filter(|&found| found != 0)
    }

    fn allocate(&mut self, device: i32, size: usize) -> Option<usize> {
        Some(omp_target_alloc(size, device)).filter(|&address| address != 0)
    }

    fn free(&mut self, device: i32, address: usize) {
        // SAFETY: the address is one that `allocate` has given.
        unsafe { omp_target_free(address, device) }
    }

    fn associate(&mut self, piece: Piece, address: usize) {
        // SAFETY: the address lies in what `allocate` has given.
        if unsafe { omp_target_associate_ptr(piece.span.start, address, piece.span.len(), 0, piece.device) } != 0 {
            system::fail(c"libomptarget will not give a variable its place on the device");
        }
    }

    fn disassociate(&mut self, piece: Piece) {
        // SAFETY: no kernel is using the piece.
        unsafe { omp_target_disassociate_ptr(piece.span.start, piece.device) };
    }
}
