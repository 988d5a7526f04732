//! What the reduction of an array does to one element, as its combiner and its `init` region show.

use super::Facts;
use dialects::{
    ir::{Builder, Op, Value},
    llvm::Instruction,
    omp::Reducer,
};

/// `store(combine(load whole, load part), whole)`, in the combiner's innermost loop.
pub struct ElementUpdate<'m> {
    pub load_whole: Op<'m>,
    pub load_part: Op<'m>,
    pub store: Op<'m>,
    /// The first value of a partial result, which is a constant.
    identity: Value<'m>,
}

impl<'m> ElementUpdate<'m> {
    /// The address of the part is known before the whole is loaded.
    pub fn of(facts: &Facts<'m>, reducer: Reducer<'m>) -> Option<Self> {
        reducer.combiner().all_ops().into_iter().find_map(|store| {
            let Instruction::Store { value, address } = Instruction::of(store) else { return None };
            let (of_whole, others): (Vec<_>, Vec<_>) =
                loads_for(value)?.into_iter().partition(|load| load.operand(0) == address);
            let (&[load_whole], &[load_part]) = (&of_whole[..], &others[..]) else { return None };
            load_part.operand(0).definition().filter(|&op| facts.dominates(op, load_whole))?;
            let identity = reducer.init().all_ops().into_iter().find_map(|op| match Instruction::of(op) {
                Instruction::Store { value: first, .. } if first.ty() == value.ty() => {
                    loads_for(first)?.is_empty().then_some(first)
                }
                _ => None,
            })?;
            Some(Self { load_whole, load_part, store, identity })
        })
    }

    /// Builds the first value of a partial result.
    pub fn identity(&self, builder: Builder<'_, 'm>) -> Value<'m> {
        copy(builder, self.identity, &[])
    }

    /// Builds the combination of two elements.
    pub fn combine(&self, builder: Builder<'_, 'm>, whole: Value<'m>, part: Value<'m>) -> Value<'m> {
        copy(builder, self.store.operand(0), &[(self.load_whole, whole), (self.load_part, part)])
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

/// Computes the value anew, with others in place of its loads.
fn copy<'m>(builder: Builder<'_, 'm>, value: Value<'m>, loaded: &[(Op<'m>, Value<'m>)]) -> Value<'m> {
    let op = value.definition().expect("no argument has a part in it");
    match loaded.iter().find(|&&(load, _)| load == op) {
        Some(&(_, given)) => given,
        None => {
            builder.clone_with(op, &op.operands().map(|operand| copy(builder, operand, loaded)).collect::<Vec<_>>())
        }
    }
}
