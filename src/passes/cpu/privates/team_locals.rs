//! What flang has put in a team's frame, and only makes sense in that of each thread.
//!
//! A variable is each thread's own if nothing reads what the shared loop leaves in it. An access under `critical` or
//! the like may pass a value between threads, so it keeps the variable shared, unless the loop's body also counts with
//! it, as the variable of a `do`. Were that shared, it would be a race.

use super::scalars::{OwnCopy, assigned, first_in, uses_inside};
use crate::{analysis::Facts, fortran::names::is_temporary};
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
            let has_value = accesses(original).any(|op| !op.is_inside(shared.op()));
            let may_write = uses.iter().any(|used| !is_load(used.op));
            // An address that goes anywhere else could reach an atomic, which goes on from the team's value.
            let is_plain = |op| is_unguarded(op) && (!has_value || is_load(op) || assigned(op, original).is_some());
            let is_unshared = uses.iter().all(|used| is_plain(used.op)) || is_counter(facts, original, &uses);
            let is_dead = || (is_temporary(original) && !has_value) || is_dead_after(facts, original, shared.op());
            if may_write && is_unshared && is_dead() {
                copies.push(OwnCopy { original, ty, has_value, start, uses });
            }
        }
    }
    copies
}

fn accesses(variable: Value<'_>) -> impl Iterator<Item = Op<'_>> {
    variable.uses().into_iter().map(|used| used.op).filter(|&op| !matches!(Instruction::of(op), Instruction::Debug))
}

/// Whether each access that can follow the loop finds a value that has been assigned since.
fn is_dead_after<'m>(facts: &Facts<'m>, variable: Value<'m>, shared: Op<'m>) -> bool {
    let (stores, others): (Vec<_>, Vec<_>) = accesses(variable).partition(|&op| assigned(op, variable).is_some());
    let mut around = std::iter::once(shared).chain(shared.ancestors()).take_while(|&op| Teams::cast(op).is_none());
    let runs_once = around.all(|op| !facts.is_in_loop(op));
    others.into_iter().all(|op| {
        let is_earlier = op.is_inside(shared) || (is_load(op) && facts.dominates(op, shared));
        let is_assigned_anew = |&store: &Op<'m>| facts.dominates(store, op) && !facts.dominates(store, shared);
        (runs_once && is_earlier) || stores.iter().any(is_assigned_anew)
    })
}

fn is_load(op: Op) -> bool {
    matches!(Instruction::of(op), Instruction::Load { .. })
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
