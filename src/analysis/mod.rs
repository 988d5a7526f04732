//! Read-only facts about a module.
//!
//! Each analysis says what it assumes and which way it errs. None guesses: what is only likely belongs
//! to the checker or the report, where no pass can reach it.

pub mod alias;
pub mod calls;
pub mod effects;
pub mod entries;
mod facts;
pub mod flow;
pub mod host_eval;
pub mod kernel;
pub mod mod_ref;
pub mod needs;
pub mod place;
pub mod presence;
mod program;
pub mod reach;
pub mod slice;
pub mod solver;
pub mod sweep;
pub mod temporary;
pub mod uses;

pub use facts::Facts;
pub use program::Program;
