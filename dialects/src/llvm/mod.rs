//! Views and builders for the `llvm` dialect.

mod arithmetic;
mod build;
mod instruction;
mod integers;
mod layout;
mod symbol;
mod types;

pub use instruction::{Alloca, Call, Gep, Instruction, constant_integer, tested_for_address, tested_for_null};
pub use integers::{Arithmetic, narrowed_constant, negated, tested_for_positive};
pub use layout::{Extent, Layout};
pub use symbol::{Function, Global, Parameter, Signature};
