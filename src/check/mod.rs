//! Lints, which read a module and return findings.
//!
//! A warning may rest on what is only likely, so guesses live here, where no pass can reach them.

mod events;
mod given;
mod guards;
mod lifetimes;
mod maps;
mod paths;
pub mod print;
mod runtime_calls;
mod search;
mod variable;

pub use lifetimes::check_lifetimes;
pub use maps::check_maps;
pub use runtime_calls::check_runtime_calls;
