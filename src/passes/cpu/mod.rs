//! Passes for the module of the CPU device.

pub mod clauses;
pub mod privates;
