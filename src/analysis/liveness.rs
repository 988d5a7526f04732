//! Whether anything can read the value that an operation leaves in a scalar.
//!
//! It follows only a frame's own variables, and errs towards "may be read".

use super::Facts;
use dialects::{
    ir::{Op, Use, Value},
    llvm::{Alloca, Instruction},
    omp::{self, MapInfo, Target},
};

impl<'m> Facts<'m> {
    pub fn may_be_read_after(&self, variable: Value<'m>, op: Op<'m>) -> bool {
        !is_own(variable) || self.is_read(variable, Some(op))
    }

    /// Whether a use may find what `op` has left, or with no `op`, the first value. Were a store to dominate the use
    /// and not `op`, it would lie on each way from the one to the other.
    fn is_read(&self, variable: Value<'m>, op: Option<Op<'m>>) -> bool {
        let is_assignment =
            |used: &Use<'m>| matches!(Instruction::of(used.op), Instruction::Store { value, .. } if value != variable);
        let (mut stores, others): (Vec<_>, Vec<_>) = variable.uses().into_iter().partition(is_assignment);
        stores.retain(|store| op.is_none_or(|op| !self.dominates(store.op, op)));
        others.into_iter().any(|used| {
            let is_fresh = || stores.iter().any(|store| self.dominates(store.op, used.op));
            match Instruction::of(used.op) {
                Instruction::Debug => false,
                Instruction::Load { .. } | Instruction::Call(_) => !is_fresh(),
                _ if used.op.has_regions() || MapInfo::cast(used.op).is_some() => {
                    self.passes_value(variable, used) && !is_fresh()
                }
                _ => true,
            }
        })
    }

    /// Whether the construct of which this is a clause needs the variable's value.
    fn passes_value(&self, variable: Value<'m>, clause: Use<'m>) -> bool {
        if let Some(info) = MapInfo::cast(clause.op) {
            let is_read_by = |user: Use<'m>| {
                let argument = Target::cast(user.op).and_then(|target| argument_for(target, info));
                argument.is_none_or(|argument| self.is_read(argument, None))
            };
            return !info.is_by_copy() || info.value().uses().into_iter().any(is_read_by);
        }
        let mut privates = omp::private_arguments(clause.op).into_iter();
        let Some((copy, _, name)) = privates.find(|&(_, original, _)| original == variable) else { return true };
        self.privatizer(name).is_none_or(|privatizer| privatizer.reads_original() && self.is_read(copy, None))
    }
}

/// Whether it is a local variable, a private copy, or a kernel's copy of a scalar that it has by value.
fn is_own(variable: Value) -> bool {
    let variable =
        if let Instruction::PointerCast(source) = Instruction::defining(variable) { source } else { variable };
    let Some(owner) = variable.as_argument().and_then(|(block, _)| block.parent()) else {
        return Alloca::defining(variable).is_some();
    };
    let is_by_value = |target: Target| {
        let maps = target.construct().map_operands().into_iter().map(MapInfo::defining);
        maps.zip(target.map_arguments())
            .any(|(info, argument)| argument == variable && info.is_some_and(MapInfo::is_by_copy))
    };
    omp::private_arguments(owner).iter().any(|&(copy, ..)| copy == variable)
        || Target::cast(owner).is_some_and(is_by_value)
}

fn argument_for<'m>(target: Target<'m>, info: MapInfo<'m>) -> Option<Value<'m>> {
    let position = target.construct().map_operands().into_iter().position(|operand| operand == info.value())?;
    target.map_arguments().get(position).copied()
}
