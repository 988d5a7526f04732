//! Handles on generic IR, and the rewriter that edits it.
//!
//! A handle's lifetime `'m` is that of the borrow of its module, or of the running pass. The
//! rewriter frees what it erases only when the pass is over, so a handle stays readable for all of
//! `'m`.

mod attribute;
mod builder;
mod debug;
mod handles;
mod location;
mod op;
mod region;
mod rewriter;
mod symbols;
mod types;
mod value;
mod view;

pub use builder::Builder;
pub use handles::{Attribute, Block, Location, Op, Region, Type, Value, Walk};
pub use location::Position;
pub use region::RegionShape;
pub use rewriter::Rewriter;
pub use symbols::Symbols;
pub use types::Types;
pub use value::Use;
pub(crate) use view::view;
