//! Which bytes of an object the code reaches through a pointer to it.

use super::{
    Program,
    place::{Content, LONGEST_ROUTE},
};
use dialects::{
    ir::{Op, Value},
    llvm::{Instruction, constant_integer, tested_for_null},
};
use std::ops::Range;

/// Whether an address is made an integer only to be compared, as in a test for null.
pub fn is_only_compared(conversion: Op) -> bool {
    conversion.result().uses().iter().all(|one| matches!(Instruction::of(one.op), Instruction::Compare))
}

/// Whether `user` runs only after a test has found `pointer` null.
fn is_null_at<'m>(pointer: Value<'m>, user: Op<'m>) -> bool {
    let Some(block) = user.block() else { return false };
    let ends = block.region().into_iter().flat_map(|region| region.blocks()).filter_map(|other| other.terminator());
    let ways_in: Vec<_> = ends
        .flat_map(|end| end.successors().enumerate().filter(|&(_, to)| to == block).map(move |(side, _)| (end, side)))
        .collect();
    matches!(ways_in[..], [(branch, 0)] if branch.branch_condition().and_then(tested_for_null) == Some(pointer))
}

impl<'m> Program<'m> {
    /// Whether everything done through `pointer` stays within one of the `allowed` ranges of bytes.
    /// The address of a component that lies within one may be used in any way.
    pub fn stays_within(&self, pointer: Value<'m>, allowed: &[Range<i64>]) -> bool {
        let inside = |start: i64, size: Option<u64>| {
            let end = size.and_then(|size| start.checked_add_unsigned(size));
            end.is_some_and(|end| allowed.iter().any(|range| range.start <= start && end <= range.end))
        };
        let mut pending = vec![(pointer, 0_i64, 0)];
        while let Some((pointer, offset, depth)) = pending.pop() {
            for user in pointer.uses().into_iter().map(|one| one.op) {
                let length = |length| constant_integer(length).and_then(|length| length.try_into().ok());
                let is_safe = match Instruction::of(user) {
                    Instruction::Gep(gep) if depth < LONGEST_ROUTE => {
                        let Some((step, selected)) = gep.constant_prefix(&self.layout) else { return false };
                        let Some(start) = offset.checked_add(step) else { return false };
                        let is_component = selected != gep.element_type() && inside(start, self.layout.size(selected));
                        let is_constant = gep.constant_offset(&self.layout).is_some();
                        if !is_component && is_constant {
                            pending.push((user.result(), start, depth + 1));
                        }
                        is_component || is_constant
                    }
                    Instruction::Load { .. } => inside(offset, self.layout.size(user.result().ty())),
                    Instruction::Store { value, .. } => {
                        value != pointer && inside(offset, self.layout.size(value.ty()))
                    }
                    Instruction::Copy { length: bytes, .. } => inside(offset, length(bytes)),
                    Instruction::PointerToInteger(_) => is_only_compared(user),
                    Instruction::Compare | Instruction::Debug => true,
                    _ => is_null_at(pointer, user),
                };
                if !is_safe {
                    return false;
                }
            }
        }
        true
    }

    /// [`stays_within`](Self::stays_within), for the data that the descriptor at `descriptor`
    /// describes. The descriptor itself may only be read.
    pub fn data_stays_within(&self, descriptor: Value<'m>, allowed: &[Range<i64>]) -> bool {
        let mut pending = vec![(descriptor, true)];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some((pointer, is_first_field)) = pending.pop() {
            if !seen.insert(pointer) {
                continue;
            }
            for user in pointer.uses().into_iter().map(|one| one.op) {
                let is_safe = match Instruction::of(user) {
                    Instruction::Gep(gep) => gep.constant_prefix(&self.layout).is_some_and(|(step, _)| {
                        pending.push((user.result(), is_first_field && step == 0));
                        step >= 0
                    }),
                    Instruction::Load { .. } if is_first_field => {
                        user.result().ty().is_pointer() && self.stays_within(user.result(), allowed)
                    }
                    Instruction::Copy { to, from, .. } if from == pointer => {
                        pending.push((to, is_first_field));
                        self.content(to) == Some(Content::CopyOf(from))
                    }
                    // The copy that brought us to this temporary.
                    Instruction::Copy { to, .. } => self.content(to).is_some(),
                    Instruction::PointerToInteger(_) => is_only_compared(user),
                    Instruction::Load { .. } | Instruction::Compare | Instruction::Debug => true,
                    _ => false,
                };
                if !is_safe {
                    return false;
                }
            }
        }
        true
    }
}

/// Whether code stores through `pointer`, or through an address computed or loaded from it.
pub fn is_written_through(pointer: Value) -> bool {
    let (mut pending, mut seen) = (vec![pointer], rustc_hash::FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        for user in pointer.uses().into_iter().map(|one| one.op) {
            match Instruction::of(user) {
                Instruction::Store { address: to, .. } | Instruction::Copy { to, .. } | Instruction::Fill { to }
                    if to == pointer =>
                {
                    return true;
                }
                Instruction::Gep(_) | Instruction::PointerCast(_) | Instruction::Load { .. } if seen.insert(user) => {
                    pending.push(user.result())
                }
                _ => {}
            }
        }
    }
    false
}
