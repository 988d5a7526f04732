//! What the runtime needs of the C library. It has no `std`, as it goes into each object that launches.

use crate::span::Span;
use core::ffi::{CStr, c_char, c_int, c_void};

unsafe extern "C" {
    safe fn abort() -> !;
    safe fn getpagesize() -> c_int;
    fn mprotect(address: usize, size: usize, protection: c_int) -> c_int;
    pub fn dprintf(file: c_int, format: *const c_char, ...) -> c_int;
}

pub const STANDARD_ERROR: c_int = 2;

pub fn fail(message: &CStr) -> ! {
    // SAFETY: the format takes one string.
    unsafe { dprintf(STANDARD_ERROR, c"offload-flang: error: %s\n".as_ptr(), message.as_ptr().cast::<c_void>()) };
    abort()
}

/// Forbids all access to the pages that lie wholly in the span, or allows it again.
pub fn protect(span: Span, is_forbidden: bool) {
    const READ_AND_WRITE: c_int = 3;
    let page = getpagesize() as usize;
    let pages = Span { start: span.start.next_multiple_of(page), end: span.end / page * page };
    if !pages.is_empty() {
        // SAFETY: the pages hold only data that the host is not to touch.
        unsafe { mprotect(pages.start, pages.len(), if is_forbidden { 0 } else { READ_AND_WRITE }) };
    }
}

#[cfg(embedded)]
mod embedded {
    use core::alloc::{GlobalAlloc, Layout};

    unsafe extern "C" {
        fn malloc(size: usize) -> *mut u8;
        fn realloc(block: *mut u8, size: usize) -> *mut u8;
        fn free(block: *mut u8);
    }

    /// No type of ours needs more alignment than `malloc` gives.
    struct Malloc;

    // SAFETY: these are the C library's own.
    unsafe impl GlobalAlloc for Malloc {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            unsafe { malloc(layout.size()) }
        }

        unsafe fn realloc(&self, block: *mut u8, _: Layout, size: usize) -> *mut u8 {
            unsafe { realloc(block, size) }
        }

        unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
            unsafe { free(block) }
        }
    }

    #[global_allocator]
    static ALLOCATOR: Malloc = Malloc;

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        super::fail(c"the runtime that keeps data on the device has run out of the host's memory, or has a fault")
    }
}
