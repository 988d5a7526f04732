#![doc = include_str!("../docs/library.md")]

mod analysis;
mod check;
mod cli;
mod diagnostic;
mod driver;
mod flang;
mod fortran;
mod kernel_plan;
mod passes;
mod record;
mod report;

pub use diagnostic::Diagnostic;
pub use driver::{Driver, Failure, Format, Output, Pipeline};

/// The entry points of the two commands. They fork and exit, and are not part of the library's API.
#[doc(hidden)]
pub mod commands {
    pub use crate::{cli::main as offload_opt, flang::main as offload_flang};
}
