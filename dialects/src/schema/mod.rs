//! All that we assume of MLIR's dialects: the names of operations and attributes, the order of operands,
//! the spelling of enums, and the map flags. `check.rs` holds each against the MLIR that we link.

pub mod attr;
#[cfg(test)]
mod check;
mod flags;
pub mod op;
mod segments;
pub mod spelling;

pub use flags::MapFlags;
pub use segments::Segment;
