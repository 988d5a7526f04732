//! The program and its shared libraries, as far as they have joined.
//!
//! They have a lock of their own: a kernel's `stop` unloads them on some thread while the launch has the state.

use crate::abi::residency_image;
use alloc::vec::Vec;
use core::{
    cell::UnsafeCell,
    sync::atomic::{AtomicBool, AtomicU8, Ordering},
};

struct Images {
    is_locked: AtomicBool,
    /// An image leaves the list before it is unloaded.
    list: UnsafeCell<Vec<*mut residency_image>>,
    is_keeping: AtomicBool,
}

// SAFETY: the lock guards the list.
unsafe impl Sync for Images {}

static IMAGES: Images =
    Images { is_locked: AtomicBool::new(false), list: UnsafeCell::new(Vec::new()), is_keeping: AtomicBool::new(false) };

fn with_list<T>(work: impl FnOnce(&mut Vec<*mut residency_image>) -> T) -> T {
    while IMAGES.is_locked.swap(true, Ordering::Acquire) {
        core::hint::spin_loop();
    }
    // SAFETY: this thread has the lock.
    let result = work(unsafe { &mut *IMAGES.list.get() });
    IMAGES.is_locked.store(false, Ordering::Release);
    result
}

/// # Safety
/// The image must be loaded.
unsafe fn show(image: *mut residency_image, is_keeping: bool) {
    // SAFETY: as the caller promises.
    unsafe { AtomicU8::from_ptr(&raw mut (*image).is_keeping) }.store(is_keeping.into(), Ordering::Release);
}

/// # Safety
/// An image that is loaded must leave again before it goes.
pub unsafe fn set(image: *mut residency_image, is_loaded: bool) {
    with_list(|list| {
        list.retain(|&known| known != image);
        list.extend(is_loaded.then_some(image));
        // SAFETY: as the caller promises.
        unsafe { show(image, is_loaded && is_keeping()) };
    });
}

pub fn is_keeping() -> bool {
    IMAGES.is_keeping.load(Ordering::Acquire)
}

pub fn show_whether_keeping(is_keeping: bool) {
    if self::is_keeping() != is_keeping {
        with_list(|list| {
            IMAGES.is_keeping.store(is_keeping, Ordering::Release);
            // SAFETY: those of the list are loaded.
            list.iter().for_each(|&image| unsafe { show(image, is_keeping) });
        });
    }
}

/// Whether the code at this address tells of its steps.
pub fn takes_part(code: usize) -> bool {
    // SAFETY: those of the list are loaded.
    let text = |&image: &*mut residency_image| unsafe { (*image).text_begin as usize..(*image).text_end as usize };
    with_list(|list| list.iter().map(text).any(|text| text.contains(&code)))
}
