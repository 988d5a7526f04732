//! Passes for the module of a GPU. Each leaves any other module alone.

pub mod barriers;
pub mod copyprivate;
pub mod math;
pub mod serial_code;
