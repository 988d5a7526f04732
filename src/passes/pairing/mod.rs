//! The two ends of the [kernel plan](crate::kernel_plan): the host opens it before its passes run, and
//! each device follows it. The driver runs these first, and users cannot name them.

mod assumption;
pub mod follow;
pub mod open;
pub mod slots;
