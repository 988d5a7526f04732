//! `--offload-report`: what each construct moves, and what each pass did about it.

mod amount;
mod collect;
mod rows;
mod table;
mod traffic;

pub use collect::{Report, ReportFormat};
