//! Carries out the changes of a [kernel plan](crate::kernel_plan), on the host's module or a device's.

pub mod by_value;
pub mod call_sites;
pub mod change;
pub mod copied;
pub mod derived_copy;
pub mod inline_copy;
pub mod last_index;
pub mod loan;
pub mod teams_clause;
pub mod thread_limit;
