//! `omp-repair-trip-counts`: a `teams` region may have statements beside its one shared loop.
//!
//! ```text
//! omp.teams {                     omp.teams {
//!   llvm.store %x, %edge            llvm.store %x, %edge
//!                           =>      omp.flush
//!   omp.distribute { ... }          omp.distribute { ... }
//! ```
//!
//! LLVM 22 takes such a kernel for one loop, and computes its trip count for the launch. flang has not, and so has
//! given the host no bounds, at which the translation crashes. Another OpenMP operation beside the loop tells LLVM
//! that there is more to the region. A device needs no trip count, so its kernel stays as it is.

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
    ir::{Block, Op, Region, Rewriter},
    omp::{self, Construct, LoopNest, SharedLoop, Target, Teams},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-trip-counts",
    summary: "Let a teams region have statements beside its one shared loop",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(TripCounts, rewriter, log)),
};

struct TripCounts;

impl<'m> Pass<'m> for TripCounts {
    /// The one construct in the `teams` region.
    type Plan = Op<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Op<'m>> {
        let targets = facts.host_constructs().into_iter().filter_map(Construct::as_target);
        let found = targets.filter_map(|target| Some((target, loop_without_bounds(target)?)));
        found.inspect(|(target, _)| log.did(target.construct(), None, Action::NoTripCount)).map(|(_, op)| op).collect()
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, construct: Op<'m>) {
        rewriter.before(construct).flush();
    }
}

fn loop_without_bounds(target: Target<'_>) -> Option<Op<'_>> {
    let outermost = only_construct(Teams::cast(only_construct(target.op())?)?.op())?;
    let distribute = if outermost.is_parallel() { only_construct(outermost)? } else { outermost };
    SharedLoop::cast(distribute).filter(|shared| shared.is_combined() || !shared.is_among_threads())?;
    let nest = std::iter::successors(Some(distribute), |&op| only_construct(op)).find_map(LoopNest::cast)?;
    let given = target.host_evaluated_arguments();
    nest.op().operands().all(|bound| !given.contains(&bound)).then_some(outermost)
}

/// The one OpenMP operation directly inside `outer`, if there is just one.
fn only_construct(outer: Op<'_>) -> Option<Op<'_>> {
    let inside = outer.regions().flat_map(Region::blocks).flat_map(Block::ops);
    let mut constructs = inside.filter(|&op| op.name().starts_with("omp.") && !omp::ends_region(op));
    constructs.next().filter(|_| constructs.next().is_none())
}
