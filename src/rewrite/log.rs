//! Where a planning pass says what it finds and does.

use super::{
    codes::{Action, Reason},
    marks::{BY_VALUE, PREPARED},
};
use crate::{
    diagnostic::Diagnostic,
    journal::{Journal, Remark},
    kernel_plan::{Assumption, Change, Step},
    model::list::MapList,
    program::Program,
};
use dialects::{
    ir::Op,
    omp::{self, Construct, Target},
};

pub struct Log<'r> {
    pass: &'static str,
    /// Whether the pass's switch is on.
    pub switch: bool,
    pub journal: &'r mut Journal,
    has_failed: bool,
}

impl<'r> Log<'r> {
    pub fn new(pass: &'static str, switch: bool, journal: &'r mut Journal) -> Self {
        Self { pass, switch, journal, has_failed: false }
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// An error fails the pass.
    pub fn say(&mut self, diagnostic: Diagnostic) {
        self.has_failed |= diagnostic.is_error();
        self.journal.diagnostics.push(diagnostic);
    }

    pub fn did(&mut self, construct: Construct, variable: Option<&str>, action: Action) {
        self.remark(construct, variable, true, action.code(), action.text());
    }

    /// [`did`](Self::did), for the construct with maps that is around `op`. The report has no other.
    pub fn did_inside(&mut self, op: Op, variable: Option<&str>, action: Action) {
        if let Some(construct) = op.ancestors().find_map(Construct::cast) {
            self.did(construct, variable, action);
        }
    }

    pub fn declined(&mut self, construct: Construct, variable: Option<&str>, reason: Reason) {
        self.remark(construct, variable, false, reason.code(), reason.text());
    }

    /// The text goes on to name the line of `cause`.
    pub fn declined_for(&mut self, construct: Construct, reason: Reason, cause: Op) {
        let line = cause.location().position().map_or(0, |at| at.line);
        self.remark(construct, None, false, reason.code(), &format!("{}, at line {line}", reason.text()));
    }

    fn remark(&mut self, construct: Construct, variable: Option<&str>, applied: bool, code: &'static str, text: &str) {
        let pass = self.pass;
        let remark = || Remark { pass, variable: variable.map(str::to_owned), applied, code, text: text.to_owned() };
        self.journal.remark(construct, remark);
    }

    /// Whether a kernel can change: each device will follow the plan, or there is no device.
    pub fn can_change_kernels(&self, program: &Program) -> bool {
        self.has_plan(program) || !omp::has_offload_targets(program.module)
    }

    /// Has each device check what a rewrite rests on.
    pub fn assume<'m>(&mut self, program: &Program<'m>, target: Target<'m>, assumption: Assumption) {
        self.add_step(program, target, Step::Assume(assumption));
    }

    /// Has each device make a change that the pass is about to make.
    pub fn changed<'m>(&mut self, program: &Program<'m>, target: Target<'m>, change: Change) {
        self.add_step(program, target, Step::Change(change));
    }

    fn add_step<'m>(&mut self, program: &Program<'m>, target: Target<'m>, step: Step) {
        if !self.has_plan(program) {
            return;
        }
        let kernels = &mut self.journal.plan.as_mut().expect("there is a plan").kernels;
        if kernels.len() == program.kernel_count() {
            return kernels[program.kernel_number(target)].steps.push(step);
        }
        let error = Diagnostic::error(target.op().location(), "an earlier pass has copied or removed a target");
        self.say(error.help("a kernel plan needs the targets that flang emitted; run upstream's passes after ours"));
    }

    /// The plan covers the top module alone.
    fn has_plan(&self, program: &Program) -> bool {
        self.journal.plan.is_some() && program.module.parent().is_none()
    }

    /// The map lists of the host's constructs. If one is malformed, the error is logged and there are none.
    pub fn all_map_lists<'m>(
        &mut self,
        program: &Program<'m>,
        wanted: impl Fn(Construct<'m>) -> bool,
    ) -> Vec<MapList<'m>> {
        let mut lists = Vec::new();
        for construct in program.host_constructs().into_iter().filter(|&construct| wanted(construct)) {
            match MapList::read(program, construct) {
                Ok(list) => lists.push(list),
                Err(error) => self.say(*error),
            }
        }
        if self.has_failed { Vec::new() } else { lists }
    }

    /// The same, without the targets whose maps must not change again.
    pub fn map_lists<'m>(&mut self, program: &Program<'m>, wanted: impl Fn(Construct<'m>) -> bool) -> Vec<MapList<'m>> {
        self.all_map_lists(program, |construct| wanted(construct) && !construct.op().is_marked(BY_VALUE))
    }

    /// [`map_lists`](Self::map_lists), without those whose members are tangled.
    pub fn regular_map_lists<'m>(
        &mut self,
        program: &Program<'m>,
        wanted: impl Fn(Construct<'m>) -> bool,
    ) -> Vec<MapList<'m>> {
        let mut regular = Vec::new();
        for list in self.map_lists(program, wanted) {
            if list.is_regular {
                regular.push(list);
            } else {
                self.declined(list.construct, None, Reason::TangledMembers);
            }
        }
        regular
    }

    /// The regular map lists of the targets that still have their own addresses. Once a variable has
    /// moved to the heap, nothing shows which other entries name it.
    pub fn unprepared_targets<'m>(&mut self, program: &Program<'m>) -> Vec<MapList<'m>> {
        let mut unprepared = Vec::new();
        for list in self.regular_map_lists(program, |construct| construct.as_target().is_some()) {
            if list.construct.op().is_marked(PREPARED) {
                self.declined(list.construct, None, Reason::AlreadyPrepared);
            } else {
                unprepared.push(list);
            }
        }
        unprepared
    }

    /// The same lists, for a repair: it has nothing to say of the others.
    pub fn repairable_targets<'m>(
        &mut self,
        program: &Program<'m>,
        wanted: impl Fn(Target<'m>) -> bool,
    ) -> Vec<MapList<'m>> {
        let is_wanted = |construct: Construct<'m>| {
            construct.as_target().is_some_and(&wanted) && !construct.op().is_marked(PREPARED)
        };
        let mut lists = self.map_lists(program, is_wanted);
        lists.retain(|list| list.is_regular);
        lists
    }
}
