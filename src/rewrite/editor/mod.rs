//! Edits the maps of a construct. With the [lifter](crate::model), this alone knows how they encode a variable.

pub mod detach;
mod list;
mod parts;

pub use list::{Editor, copy_maps, rebase};
pub use parts::by_address;
