//! The passes that fix faults of flang. Each leaves right IR alone.

pub mod alias_tags;
pub mod bindings;
pub mod components;
pub mod concurrent;
pub mod derived_types;
pub mod descriptors;
pub mod device_addresses;
pub mod inner_privates;
pub mod late_allocations;
pub mod loop_indices;
pub mod optionals;
pub mod order;
pub mod private_derived;
pub mod privates;
pub mod reduced_sections;
pub mod sections;
pub mod simd_reductions;
pub mod strings;
pub mod team_partials;
pub mod team_schedules;
pub mod thread_limit;
pub mod unfixed;
