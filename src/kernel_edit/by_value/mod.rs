//! Carries out [`Change::PassByValue`](crate::kernel_plan::Change::PassByValue).
//!
//! The two sides differ. The host's kernel stays as it is, for fallback, and only its launch gains
//! parameters. The device's kernel rebuilds each object from them. An item at position `p` becomes:
//!
//! | Kind | At `p` | After the last parameter |
//! | --- | --- | --- |
//! | value | the original's address | its words |
//! | value, packed | a private copy | |
//! | shared | the data | the descriptor's address, then its words or a private copy |
//! | the others | the descriptor's address | a private buffer, then the words or a private copy |
//!
//! An item of `has_device_addr` is a value, and keeps its place in that clause. Shared data keeps its place, as the order
//! of the entries decides which of two aliases is copied.

mod argument;
mod argument_list;
mod descriptor;
mod device;
mod host;
mod images;
mod rewrite;

pub use argument::{MOST_WORDS, WORD};
pub use argument_list::{ArgumentList, launches};
pub use descriptor::{has_descriptor, kind_of_descriptor};
pub use host::words;
pub use images::{Images, word_count};
pub use rewrite::ByValue;
