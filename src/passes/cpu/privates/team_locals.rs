//! What flang has put in a team's frame, and only makes sense in that of each thread.
//!
//! Two kinds of variable are each thread's own, unless a `critical` or the like holds one of their uses:
//!
//! - one that nothing but a single shared loop uses. It has no value before the loop, and none is wanted after;
//! - one that the loop's body counts with, as the variable of a `do`. Were it shared, that would be a race.

use super::scalars::{OwnCopy, assigned, first_in, uses_inside};
use crate::analysis::Facts;
use dialects::{
    ir::{Op, Use, Value},
    llvm::{Alloca, Instruction},
    omp::{self, SharedLoop, Teams},
};

pub fn copies_for_threads<'m>(facts: &Facts<'m>, teams: Teams<'m>) -> Vec<OwnCopy<'m>> {
    let (ops, mut copies) = (teams.op().descendants(), Vec::new());
    let locals: Vec<_> =
        ops.iter().copied().filter(|op| op.parent() == Some(teams.op())).filter_map(Alloca::cast).collect();
    for shared in ops.iter().filter_map(|&op| SharedLoop::cast(op)).filter(|shared| shared.is_combined()) {
        let Some(start) = shared.op().parent().and_then(first_in) else { continue };
        for local in &locals {
            let (original, Some(ty)) = (local.op().result(), local.single_type()) else { continue };
            let uses = uses_inside(shared.op(), original);
            let is_real = |used: &&Use<'m>| !matches!(Instruction::of(used.op), Instruction::Debug);
            let is_used_outside = original.uses().iter().filter(is_real).any(|used| !used.op.is_inside(shared.op()));
            let is_temporary = !uses.is_empty() && !is_used_outside && uses.iter().all(|used| is_unguarded(used.op));
            if is_temporary || is_counter(facts, original, &uses) {
                copies.push(OwnCopy { original, ty, has_value: is_used_outside, start, uses });
            }
        }
    }
    copies
}

fn is_unguarded(op: Op) -> bool {
    op.parent().is_some_and(Op::is_loop) && omp::atomic_destination(op).is_none()
}

/// A loop without `exit` or `cycle` stores the argument of its block. Any other sets the variable, and then steps it.
fn is_counter<'m>(facts: &Facts<'m>, variable: Value<'m>, uses: &[Use<'m>]) -> bool {
    let unguarded = uses.iter().map(|used| used.op).filter(|&op| is_unguarded(op));
    let stores: Vec<_> = unguarded.filter_map(|op| Some((op, assigned(op, variable)?))).collect();
    let is_own_value =
        |value| matches!(Instruction::defining(value), Instruction::Load { address } if address == variable);
    stores.iter().any(|&(store, value)| match value.definition() {
        None => value.ty().integer_width().is_some(),
        Some(step) => {
            step.operands().any(is_own_value) && stores.iter().any(|&(first, _)| facts.dominates(first, store))
        }
    })
}
