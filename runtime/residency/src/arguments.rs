//! Reads and changes the arrays in which a construct hands its maps to libomptarget.

use crate::{abi, maps::Entry, openmp};
use alloc::vec::Vec;
use core::ffi::c_void;

type Mapper = unsafe extern "C" fn(list: usize, base: usize, begin: usize, size: i64, flags: i64, label: usize);

#[repr(C)]
struct Listing {
    head: abi::map_listing,
    entries: Vec<Entry>,
}

/// Mappers call it, and it touches nothing of the program's.
pub unsafe extern "C" fn add_entry(
    listing: *mut abi::map_listing,
    base: *const c_void,
    begin: *const c_void,
    size: i64,
    flags: i64,
    label: *const c_void,
) {
    let entry =
        Entry { base: base as usize, begin: begin as usize, size, flags, label: label as usize, position: None };
    // SAFETY: the mapper hands back what `entries_of` has given it.
    unsafe { (*listing.cast::<Listing>()).entries.push(entry) }
}

/// False if no entry is marked, and each object with a mapper is resident, as its components then tend to be.
///
/// # Safety
/// The arguments must be those of a launch.
pub unsafe fn may_gain(arguments: &abi::launch_arguments, device: i32) -> bool {
    (0..arguments.count as usize).any(|position| {
        // SAFETY: each array has `count` words.
        let (flags, begin) = unsafe { (*arguments.types.add(position), *arguments.begins.add(position)) };
        flags & abi::MAP_MAY_STAY != 0
            || (flags & abi::MAP_OWN_MAPPER != 0 && !openmp::is_present(device, begin as usize))
    })
}

/// All that libomptarget is about to map. None if that cannot be told.
///
/// # Safety
/// The arguments must be those of a construct. Its mappers run, and may tell of steps.
pub unsafe fn entries_of(arguments: &abi::launch_arguments) -> Option<Vec<Entry>> {
    let count = arguments.count as usize;
    let mut listing = Listing { head: abi::map_listing { add: Some(add_entry) }, entries: Vec::with_capacity(count) };
    for position in 0..count {
        // SAFETY: each array that is there has `count` words.
        let word = |array: *const usize| if array.is_null() { 0 } else { unsafe { *array.add(position) } };
        let [base, begin, label, mapper] =
            [arguments.bases, arguments.begins, arguments.names, arguments.mappers].map(|array| word(array.cast()));
        let [size, flags] = [arguments.sizes, arguments.types].map(|array| word(array.cast()) as i64);
        if flags & (abi::MAP_LITERAL as i64) != 0 {
            continue;
        }
        if flags & abi::MAP_STRIDED as i64 != 0 || (mapper != 0 && flags & abi::MAP_OWN_MAPPER == 0) {
            return None;
        }
        if mapper == 0 || flags & abi::MAP_PRIVATE as i64 != 0 {
            listing.entries.push(Entry { base, begin, size, flags, label, position: Some(position) });
            continue;
        }
        // SAFETY: our mappers only read, and hand each entry to a listing whose address is odd.
        unsafe {
            core::mem::transmute::<usize, Mapper>(mapper)(
                &raw mut listing as usize + 1,
                base,
                begin,
                size,
                flags,
                label,
            )
        };
    }
    Some(listing.entries)
}

/// A launch whose bases and types are copies, until it is restored.
pub struct EditedArguments {
    arguments: *mut abi::launch_arguments,
    original: abi::launch_arguments,
    /// Empty until the first change.
    words: Vec<i64>,
}

impl EditedArguments {
    /// # Safety
    /// The arguments must be those of a launch, and last until they are restored.
    pub unsafe fn new(arguments: *mut abi::launch_arguments, mut room: Vec<i64>) -> Self {
        room.clear();
        // SAFETY: as the caller promises.
        Self { arguments, original: unsafe { *arguments }, words: room }
    }

    /// The kernel gets the device's address of the entry's first byte with no look-up.
    pub fn pass_address(&mut self, position: usize, address: usize) {
        // SAFETY: the launch has that entry.
        let begin = unsafe { *self.original.begins.add(position) } as i64;
        let (base, flags) = self.entry(position);
        (*base, *flags) =
            ((address as i64).wrapping_add(base.wrapping_sub(begin)), (abi::MAP_LITERAL | abi::MAP_PARAMETER).into());
    }

    /// The entry's data is present, and comes back all the same.
    pub fn only_copy_back(&mut self, position: usize) {
        let (_, flags) = self.entry(position);
        *flags = *flags & !i64::from(abi::MAP_TO) | i64::from(abi::MAP_ALWAYS);
    }

    fn entry(&mut self, position: usize) -> (&mut i64, &mut i64) {
        let count = self.original.count as usize;
        if self.words.is_empty() {
            // SAFETY: each array has `count` words, and `words` does not grow again until they are restored.
            unsafe {
                for array in [self.original.bases.cast::<i64>(), self.original.types] {
                    self.words.extend_from_slice(core::slice::from_raw_parts(array, count));
                }
                let first = self.words.as_mut_ptr();
                ((*self.arguments).bases, (*self.arguments).types) = (first.cast(), first.add(count));
            }
        }
        let (bases, types) = self.words.split_at_mut(count);
        (&mut bases[position], &mut types[position])
    }

    /// Returns the room.
    pub fn restore(self) -> Vec<i64> {
        // SAFETY: the caller of `new` has promised it.
        unsafe { *self.arguments = self.original };
        self.words
    }
}
