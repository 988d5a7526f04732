//! The map-clause passes.
//!
//! They edit the host module alone. The device module is compiled apart, and each parent entry of a
//! target is a parameter of its kernel, so parents keep their number and order. Members are not
//! parameters, and may come and go.

pub mod depend;
pub mod merge;
pub mod narrow;
pub mod trim;
pub mod turns;
pub mod unused;
