//! The repairs of `declare target` variables.

pub mod variables;
