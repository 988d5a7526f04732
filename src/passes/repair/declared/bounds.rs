//! Gives the loop bounds that the host computes for a launch the same values of scalars as the kernel gets.

use crate::{
    analysis::host_eval::HostEvaluation,
    program::{Program, address::Address},
};
use dialects::{
    ir::{Builder, Op, Type, Value},
    llvm::Instruction,
    omp::Target,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The loads of the scalar from which the host computes the bounds. None unless it can compute them again from
/// another value.
pub fn loads_of<'m>(program: &Program<'m>, target: Target<'m>, scalar: Value<'m>, ty: Type<'m>) -> Option<Vec<Op<'m>>> {
    let (evaluation, address) = (HostEvaluation::of(program, target), Address::of(program, scalar));
    let names_it = |&op: &Op<'m>| {
        op.operands().any(|operand| operand.ty().is_pointer() && Address::of(program, operand) == address)
    };
    let loads: Vec<_> = evaluation.ops().filter(names_it).collect();
    let is_whole_load = |op: &Op| matches!(Instruction::of(*op), Instruction::Load { .. }) && op.result().ty() == ty;
    let traced: FxHashSet<_> = evaluation.ops().collect();
    let (mut pending, mut seen) = (loads.clone(), FxHashSet::default());
    while let Some(op) = pending.pop() {
        if !can_repeat(op) {
            return None;
        }
        let users = op.result().uses().into_iter().map(|one| one.op);
        pending.extend(users.filter(|&user| traced.contains(&user) && seen.insert(user)));
    }
    loads.iter().all(is_whole_load).then_some(loads)
}

fn can_repeat(op: Op) -> bool {
    let kind = Instruction::of(op);
    (kind.is_pure() || matches!(kind, Instruction::Load { .. })) && op.results().count() == 1
}

/// `values` has what to use in place of the result of each load.
pub fn recompute<'m>(launch: Builder<'_, 'm>, target: Target<'m>, mut values: FxHashMap<Value<'m>, Value<'m>>) {
    let bounds: Vec<_> = target.host_evaluated().into_iter().map(|bound| rebuild(launch, bound, &mut values)).collect();
    target.set_host_evaluated(launch.rewriter(), &bounds);
}

fn rebuild<'m>(launch: Builder<'_, 'm>, value: Value<'m>, values: &mut FxHashMap<Value<'m>, Value<'m>>) -> Value<'m> {
    if let Some(&known) = values.get(&value) {
        return known;
    }
    let Some(op) = value.definition().filter(|&op| can_repeat(op)) else { return value };
    let operands: Vec<_> = op.operands().map(|operand| rebuild(launch, operand, values)).collect();
    let rebuilt = if op.operands().eq(operands.iter().copied()) { value } else { launch.clone_with(op, &operands) };
    values.insert(value, rebuilt);
    rebuilt
}
