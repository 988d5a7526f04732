//! What a pass is.

use super::{
    codes::Action,
    log::Log,
    marks::{EXPECTS, REPAIRED_EARLY},
};
use crate::{analysis::Facts, journal::Journal, program::Program};
use dialects::{
    ir::{Op, Rewriter},
    omp::Construct,
};

/// A rewrite in two halves. The half that decides has no rewriter, and the half that edits has neither
/// the analyses nor the log: it cannot fail, or change its mind.
pub trait Pass<'m> {
    type Plan;

    /// Whether to plan again after the plans are applied, until there are none. A pass needs this when
    /// one edit outdates what another would be planned on.
    const REPEATS: bool = false;

    /// If this logs an error, none of its plans is applied.
    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan>;

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Self::Plan);
}

pub fn drive<'m, P: Pass<'m>>(mut pass: P, rewriter: &Rewriter<'m>, log: &mut Log) {
    loop {
        let facts = Facts::new(rewriter.module());
        let plans = pass.plan(&facts, log);
        if plans.is_empty() || log.has_failed() {
            return;
        }
        let mut program = facts.into_program();
        for plan in plans {
            pass.apply(&mut program, rewriter, plan);
        }
        if !P::REPEATS {
            return;
        }
    }
}

/// When a pass runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// It fixes a fault of flang's, and runs unless it is switched off by name.
    Repair,
    /// It runs unless other passes are chosen.
    Default,
    /// The same, but only when flang optimises.
    Optimizing,
    /// It runs when it is asked for.
    OnRequest,
}

pub enum Body {
    /// Hands a [`Pass`] to [`drive`].
    Rewrite(for<'m> fn(&Rewriter<'m>, &mut Log)),
    /// Only reads, and speaks through the log.
    Lint(for<'m> fn(&Facts<'m>, &mut Log)),
    /// Switches on a repair that `offload-flang` makes straight after lowering, and tells what that has done.
    Early(Action),
    /// Switches on a fix of LLVM IR. The function tells whether LLVM must make a site for it of an operation.
    Translation(for<'m> fn(&Program<'m>, Op<'m>) -> bool),
}

/// A pass or a lint, as users know it.
pub struct Definition {
    pub name: &'static str,
    pub summary: &'static str,
    pub stage: Stage,
    /// A switch that it takes, as in `name{switch}`.
    pub switch: Option<&'static str>,
    pub body: Body,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Definition {
    /// Returns whether it succeeded.
    pub fn run(&self, rewriter: &Rewriter, switch: bool, journal: &mut Journal) -> bool {
        let mut log = Log::new(self.name, switch, journal);
        match self.body {
            Body::Rewrite(rewrite) => rewrite(rewriter, &mut log),
            Body::Lint(lint) => lint(&Facts::new(rewriter.module()), &mut log),
            Body::Early(action) => self.tell_of_marks(&Program::new(rewriter.module()), action, &mut log),
            Body::Translation(is_site) => self.expect_sites(rewriter, is_site, &mut log),
        }
        let succeeded = !log.has_failed();
        journal.has_edited |= rewriter.has_edited();
        succeeded
    }

    fn tell_of_marks(&self, program: &Program, action: Action, log: &mut Log) {
        let mark = [REPAIRED_EARLY, self.name].concat();
        for construct in program.host_constructs().into_iter().filter(|one| one.op().is_marked(&mark)) {
            log.did(construct, None, action);
        }
    }

    fn expect_sites<'m>(&self, rewriter: &Rewriter<'m>, is_site: fn(&Program<'m>, Op<'m>) -> bool, log: &mut Log) {
        let program = Program::new(rewriter.module());
        for site in program.module.descendants().into_iter().filter(|&op| is_site(&program, op)) {
            rewriter.mark(program.module, &[EXPECTS, self.name].concat());
            if let Some(construct) = std::iter::once(site).chain(site.ancestors()).find_map(Construct::cast) {
                log.did(construct, None, Action::FixedTranslation);
            }
        }
    }
}
