//! What the IR is: safe, typed views and builders over MLIR's `omp` and `llvm` dialects.
//!
//! This crate is the only user of mlir-sys and the only home of `unsafe`. It holds no policy, and
//! it is internal to offload-opt: its API changes without notice.
//!
//! Handles are `Copy`, hashable and read-only. Every edit goes through an [`ir::Rewriter`], which
//! exists only while a pass runs.

mod context;
mod ffi;
pub mod interrupts;
pub mod ir;
pub mod llvm;
mod module;
pub mod omp;
mod pass_manager;
pub mod process;

pub use context::{Context, DIALECTS, Message, Severity, llvm_version};
pub use module::{Module, Printing, Source};
pub use pass_manager::{PassManager, PassScope, UPSTREAM_PASSES};

/// The shared library that makes flang hand its module over; see `native/hook.cpp`.
pub const FLANG_HOOK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hook.so"));
