//! The passes that mend faults of flang. Each leaves right IR alone.

pub mod alias_tags;
pub mod inner_privates;
pub mod privates;
pub mod strings;
