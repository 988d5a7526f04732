//! `omp-repair-thread-limit`: a kernel on the CPU device or the host learns the `thread_limit` of its target.
//!
//! The launch gives the limit to the device's plugin, and that of the CPU device drops it. So a limit that is not
//! constant becomes a last parameter of the kernel, where `omp-cpu-device-clauses` and `omp-repair-host-thread-limit`
//! find it. A target needs none if [its `teams`](super::teams_clauses) has such a clause too.

use crate::{
    analysis::Facts,
    kernel_edit::change::Edit,
    kernel_plan::Change,
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        marks::THREAD_LIMIT,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    llvm::constant_integer,
    omp::{MapInfo, Target, Teams},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-thread-limit",
    summary: "Tell a kernel on the CPU device or the host the thread_limit of its target",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(ThreadLimit, rewriter, log)),
};

struct ThreadLimit;

impl<'m> Pass<'m> for ThreadLimit {
    type Plan = Edit<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Edit<'m>> {
        let mut edits = Vec::new();
        for list in log.repairable_targets(facts, needs_limit) {
            if !log.can_change_kernels(facts) {
                log.declined(list.construct, None, Reason::NoPlan);
                continue;
            }
            edits.extend(Edit::plan(facts, &list, &Change::PassThreadLimit));
            log.changed(facts, list.target(), Change::PassThreadLimit);
            log.did(list.construct, None, Action::PassedThreadLimit);
        }
        edits
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, edit: Edit<'m>) {
        edit.apply(program, rewriter);
    }
}

fn needs_limit(target: Target) -> bool {
    let mut maps = target.construct().map_operands().into_iter().filter_map(MapInfo::defining);
    let has_limited_teams =
        || target.body().all_ops().into_iter().filter_map(Teams::cast).any(|teams| teams.thread_limit().is_some());
    target.thread_limit().is_some_and(|limit| constant_integer(limit).is_none())
        && !has_limited_teams()
        && !maps.any(|info| info.op().is_marked(THREAD_LIMIT))
}
