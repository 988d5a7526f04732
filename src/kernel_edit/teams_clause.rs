//! Gives the `teams` of a kernel the host's value of a clause, where a device would evaluate it on its own data.

use crate::{kernel_plan::TeamsClause, rewrite::marks::TEAMS_CLAUSE};
use dialects::{
    ir::{Rewriter, Value},
    omp::{MapFlags, Target, Teams},
};

pub struct PassedClause<'m> {
    target: Target<'m>,
    teams: Teams<'m>,
    operand: Value<'m>,
    /// The value outside the target. Only the host's module has one.
    pub on_host: Option<Value<'m>>,
}

impl<'m> PassedClause<'m> {
    pub fn plan(target: Target<'m>, clause: TeamsClause) -> Option<Self> {
        let teams = target.body().all_ops().into_iter().find_map(Teams::cast)?;
        let operand = match clause {
            TeamsClause::NumTeams => teams.count()?,
            TeamsClause::ThreadLimit => teams.thread_limit()?,
        };
        let mut evaluated = target.host_evaluated_arguments().into_iter().zip(target.host_evaluated());
        let on_host = evaluated.find(|&(argument, _)| argument == operand).map(|(_, value)| value);
        Some(Self { target, teams, operand, on_host })
    }

    pub fn apply(self, rewriter: &Rewriter<'m>) {
        let (op, ty) = (self.target.op(), self.operand.ty());
        let (launch, slot) = (rewriter.before(op), rewriter.frame_slot(op, ty));
        let info = launch.map_info(slot, ty, MapFlags::IMPLICIT, true);
        rewriter.mark(info.op(), TEAMS_CLAUSE);
        let parameter = self.target.construct().push_maps(rewriter, &[info])[0];
        if let Some(value) = self.on_host {
            rewriter.before(info.op()).store(value, slot);
            return;
        }
        let passed = rewriter.at_kernel_start(self.target).load(ty, parameter);
        for used in self.operand.uses().into_iter().filter(|used| used.op == self.teams.op()) {
            rewriter.set_operand(used.op, used.index, passed);
        }
    }
}
