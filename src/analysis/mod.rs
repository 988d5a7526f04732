//! Read-only facts about a module.
//!
//! Each analysis says what it assumes and which way it errs. None guesses: what is only likely belongs
//! to the checker or the report, where no pass can reach it.

pub mod affine;
pub mod alias;
pub mod calls;
pub mod clauses;
mod descriptors;
pub mod effects;
pub mod element_update;
mod facts;
pub mod fields;
pub mod flow;
pub mod holders;
pub mod host_eval;
pub mod kernel;
mod liveness;
pub mod mod_ref;
pub mod needs;
pub mod presence;
pub mod reach;
pub mod slice;
pub mod solver;
pub mod sweep;
pub mod uses;

pub use facts::Facts;
