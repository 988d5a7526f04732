//! What offload-opt does in C++, as MLIR's C API cannot: it translates a module with our fixes, links the helpers
//! of `runtime/helpers/` into one, and hooks into flang. This crate is internal, and its API changes without notice.

use dialects::{Module, ir::Rewriter};
use std::ffi::c_void;

/// The constants and layouts of `runtime/abi.h`.
#[allow(non_camel_case_types, missing_docs, clippy::all)]
pub mod abi {
    include!(concat!(env!("OUT_DIR"), "/abi.rs"));
}

/// The shared libraries that `offload-flang` loads into flang's jobs.
#[cfg(feature = "flang")]
pub mod libraries {
    pub const HOOK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hook.so"));
    pub const CPU_DEVICE_PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu_device.so"));
    pub const RESIDENCY_PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/residency.so"));
    pub const SANITIZER_PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sanitize.so"));
}

/// C's `MlirStringRef`.
#[repr(C)]
struct Text(*const u8, usize);

type Append = unsafe extern "C" fn(Text, *mut Vec<u8>);

#[allow(improper_ctypes, reason = "C++ only hands the vector back")]
unsafe extern "C" {
    fn offloadTranslate(module: *mut c_void, fixes: Text, bitcode: bool, append: Append, out: *mut Vec<u8>) -> bool;
    fn offloadLinkHelper(module: *mut c_void, symbol: Text);
}

/// What every symbol of the runtime's interface starts with.
pub fn prefix() -> &'static str {
    str::from_utf8(abi::OFFLOAD_PREFIX).expect("it is ASCII").trim_end_matches('\0')
}

/// Translates to LLVM IR, and applies the fixes of `fixes/table.h` that have these names. LLVM crashes on some
/// modules that verify: the caller screens them. A failure leaves its reasons with the context.
#[must_use]
pub fn translate(module: &Module, fixes: &[&str], bitcode: bool, out: &mut Vec<u8>) -> bool {
    unsafe extern "C" fn append(Text(bytes, length): Text, out: *mut Vec<u8>) {
        // SAFETY: `out` is the vector below, and the piece is valid for this call.
        unsafe { (*out).extend_from_slice(std::slice::from_raw_parts(bytes, length)) }
    }
    let fixes = fixes.join(",");
    // SAFETY: the module is alive and left as it was, and the callback fits its argument.
    unsafe { offloadTranslate(module.op().as_ptr(), Text(fixes.as_ptr(), fixes.len()), bitcode, append, out) }
}

/// Adds a function of the helpers to the end of the module, with all that it needs and the module lacks.
pub fn link_helper(rewriter: &Rewriter, symbol: &str) {
    // SAFETY: the rewriter has the right to edit the module, and no handle is freed.
    unsafe { offloadLinkHelper(rewriter.module().as_ptr(), Text(symbol.as_ptr(), symbol.len())) }
}
