//! Whether the iterations of a kernel's shared loops pick the elements of an array. In a kernel that has none, its own
//! loops count.
//!
//! Such an array is likely to be as large as the loops are long. This is a guess, so only costs may rest on it.

use super::solver::Solver;
use crate::{model::variable::Variable, program::Program};
use dialects::{
    ir::Value,
    llvm::{Gep, Instruction},
    omp::{LoopNest, Target},
};

/// The values that depend on the index of a shared loop, and the memory that holds one.
pub struct Sweep<'m>(Solver<Value<'m>>);

impl<'m> Sweep<'m> {
    pub fn of(program: &Program<'m>, target: Target<'m>) -> Self {
        let nests = target.body().all_ops().into_iter().filter(|&op| LoopNest::cast(op).is_some());
        let mut bodies: Vec<_> = nests.filter_map(|nest| nest.regions().next()?.entry()).collect();
        if bodies.is_empty() {
            bodies.extend(target.body().blocks().skip(1));
        }
        let mut solver = Solver::starting_at(bodies.into_iter().flat_map(|body| body.arguments()));
        while let Some((value, ())) = solver.next() {
            for user in value.uses().into_iter().map(|one| one.op) {
                match Instruction::of(user) {
                    Instruction::Store { address, .. } => solver.reach([program.strip(address).0]),
                    Instruction::Branch => {
                        let taken = user.branch_arguments().filter(|&(passed, _)| passed == value);
                        solver.reach(taken.map(|(_, argument)| argument));
                    }
                    _ => solver.reach(user.results()),
                }
            }
        }
        Self(solver)
    }

    pub fn subscripts(&self, program: &Program<'m>, variable: &Variable<'m>) -> bool {
        let mut addresses = Solver::starting_at(variable.entries().filter_map(|entry| entry.argument));
        while let Some((address, ())) = addresses.next() {
            for user in address.uses().into_iter().map(|one| one.op) {
                if Gep::cast(user).is_some() && user.operands().skip(1).any(|index| self.0.has_reached(index)) {
                    return true;
                }
                // flang reads a descriptor through a copy in the frame.
                if let Instruction::Copy { to, .. } = Instruction::of(user) {
                    addresses.reach([program.strip(to).0]);
                }
                addresses.reach(user.results().filter(|result| result.ty().may_hold_pointer()));
            }
        }
        false
    }
}
