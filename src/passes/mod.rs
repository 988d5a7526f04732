//! The passes. [`pass`](crate::rewrite::pass) says what one is, and [`table`] lists them. No pass imports another.

mod cpu;
mod early;
mod gpu;
mod labels;
mod launch;
mod lints;
mod maps;
mod overlap;
mod pairing;
mod privatize;
mod repair;
mod residency;
mod table;
mod translation;

pub use early::UNIFIED_VARIABLES;
pub use table::{
    CALL_LOCATIONS, CHECK_LIFETIMES, CHECK_MAPS, CHECK_RUNTIME_CALLS, CPU_CLAUSES, CPU_PRIVATES, DEVICE_REPAIRS,
    DYNAMIC_TYPES, FOLLOW_PLAN, FOLLOW_SLOTS, GPU_HEAP, GPU_MATH, GPU_PASSES, HOST_FIXES, KEEP_DATA, LABEL_MAPS,
    LINKED_VARIABLES, MAP_DIRECTIONS, MERGE_MAPS, OPEN_PLAN, OVERLAP, REDUCTION_REPAIRS, REFUSE_GPU_IO,
    RESIDENCY_PASSES, all, named, phase_of, repair_for,
};
