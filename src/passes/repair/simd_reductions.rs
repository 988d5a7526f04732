//! `omp-repair-simd-reductions`: a `simd` loop that reduces an array runs one iteration at a time.
//!
//! LLVM 22 gives all lanes one copy of the array, and yet tells the vectorizer that no iteration depends on another.
//! So lanes that update one element would lose each other's updates. `safelen(1)` takes that promise back.
//!
//! In a `do simd`, flang also has that copy added to the original, by all threads at once. It now goes to the thread's
//! own partial result.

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
    ir::Rewriter,
    llvm::Instruction,
    omp::{self, Reducer, Simd, Tasking},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-simd-reductions",
    summary: "Keep the lanes of a simd loop from losing each other's updates of a reduced array",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Lanes, rewriter, log)),
};

struct Lanes;

impl<'m> Pass<'m> for Lanes {
    type Plan = Simd<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Simd<'m>> {
        let is_in_memory = |name| facts.symbols.get(name).and_then(Reducer::cast).and_then(Reducer::alloc).is_some();
        let loops = facts.module.descendants().into_iter().filter_map(Simd::cast);
        let loops = loops.filter(|simd| omp::reductions(simd.op()).into_iter().any(|(_, name)| is_in_memory(name)));
        loops.inspect(|simd| log.did_inside(simd.op(), None, Action::OneLane)).collect()
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, simd: Simd<'m>) {
        simd.allow_one_lane(rewriter);
        let of_thread =
            simd.op().parent().filter(|&outer| omp::spreads_work(outer) && Tasking::of(outer) != Some(Tasking::Team));
        let outer_items = of_thread.map(omp::reductions).unwrap_or_default();
        for (position, ((part, outer), (_, own))) in outer_items.into_iter().zip(omp::reductions(simd.op())).enumerate()
        {
            if outer == own && part.uses().iter().all(|used| matches!(Instruction::of(used.op), Instruction::Debug)) {
                simd.set_reduced(rewriter, position, part);
            }
        }
    }
}
