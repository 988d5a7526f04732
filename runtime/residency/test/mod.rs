//! The runtime's decisions, on a device that is a model of libomptarget's table.

mod credit;
mod launches;
mod machine;
mod messages;
mod random;
mod spans;
