//! `omp-cpu-device-clauses`: tells the CPU device's runtime the clauses that LLVM drops from a device's code.
//!
//! ```text
//!                                         llvm.call @cpu_teams_clauses(%n, 0, 0)
//! omp.teams num_teams(to %n) {            omp.teams num_teams(to %n) {
//!                                   =>      llvm.call @cpu_loop_clauses(DYNAMIC, %chunk, 0, 0)
//!   omp.wsloop schedule(dynamic = %chunk)   omp.wsloop schedule(dynamic = %chunk)
//! ```
//!
//! LLVM leaves a GPU's teams to the launch, and gives every loop one schedule and no barrier. The calls
//! only pass values that the constructs already have. `native/plugins/cpu_device.cpp` joins the first to its region,
//! and `runtime/cpu_device/` has the rest.

use crate::{
    analysis::Facts,
    kernel_edit::thread_limit::Limit,
    program::Program,
    rewrite::{
        helpers::Helper,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Builder, Rewriter, Value},
    omp::{self, Schedule, SharedLoop, Target, Teams},
};
use native::abi;

pub static PASS: Definition = Definition {
    name: "omp-cpu-device-clauses",
    summary: "Tell the CPU device's runtime the clauses of teams and loops, in a device's module",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(CpuClauses, rewriter, log)),
};

struct CpuClauses;

enum Clauses<'m> {
    Target {
        target: Target<'m>,
        thread_limit: Limit<'m>,
    },
    /// `is_spread`: it has a loop that only teams share.
    Teams {
        teams: Teams<'m>,
        is_spread: bool,
    },
    Loop(SharedLoop<'m>),
}

impl<'m> Pass<'m> for CpuClauses {
    type Plan = Clauses<'m>;

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<Clauses<'m>> {
        let has_run = [Helper::CpuLimitThreads, Helper::CpuTeamsClauses, Helper::CpuLoopClauses]
            .iter()
            .any(|helper| helper.is_in(facts));
        if has_run || !omp::is_device_module(facts.module) || omp::is_gpu_module(facts.module) {
            return Vec::new();
        }
        let mut plans = Vec::new();
        for op in facts.module.descendants() {
            if let Some(target) = Target::cast(op) {
                plans.extend(limit_of(target).map(|thread_limit| Clauses::Target { target, thread_limit }));
            } else if let Some(teams) = Teams::cast(op) {
                let mut loops = op.descendants().into_iter().filter_map(SharedLoop::cast);
                plans.push(Clauses::Teams { teams, is_spread: loops.any(|shared| !shared.is_among_threads()) });
            } else if let Some(shared) = SharedLoop::cast(op) {
                plans.push(Clauses::Loop(shared));
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, clauses: Clauses<'m>) {
        match clauses {
            Clauses::Target { target, thread_limit } => {
                let builder = rewriter.at_kernel_start(target);
                Helper::CpuLimitThreads.call(program, builder, &[thread_limit.value(builder)]);
            }
            Clauses::Teams { teams, is_spread } => {
                let builder = rewriter.before(teams.op());
                let mut count = or_zero(builder, teams.count());
                if let Some(condition) = teams.condition() {
                    count = builder.select(condition, count, builder.constant(64, 1));
                }
                let limit = or_zero(builder, teams.thread_limit());
                Helper::CpuTeamsClauses.call(program, builder, &[count, limit, builder.constant(64, is_spread.into())]);
            }
            Clauses::Loop(shared) => {
                let builder = rewriter.before(shared.op());
                let schedule = builder.constant(64, schedule_number(shared.schedule()).into());
                let (chunk, team_chunk) = (or_zero(builder, shared.chunk()), or_zero(builder, shared.team_chunk()));
                Helper::CpuLoopClauses.call(
                    program,
                    builder,
                    &[schedule, chunk, team_chunk, builder.constant(64, flags(shared))],
                );
            }
        }
    }
}

/// One thread keeps to a limit that the host has not passed on. But a combined construct gives the clause to
/// its `teams` too, which has the value.
fn limit_of(target: Target<'_>) -> Option<Limit<'_>> {
    target.thread_limit()?;
    let mut leagues = target.body().all_ops().into_iter().filter_map(Teams::cast);
    let has_limited_teams = leagues.any(|teams| teams.thread_limit().is_some());
    Limit::of(target).or((!has_limited_teams).then_some(Limit::Constant(1)))
}

fn schedule_number(schedule: Schedule) -> abi::cpu_schedule {
    match schedule {
        Schedule::Static => abi::SCHEDULE_STATIC,
        Schedule::Dynamic => abi::SCHEDULE_DYNAMIC,
        Schedule::Guided => abi::SCHEDULE_GUIDED,
        Schedule::Runtime => abi::SCHEDULE_RUNTIME,
    }
}

fn flags(shared: SharedLoop) -> i64 {
    let order = if shared.is_ordered() { abi::LOOP_IS_ORDERED } else { 0 };
    let barrier = if shared.is_nowait() || shared.ends_parallel() { abi::LOOP_SKIPS_BARRIER } else { 0 };
    (order | barrier).into()
}

fn or_zero<'m>(builder: Builder<'_, 'm>, number: Option<Value<'m>>) -> Value<'m> {
    number.map_or_else(|| builder.constant(64, 0), |number| builder.widen(number))
}
