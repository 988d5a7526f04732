//! `omp-repair-team-schedules`: on the host, each iteration of a `distribute parallel do` runs once under any schedule.
//!
//! ```text
//!                                              llvm.call @offload_opt.team_schedule(STATIC_CHUNKS, %blocks)
//! omp.distribute dist_schedule(%blocks) {      omp.distribute {
//!   omp.wsloop schedule(static = %chunk)  =>     omp.wsloop schedule(dynamic = %chunk)
//! ```
//!
//! LLVM 22 shares such a loop among both teams and threads only if it has neither clause. Otherwise every team runs all
//! of it, or every thread all of its team's part. For a dynamic schedule it makes a loop that takes its chunks from
//! libomp, and so can serve any schedule. `native/fixes/team_schedules.h` finds that loop by the call, and gives it the
//! team's blocks one by one.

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
    llvm::Signature,
    omp::{self, Schedule, SharedLoop},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-team-schedules",
    summary: "Share a loop with a schedule among both teams and threads on the host",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(TeamSchedules, rewriter, log)),
};

/// It takes the threads' schedule, and the chunk of `dist_schedule` or 0.
const MARKER: &str = "offload_opt.team_schedule";
/// libomp's numbers for static schedules, and the one that keeps the loop's own.
const STATIC_CHUNKS: i64 = 33;
const STATIC_PARTS: i64 = 34;
const UNCHANGED: i64 = 0;

struct TeamSchedules;

impl<'m> Pass<'m> for TeamSchedules {
    type Plan = SharedLoop<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<SharedLoop<'m>> {
        if omp::is_device_module(facts.module) || facts.function(MARKER).is_some() {
            return Vec::new();
        }
        let loops = facts.module.descendants().into_iter().filter_map(SharedLoop::cast);
        let loops =
            loops.filter(|&shared| shared.is_combined() && (shared.has_team_schedule() || !is_in_parts(shared)));
        loops.inspect(|shared| log.did_inside(shared.op(), None, Action::SharedByTeams)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, shared: SharedLoop<'m>) {
        let blocks = shared.team_chunk();
        shared.remove_team_schedule(rewriter);
        if blocks.is_none() && is_in_parts(shared) {
            return;
        }
        let schedule = match (shared.schedule(), shared.chunk()) {
            (Schedule::Static, Some(_)) => STATIC_CHUNKS,
            (Schedule::Static, None) => STATIC_PARTS,
            _ => UNCHANGED,
        };
        if schedule != UNCHANGED {
            shared.set_dynamic(rewriter);
        }
        let signature =
            Signature { parameters: [32, 64].map(|width| rewriter.integer_type(width)).into(), result: None };
        let marker = program.function(MARKER).unwrap_or_else(|| {
            let marker = rewriter.at_module_end(program.module.location()).declare_function(MARKER, &signature);
            program.symbols.insert(marker.op());
            marker
        });
        let builder = rewriter.before(shared.op());
        let blocks = blocks.map_or_else(|| builder.constant(64, 0), |blocks| builder.widen(blocks));
        builder.call(marker, &signature, &[builder.constant(32, schedule), blocks]);
    }
}

/// Whether each thread takes one part, as it does with no clause.
fn is_in_parts(shared: SharedLoop) -> bool {
    shared.schedule() == Schedule::Static && shared.chunk().is_none() && !shared.has_automatic_schedule()
}
