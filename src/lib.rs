#![doc = include_str!("../docs/library.md")]
// Reports, kernel plans and the printing of diagnostics are reached from the commands alone.
#![cfg_attr(not(feature = "commands"), allow(dead_code, unused_imports))]

mod analysis;
mod check;
#[cfg(feature = "commands")]
mod cli;
mod diagnostic;
mod driver;
#[cfg(feature = "commands")]
mod flang;
mod fortran;
mod journal;
mod kernel_edit;
mod kernel_plan;
mod missing;
mod model;
mod passes;
mod program;
mod report;
mod rewrite;

pub use diagnostic::Diagnostic;
pub use driver::{Driver, Failure, Format, Output, Pipeline};

/// The entry points of the two commands. They fork and exit, and are not part of the library's API.
#[cfg(feature = "commands")]
#[doc(hidden)]
pub mod commands {
    pub use crate::{cli::main as offload_opt, flang::main as offload_flang};
}
