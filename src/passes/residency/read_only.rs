//! `omp-lend-read-only-data`: an array that a kernel only reads is not copied back.
//!
//! ```text
//! omp.target map(tofrom: a)      =>      omp.target map(tofrom, only read: a)
//! ```
//!
//! The runtime then knows that the host's copy is still current. It takes the array for written all the same if the launch
//! has it under another name, or attaches a pointer to it. The kernel has no other way to data that was absent.

use crate::{
    analysis::Facts,
    kernel_plan::Assumption,
    program::Program,
    rewrite::{
        codes::Action,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
        residency::candidates::{Candidate, Launch, Marks, Uses, launches},
    },
};
use dialects::{ir::Rewriter, omp::MapFlags};

pub static PASS: Definition = Definition {
    name: "omp-lend-read-only-data",
    summary: "Do not copy back an array that the kernel only reads",
    stage: Stage::Optimizing,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Lend, rewriter, log)),
};

struct Lend;

impl<'m> Pass<'m> for Lend {
    type Plan = Marks<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Marks<'m>> {
        launches(facts, log).into_iter().flatten().filter_map(|launch| plan(facts, launch, log)).collect()
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, marks: Marks<'m>) {
        marks.apply(rewriter);
    }
}

fn plan<'m>(facts: &Facts<'m>, Launch { list, mut candidates }: Launch<'m>, log: &mut Log) -> Option<Marks<'m>> {
    candidates.retain(|one| one.flags.contains(MapFlags::TOFROM) && !one.is_written && !one.is_small);
    for &Candidate { parameter, .. } in &candidates {
        log.did(list.construct, Some(list.variables[parameter].name(facts)), Action::Lent);
        log.assume(facts, list.target(), Assumption::NotWritten { parameter });
    }
    Marks::of(&list, candidates.into_iter().map(|one| (one, Uses::ONLY_READ)))
}
