//! The passes that fix faults of flang. Each leaves right IR alone.

pub mod alias_tags;
pub mod bindings;
pub mod components;
pub mod concurrent;
pub mod declared;
pub mod default_device;
pub mod derived_types;
pub mod descriptors;
pub mod device_addresses;
pub mod device_pointers;
pub mod extents;
pub mod inner_privates;
pub mod late_allocations;
pub mod optionals;
pub mod order;
pub mod private_derived;
pub mod privates;
pub mod sections;
pub mod strings;
pub mod thread_limit;
pub mod trip_counts;
pub mod unfixed;
