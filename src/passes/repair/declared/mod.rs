//! The repairs of `declare target` variables.

mod bounds;
mod entries;
pub mod links;
pub mod reads;
pub mod scalars;
pub mod sections;
pub mod variables;
