//! `omp-keep-data`: an array stays on the device after its launch, until something needs it on the host.
//!
//! ```text
//! omp.target map(tofrom: a)      =>      omp.target map(tofrom, may stay: a)
//! ```
//!
//! This pass only marks the maps. `offload-flang` then has `native/plugins/residency.cpp` make each routine tell the
//! runtime of its own accesses. The components that a mapper lists are marked as it runs.

use crate::{
    analysis::Facts,
    kernel_plan::Assumption,
    model::list::MapList,
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
        residency::candidates::{Launch, Marks, Uses, launches},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    omp::{Construct, MapFlags, Tasking},
};

pub static PASS: Definition = Definition {
    name: "omp-keep-data",
    summary: "Keep arrays on the device between launches, and move only what the host touches",
    stage: Stage::Optimizing,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(KeepData, rewriter, log)),
};

struct KeepData;

impl<'m> Pass<'m> for KeepData {
    type Plan = Marks<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Marks<'m>> {
        let mut plans = Vec::new();
        for launch in launches(facts, log) {
            match launch {
                Ok(launch) => plans.extend(plan(facts, &launch, log)),
                Err((construct, reason)) if facts.is_in_loop(construct.op()) => log.declined(construct, None, reason),
                Err(_) => {}
            }
        }
        plans
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, marks: Marks<'m>) {
        marks.apply(rewriter);
    }
}

fn plan<'m>(facts: &Facts<'m>, Launch { list, candidates }: &Launch<'m>, log: &mut Log) -> Option<Marks<'m>> {
    let (mut marks, mut keeps_any) = (Vec::new(), false);
    for &candidate in candidates {
        let (returns, name) =
            (candidate.flags.contains(MapFlags::FROM), list.variables[candidate.parameter].name(facts));
        // What is to come back unchanged is for `omp-lend-read-only-data` to mark.
        let is_only_sent = !returns && !candidate.is_written;
        if is_only_sent {
            log.assume(facts, list.target(), Assumption::NotWritten { parameter: candidate.parameter });
        }
        let mut uses = Uses::empty();
        uses.set(Uses::ONLY_READ, is_only_sent);
        uses.set(Uses::IS_NUMBER, candidate.is_number);
        marks.push((candidate, uses));
        if !candidate.is_small && (returns || is_only_sent) {
            log.did(list.construct, Some(name), Action::Kept);
            keeps_any = true;
        } else if !candidate.is_small && candidate.flags.contains(MapFlags::TO) {
            log.declined(list.construct, Some(name), Reason::DropsWrites);
        }
    }
    if keeps_any && let Some(cause) = first_synchronization(facts, list) {
        log.declined_for(list.construct, Reason::HostNeedsData, cause);
    }
    Marks::of(list, marks)
}

/// A construct in the same loop before which all is given up.
fn first_synchronization<'m>(facts: &Facts<'m>, list: &MapList<'m>) -> Option<Op<'m>> {
    let launch = list.construct.op();
    let block = launch.block().filter(|_| facts.is_in_loop(launch))?;
    let cycles = facts.flow_around(block).cycles(|_| true);
    let synchronizes = |&op: &Op<'m>| {
        op.is_parallel() || Tasking::of(op).is_some() || Construct::cast(op).is_some_and(Construct::is_nowait)
    };
    cycles
        .into_iter()
        .find(|blocks| blocks.contains(&block))?
        .into_iter()
        .flat_map(|block| block.ops())
        .find(synchronizes)
}
