//! What the maps of a construct mean. This is the lifter: no other code but the [editor](crate::rewrite::editor)
//! knows how flang encodes a variable as maps.
//!
//! A [`list::MapList`] has a [`variable::Variable`] for each item. A pass matches on its shape, and declines the
//! opaque. Each map is an [`entry::Entry`] of one variable, and [`section`] computes the bytes of an entry.

pub mod components;
pub mod entry;
pub mod list;
pub mod mapper;
pub mod route;
pub mod section;
pub mod strided;
pub mod variable;
