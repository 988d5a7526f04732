//! Passes for kernels that run on a CPU.

pub mod clauses;
pub mod privates;
