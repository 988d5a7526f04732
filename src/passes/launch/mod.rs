//! The passes that make a launch cheap. They change kernels, so they run last, and need a kernel plan.

pub mod descriptors;
pub mod inner_copies;
pub mod packing;
pub mod private_buffers;
pub mod small_data;
