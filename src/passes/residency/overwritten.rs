//! `omp-skip-overwritten-data`: an array that a kernel wholly overwrites is not sent.
//!
//! ```text
//! omp.target map(tofrom: a) { do i = 1, n; a(i) = ... }
//!
//! residency_overwrites(&a(1), stride, n)
//! omp.target map(tofrom, only written: a) { ... }
//! ```
//!
//! The kernel never reads the array, and has a store that runs in each iteration of its loops. If those stores leave out
//! no byte, the runtime does not send it.
//!
//! The array is sent as usual if any other entry of the launch overlaps it. The kernel calls none of the program's
//! functions and names no global, so it has no other way to the data.

use crate::{
    analysis::{
        Facts,
        affine::{AffineAccess, accesses, only_computes},
        kernel,
    },
    kernel_plan::Assumption,
    program::Program,
    rewrite::{
        codes::Action,
        helpers::Helper,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
        residency::{
            candidates::{Launch, Marks, Uses, launches},
            formula::Formulas,
        },
    },
};
use dialects::{ir::Rewriter, omp::MapFlags};

pub static PASS: Definition = Definition {
    name: "omp-skip-overwritten-data",
    summary: "Do not send an array that the kernel wholly overwrites",
    stage: Stage::Optimizing,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(SkipOverwritten, rewriter, log)),
};

struct SkipOverwritten;

struct Plan<'m> {
    marks: Marks<'m>,
    stores: Vec<AffineAccess<'m>>,
}

impl<'m> Pass<'m> for SkipOverwritten {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        if Helper::ResidencyOverwrites.is_in(facts) {
            return Vec::new();
        }
        launches(facts, log).into_iter().flatten().filter_map(|launch| plan(facts, launch, log)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, Plan { marks, stores }: Plan<'m>) {
        let launch = marks.target.op();
        let builder = rewriter.before(launch);
        let mut formulas = Formulas::new(builder);
        for (number, access) in stores.iter().enumerate() {
            let first = formulas.value(&access.address, None);
            let pair = rewriter.array_type(rewriter.integer_type(64), 2);
            let ty = rewriter.array_type(pair, access.loops.len());
            let loops = rewriter.frame_slot(launch, ty);
            for (depth, trips) in access.loops.iter().enumerate() {
                let stride = builder.distance(first, formulas.value(&access.address, Some(depth)));
                builder.store(stride, builder.field_address(loops, ty, &[depth as i32, 0]));
                builder.store(formulas.trips(trips), builder.field_address(loops, ty, &[depth as i32, 1]));
            }
            let [number, size, count] =
                [number, access.size as usize, access.loops.len()].map(|word| builder.constant(64, word as i64));
            Helper::ResidencyOverwrites.call(program, builder, &[number, first, size, loops, count]);
        }
        marks.apply(rewriter);
    }
}

fn plan<'m>(facts: &Facts<'m>, Launch { list, mut candidates }: Launch<'m>, log: &mut Log) -> Option<Plan<'m>> {
    candidates.retain(|one| {
        let is_sent_to_be_written = one.flags.contains(MapFlags::TOFROM) && one.is_written;
        is_sent_to_be_written
            && one.is_whole
            && !one.is_small
            && kernel::only_writes(facts, &list.variables[one.parameter])
    });
    if candidates.is_empty() || !only_computes(facts, list.target()) {
        return None;
    }
    let (accesses, mut stores, mut marks) = (accesses(facts, &list), Vec::new(), Vec::new());
    for candidate in candidates {
        let parameter = candidate.parameter;
        let grids = accesses.iter().filter(|access| access.parameter == parameter && access.is_grid());
        let Some(access) = grids.filter(|access| access.address.loops != 0).max_by_key(|access| access.loops.len())
        else {
            continue;
        };
        log.did(list.construct, Some(list.variables[parameter].name(facts)), Action::NotSent);
        log.assume(facts, list.target(), Assumption::NotRead { parameter });
        stores.push(access.clone());
        marks.push((candidate, Uses::ONLY_WRITTEN));
    }
    Some(Plan { marks: Marks::of(&list, marks)?, stores })
}
