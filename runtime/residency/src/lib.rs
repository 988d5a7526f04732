//! The runtime that keeps data on the device between launches. `docs/developers/residency.md` states the invariant, and
//! why each rule keeps it.
//!
//! `process`, `steps`, `images`, `arguments` and `openmp` meet the program and its libraries. The rest only decides, and is tested here against
//! a model of memory.

#![cfg_attr(not(test), no_std)]

extern crate alloc;

#[allow(non_camel_case_types, dead_code, clippy::all)]
mod abi {
    include!(concat!(env!("OUT_DIR"), "/abi.rs"));
}

mod block;
mod check;
pub mod credit;
pub mod device;
pub mod launch;
pub mod maps;
pub mod mpi;
pub mod scalars;
pub mod span;
mod system;
pub mod table;
mod tail;

#[cfg(not(test))]
mod arguments;
#[cfg(not(test))]
mod images;
#[cfg(not(test))]
mod openmp;
#[cfg(not(test))]
mod process;
#[cfg(not(test))]
mod steps;
#[cfg(test)]
#[path = "../test/mod.rs"]
mod tests;
