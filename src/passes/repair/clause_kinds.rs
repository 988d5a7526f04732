//! `omp-repair-clause-kinds`: `num_teams`, `thread_limit` and `num_threads` may be integers of any kind.
//!
//! ```text
//!                                         %count = llvm.trunc %n : i64 to i32
//! omp.teams num_teams(to %n : i64)   =>   omp.teams num_teams(to %count : i32)
//! ```
//!
//! LLVM 22 hands those of `teams` to the host's runtimes as they are, and that of `parallel` to a device's. It then
//! refuses its own module. What the host computes for a kernel is converted before the launch, as nothing but its
//! clause may use it inside.

use crate::{
    analysis::Facts,
    program::Program,
    rewrite::{
        codes::Action,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Rewriter, Use},
    llvm::constant_integer,
    omp::{self, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-clause-kinds",
    summary: "Let the numbers of teams and threads be integers of any kind",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(ClauseKinds, rewriter, log)),
};

/// What the runtimes take.
const WIDTH: u32 = 32;

struct ClauseKinds;

impl<'m> Pass<'m> for ClauseKinds {
    type Plan = Use<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Use<'m>> {
        let is_on_device = omp::is_device_module(facts.module);
        let constructs = facts.module.descendants().into_iter().filter(|op| op.is_parallel() == is_on_device);
        let clauses = constructs.flat_map(omp::counts);
        let others = clauses.filter(|clause| clause.op.operand(clause.index).ty().integer_width() != Some(WIDTH));
        others.inspect(|clause| log.did_inside(clause.op, None, Action::ConvertedClause)).collect()
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, Use { op, index }: Use<'m>) {
        let number = op.operand(index);
        let convert = |op, value| {
            let builder = rewriter.before(op);
            // LLVM gives a kernel the bounds of the clauses that are constant.
            let small = constant_integer(value).filter(|&value| i32::try_from(value).is_ok());
            small.map_or_else(|| builder.resize(value, WIDTH), |value| builder.constant(WIDTH, value))
        };
        let target = op.ancestors().find_map(Target::cast);
        let position =
            target.and_then(|target| target.host_evaluated_arguments().iter().position(|&one| one == number));
        let converted = match target.zip(position) {
            Some((target, position)) => {
                target.push_host_evaluated(rewriter, convert(target.op(), target.host_evaluated()[position]))
            }
            None => convert(op, number),
        };
        rewriter.set_operand(op, index, converted);
    }
}
