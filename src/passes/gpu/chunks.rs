//! `omp-repair-gpu-chunks`: a GPU deals a loop's iterations out in the chunks of `schedule` and `dist_schedule`.
//!
//! ```text
//! omp.wsloop schedule(static = %chunk) {      omp.wsloop schedule(static = %chunk) {
//!   omp.loop_nest ... {                   =>    omp.loop_nest ... {
//!                                                 llvm.call @offload_opt.gpu_chunks(0, %chunk)
//! ```
//!
//! LLVM 22 gives the threads of all teams one iteration each in turn, whatever the clauses say.
//! `native/fixes/gpu_chunks.h` finds the loop by the call. Chunks go to the threads in turn under a dynamic or guided
//! schedule too, which is one of the outcomes that OpenMP allows the former.
//!
//! The device runtime does nothing at an `ordered` region. So a loop with that clause is one chunk.

use crate::{
    analysis::Facts,
    program::Program,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Rewriter, Value},
    llvm::{Signature, constant_integer},
    omp::{self, SharedLoop},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-gpu-chunks",
    summary: "Deal out a GPU's loops in the chunks of their schedules",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Chunks, rewriter, log)),
};

/// It takes the chunk of the teams and that of the threads, or 0.
const MARKER: &str = "offload_opt.gpu_chunks";

struct Chunks;

impl<'m> Pass<'m> for Chunks {
    type Plan = SharedLoop<'m>;

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<SharedLoop<'m>> {
        if !omp::is_gpu_module(facts.module) || facts.function(MARKER).is_some() {
            return Vec::new();
        }
        let loops = facts.module.descendants().into_iter().filter_map(SharedLoop::cast);
        loops.filter(|&shared| omp::runs_on_device(shared.op()) && has_chunks(shared)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, shared: SharedLoop<'m>) {
        let signature = Signature { parameters: vec![rewriter.integer_type(64); 2], result: None };
        let marker = program.function(MARKER).unwrap_or_else(|| {
            let marker = rewriter.at_module_end(program.module.location()).declare_function(MARKER, &signature);
            program.symbols.insert(marker.op());
            marker
        });
        let builder = rewriter.before(shared.first_of_body());
        let [teams, threads] = [shared.team_chunk(), shared.chunk()]
            .map(|chunk| chunk.map_or_else(|| builder.constant(64, 0), |chunk| builder.widen(chunk)));
        let threads = if shared.is_ordered() { builder.constant(64, i64::MAX) } else { threads };
        builder.call(marker, &signature, &[teams, threads]);
    }
}

/// Whether they differ from what LLVM does in any case.
fn has_chunks(shared: SharedLoop) -> bool {
    let is_long = |chunk: Value| constant_integer(chunk) != Some(1);
    let has_team_chunks = shared.team_chunk().is_some_and(|chunk| shared.is_combined() || is_long(chunk));
    has_team_chunks || shared.chunk().is_some_and(is_long) || shared.is_ordered()
}
