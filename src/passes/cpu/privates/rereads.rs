//! An iteration that assigns a shared scalar reads back its own value.
//!
//! ```text
//! omp.parallel {                  omp.parallel {
//!                                   %last = llvm.alloca
//!   omp.loop_nest {                 omp.loop_nest {
//!     llvm.store %x, %t     =>        llvm.store %x, %t; llvm.store %x, %last
//!     llvm.load %t                    llvm.load %last
//! ```
//!
//! The scalar still gets every store. The loop waits for no other thread, and the kernel gives the address
//! to nobody, so only a race could put another value there between the store and the load.
//!
//! A GPU needs this too, in a generic kernel: there the team's threads do share the scalar.

use super::scalars::{assigned, first_in, is_undeclared, own_scalars, uses_inside};
use crate::{
    analysis::Facts,
    program::Program,
    rewrite::{log::Log, pass::Pass},
};
use dialects::{
    ir::{Op, Rewriter, Type, Value},
    llvm::Instruction,
    omp::Tasking,
};

pub struct Rereads;

pub struct LastValue<'m> {
    ty: Type<'m>,
    /// The first operation of the region that each thread runs.
    start: Op<'m>,
    /// Each store of the loop to the scalar, and its value.
    stores: Vec<(Op<'m>, Value<'m>)>,
    /// The loads that always follow one of those.
    loads: Vec<Op<'m>>,
}

impl<'m> Pass<'m> for Rereads {
    type Plan = LastValue<'m>;

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<LastValue<'m>> {
        let mut plans = Vec::new();
        for (target, _) in facts.kernels() {
            let mut loops = target.body().all_ops();
            loops.retain(|&op| op.is_loop() && is_undisturbed(facts, op));
            let is_outermost = |nest: &&Op<'m>| nest.ancestors().all(|outer| !loops.contains(&outer));
            let mut scalars = own_scalars(facts, target);
            scalars.retain(|&(scalar, _)| is_undeclared(scalar).is_none());
            for &nest in loops.iter().filter(is_outermost) {
                let Some(start) = start_of_thread(nest, target.op()) else { continue };
                plans.extend(scalars.iter().filter_map(|&(scalar, ty)| last_value(facts, nest, start, scalar, ty)));
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: LastValue<'m>) {
        let last = rewriter.before(plan.start).local(&program.layout, plan.ty);
        for (store, value) in plan.stores {
            rewriter.before(store).store(value, last);
        }
        for load in plan.loads {
            rewriter.set_operand(load, 0, last);
        }
    }
}

/// Whether one thread runs each iteration whole, and waits for nobody in it.
fn is_undisturbed<'m>(facts: &Facts<'m>, nest: Op<'m>) -> bool {
    nest.descendants().into_iter().all(|op| op.is_loop() || op.is_simd() || !facts.may_wait(op))
}

/// None for a loop that tasks share, or that is in no `parallel` or `teams` of the kernel.
fn start_of_thread<'m>(nest: Op<'m>, target: Op<'m>) -> Option<Op<'m>> {
    let starts_tasks = |&op: &Op| matches!(Tasking::of(op), Some(Tasking::Team | Tasking::Task | Tasking::Group));
    let nearest = nest.ancestors().take_while(|&op| op != target).find(starts_tasks)?;
    if Tasking::of(nearest) == Some(Tasking::Team) { first_in(nearest) } else { None }
}

fn last_value<'m>(
    facts: &Facts<'m>,
    nest: Op<'m>,
    start: Op<'m>,
    scalar: Value<'m>,
    ty: Type<'m>,
) -> Option<LastValue<'m>> {
    if !scalar.uses().iter().all(|used| is_whole_access(used.op, scalar, ty)) {
        return None;
    }
    let inside: Vec<_> = uses_inside(nest, scalar).into_iter().map(|used| used.op).collect();
    let stores: Vec<_> = inside.iter().filter_map(|&op| Some((op, assigned(op, scalar)?))).collect();
    let is_reread = |&op: &Op<'m>| {
        let is_load = matches!(Instruction::of(op), Instruction::Load { .. });
        is_load && stores.iter().any(|&(store, _)| facts.dominates(store, op))
    };
    let loads: Vec<_> = inside.into_iter().filter(is_reread).collect();
    (!loads.is_empty()).then_some(LastValue { ty, start, stores, loads })
}

fn is_whole_access<'m>(op: Op<'m>, scalar: Value<'m>, ty: Type<'m>) -> bool {
    match Instruction::of(op) {
        Instruction::Load { .. } => op.result().ty() == ty,
        Instruction::Store { value, .. } => value != scalar && value.ty() == ty,
        Instruction::Debug => true,
        _ => false,
    }
}
