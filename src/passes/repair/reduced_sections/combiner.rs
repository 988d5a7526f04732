//! Makes the combiner of arrays pass over the elements of a partial result that still have their first value.
//!
//! ```text
//!                                   %at = select (load %part == identity), %part, %whole
//! %sum = load %whole + load %part   %sum = load %at + load %part
//! store %sum, %whole           =>   store %sum, %at
//! ```

use crate::analysis::Facts;
use dialects::{
    ir::{Builder, Op, Rewriter, Value},
    llvm::Instruction,
    omp::Reducer,
};

/// What a combiner does to one element.
pub struct Update<'m> {
    load: Op<'m>,
    store: Op<'m>,
    /// The address of the element in the partial result.
    part: Value<'m>,
    /// A constant of the reducer's `init` region.
    identity: Value<'m>,
}

impl<'m> Update<'m> {
    pub fn of(facts: &Facts<'m>, reducer: Reducer<'m>) -> Option<Self> {
        reducer.combiner().all_ops().into_iter().find_map(|store| {
            let Instruction::Store { value, address: whole } = Instruction::of(store) else { return None };
            let (of_whole, others): (Vec<_>, Vec<_>) =
                loads_for(value)?.into_iter().partition(|load| load.operand(0) == whole);
            let (&[load], &[other]) = (&of_whole[..], &others[..]) else { return None };
            let part = other.operand(0);
            part.definition().filter(|&op| facts.dominates(op, load))?;
            let identity = reducer.init().all_ops().into_iter().find_map(|op| match Instruction::of(op) {
                Instruction::Store { value: first, .. } if first.ty() == value.ty() => {
                    loads_for(first)?.is_empty().then_some(first)
                }
                _ => None,
            })?;
            Some(Self { load, store, part, identity })
        })
    }

    pub fn spare_untouched(self, rewriter: &Rewriter<'m>) {
        let builder = rewriter.before(self.load);
        let is_untouched =
            builder.same_number(builder.load(self.identity.ty(), self.part), copy(builder, self.identity));
        let address = builder.select(is_untouched, self.part, self.load.operand(0));
        rewriter.set_operand(self.load, 0, address);
        rewriter.set_operand(self.store, 1, address);
    }
}

/// The loads from which the value is computed. None if a block's argument has a part in it.
fn loads_for(value: Value<'_>) -> Option<Vec<Op<'_>>> {
    let (mut pending, mut loads) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        let op = value.definition()?;
        match Instruction::of(op) {
            Instruction::Load { .. } if loads.contains(&op) => {}
            Instruction::Load { .. } => loads.push(op),
            _ => pending.extend(op.operands()),
        }
    }
    Some(loads)
}

fn copy<'m>(builder: Builder<'_, 'm>, constant: Value<'m>) -> Value<'m> {
    let op = constant.definition().expect("no argument has a part in it");
    builder.clone_with(op, &op.operands().map(|operand| copy(builder, operand)).collect::<Vec<_>>())
}
