//! Follows the copies of a descriptor that flang makes in a frame back to their source.

use super::{built::BuiltDescriptor, descriptor::Described, names::is_temporary};
use dialects::{
    ir::{Op, Value},
    llvm::Instruction,
};

/// What flang has copied into the temporary at `address`, through any others. Any other address stays.
pub fn copied_from(mut address: Value<'_>) -> Value<'_> {
    let mut seen = Vec::new();
    while is_temporary(address) && !seen.contains(&address) {
        seen.push(address);
        address = copy_into(address).map_or(address, |(_, source)| source);
    }
    address
}

/// An operation that copies to `address`, and its source.
pub fn copy_into(address: Value<'_>) -> Option<(Op<'_>, Value<'_>)> {
    address.uses().into_iter().find_map(|one| match Instruction::of(one.op) {
        Instruction::Copy { to, from, .. } if to == address => Some((one.op, from)),
        _ => None,
    })
}

/// The data, if flang has built a descriptor at `address` for a variable that comes without one.
pub fn built_from(address: Value<'_>) -> Option<Value<'_>> {
    let stored = address.uses().into_iter().find_map(|one| match Instruction::of(one.op) {
        Instruction::Store { value, .. } if value.ty().is_descriptor() && is_temporary(address) => Some(value),
        _ => None,
    });
    BuiltDescriptor::of(stored?)?.data()
}
