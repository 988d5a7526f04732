//! What melior lacks, or does in a way that we cannot use. Every call into mlir-sys and into `native/` is
//! here, and each function says which gap it fills.
//!
//! The functions take and give melior's types, and trust them as melior does: a reference must be to
//! IR that is alive. The [`Rewriter`](crate::ir::Rewriter) sees to that.

mod edit;
mod layout;
mod native;
mod read;
mod text;
mod tools;

pub use edit::*;
pub use layout::*;
pub use read::*;
pub use tools::*;
