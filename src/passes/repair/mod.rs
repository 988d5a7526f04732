//! The passes that mend faults of flang. Each leaves right IR alone.

pub mod alias_tags;
pub mod bindings;
pub mod components;
pub mod concurrent;
pub mod descriptors;
pub mod device_addresses;
pub mod inner_privates;
pub mod late_allocations;
pub mod optionals;
pub mod order;
pub mod private_records;
pub mod privates;
pub mod records;
pub mod sections;
pub mod strings;
pub mod thread_limit;
pub mod unmended;
