//! `omp-repair-teams-clauses`: a kernel on the CPU device gets the host's `num_teams` and `thread_limit`.
//!
//! The host evaluates these clauses of a `target teams`, and the launch gives them to the device's plugin. That of the
//! CPU device drops them. The kernel could evaluate them again, but its copy of a variable may be old, or never written.
//! So each that is not constant becomes a last parameter.

use crate::{
    analysis::Facts,
    kernel_edit::teams_clause::PassedClause,
    kernel_plan::{Change, TeamsClause},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        marks::TEAMS_CLAUSE,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    llvm::constant_integer,
    omp::{self, MapInfo, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-teams-clauses",
    summary: "Tell a kernel on the CPU device the host's num_teams and thread_limit of its teams",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(TeamsClauses, rewriter, log)),
};

struct TeamsClauses;

impl<'m> Pass<'m> for TeamsClauses {
    type Plan = PassedClause<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<PassedClause<'m>> {
        let (has_cpu_device, mut plans) = (omp::has_cpu_device(facts.module), Vec::new());
        for list in log.repairable_targets(facts, |target| has_cpu_device && !needed(target).is_empty()) {
            if !log.can_change_kernels(facts) {
                log.declined(list.construct, None, Reason::NoPlan);
                continue;
            }
            for (clause, passed) in needed(list.target()) {
                log.changed(facts, list.target(), Change::PassTeamsClause { clause });
                plans.push(passed);
            }
            log.did(list.construct, None, Action::PassedTeamsClause);
        }
        plans
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, clause: PassedClause<'m>) {
        clause.apply(rewriter);
    }
}

fn needed(target: Target<'_>) -> Vec<(TeamsClause, PassedClause<'_>)> {
    let mut maps = target.construct().map_operands().into_iter().filter_map(MapInfo::defining);
    if maps.any(|info| info.op().is_marked(TEAMS_CLAUSE)) {
        return Vec::new();
    }
    [TeamsClause::NumTeams, TeamsClause::ThreadLimit]
        .into_iter()
        .filter_map(|clause| Some((clause, PassedClause::plan(target, clause)?)))
        .filter(|(_, passed)| passed.on_host.is_some_and(|value| constant_integer(value).is_none()))
        .collect()
}
