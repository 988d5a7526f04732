//! `omp-repair-host-thread-limit`: a target that runs on the host keeps to its `thread_limit`.
//!
//! LLVM gives the limit only to a device's launch. The host's kernel now hands it to its `teams`, or else runs in a
//! task that has it. A limit that is not constant comes from [the parameter](super::thread_limit) for it.

use crate::{
    analysis::Facts,
    kernel_edit::thread_limit::Limit,
    program::Program,
    rewrite::{
        codes::Action,
        helpers::Helper,
        log::Log,
        outline::yields,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Rewriter, Value},
    omp::{self, Target, Teams},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-host-thread-limit",
    summary: "Keep a target that runs on the host to its thread_limit",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(HostThreadLimit, rewriter, log)),
};

/// The attribute on a target that this pass has changed.
const LIMITED: &str = "offload_opt.limits_host_threads";

struct HostThreadLimit;

enum Way<'m> {
    Task(Limit<'m>),
    Teams(Teams<'m>, Limit<'m>),
    /// The `teams` has a limit too. The host computes both, and this is the position of the former among such values.
    Least(usize, Value<'m>),
}

impl<'m> Pass<'m> for HostThreadLimit {
    type Plan = (Target<'m>, Way<'m>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let constructs = if omp::is_device_module(facts.module) { Vec::new() } else { facts.host_constructs() };
        let targets =
            constructs.into_iter().filter_map(|one| one.as_target()).filter(|one| !one.op().is_marked(LIMITED));
        let plans = targets.filter_map(|target| Some((target, way_for(target)?)));
        plans.inspect(|(target, _)| log.did(target.construct(), None, Action::LimitedHostThreads)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (target, way): Self::Plan) {
        rewriter.mark(target.op(), LIMITED);
        let mut start_with = |helper: Helper, limit: Limit<'m>| {
            let builder = rewriter.at_kernel_start(target);
            helper.call(program, builder, &[limit.value(builder)]).expect("it has a result")
        };
        match way {
            Way::Task(limit) => {
                let task = start_with(Helper::BeginThreadLimit, limit);
                for end in yields(target.body()).collect::<Vec<_>>() {
                    Helper::EndThreadLimit.call(program, rewriter.before(end), &[task]);
                }
            }
            Way::Teams(teams, limit) => teams.set_thread_limit(rewriter, start_with(Helper::TeamThreadLimit, limit)),
            Way::Least(position, limit) => {
                let (launch, mut values) = (rewriter.before(target.op()), target.host_evaluated());
                let [own, outer] = [values[position], limit].map(|value| launch.widen(value));
                let width = values[position].ty().integer_width().expect("a limit is an integer");
                values[position] = launch.resize(launch.select(launch.less_than(outer, own), outer, own), width);
                target.set_host_evaluated(rewriter, &values);
            }
        }
    }
}

fn way_for(target: Target<'_>) -> Option<Way<'_>> {
    let outer = target.thread_limit()?;
    let Some(teams) = target.body().all_ops().into_iter().find_map(Teams::cast) else {
        return Limit::of(target).map(Way::Task);
    };
    let Some(own) = teams.thread_limit() else { return Some(Way::Teams(teams, Limit::of(target)?)) };
    let position = target.host_evaluated_arguments().into_iter().position(|argument| argument == own)?;
    (target.host_evaluated()[position] != outer).then_some(Way::Least(position, outer))
}
