//! Conversions between C's strings and Rust's.

use mlir_sys::{MlirStringCallback, MlirStringRef};
use std::ffi::c_void;

/// Lends bytes to C. The result must not outlive them.
pub fn lend(bytes: &(impl AsRef<[u8]> + ?Sized)) -> MlirStringRef {
    let bytes = bytes.as_ref();
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

/// # Safety
/// The string must live for `'a`. Those that a context interns live as long as it does.
pub unsafe fn borrow<'a>(string: MlirStringRef) -> &'a [u8] {
    if string.length == 0 {
        return &[];
    }
    unsafe { std::slice::from_raw_parts(string.data.cast(), string.length) }
}

/// Runs a C function that writes through a callback, and appends what it writes to `buffer`.
pub fn append_to<T>(buffer: &mut Vec<u8>, write: impl FnOnce(MlirStringCallback, *mut c_void) -> T) -> T {
    unsafe extern "C" fn append(piece: MlirStringRef, buffer: *mut c_void) {
        unsafe { (*buffer.cast::<Vec<u8>>()).extend_from_slice(borrow(piece)) }
    }
    write(Some(append), std::ptr::from_mut(buffer).cast())
}

/// Like [`append_to`], for short text.
pub fn capture<T>(write: impl FnOnce(MlirStringCallback, *mut c_void) -> T) -> (T, String) {
    let mut buffer = Vec::new();
    let result = append_to(&mut buffer, write);
    (result, String::from_utf8_lossy(&buffer).into_owned())
}
