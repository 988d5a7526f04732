//! Passes for the module of a GPU. Each leaves any other module alone.

pub mod array_reductions;
pub mod barriers;
pub mod chunks;
pub mod complex;
pub mod copyprivate;
pub mod externals;
pub mod math;
pub mod output;
pub mod serial_code;
