//! Builds programs for NVIDIA's and AMD's GPUs, from what the machine has and what has been fetched.
//!
//! flang compiles each file for NVIDIA as far as machine code, and leaves the link to find a device runtime, which
//! Debian's lacks. We keep [bitcode](compile) until the [link], add the [runtime] there, and [assemble] the whole.

pub mod assemble;
pub mod compile;
mod cuda;
mod device;
pub mod fetch;
pub mod link;
pub mod missing;
mod packages;
pub mod rocm;
mod runtime;

pub use device::{Device, Vendor};
