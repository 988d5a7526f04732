//! Lints, which read a module and return findings.
//!
//! A warning may rest on what is only likely, so guesses live here, where no pass can reach them.

mod events;
mod guards;
mod lifetimes;
pub mod print;
mod runtime_calls;
mod search;
mod variable;

pub use lifetimes::check_lifetimes;
pub use runtime_calls::check_runtime_calls;
