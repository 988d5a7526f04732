//! `omp-repair-privates`: delayed privatization changes no program's result.
//!
//! flang takes `private` and `firstprivate` on a target only with delayed privatization. With it, flang
//! also gives a privatizer to each scalar that a kernel names in no clause, and gets these wrong:
//!
//! - a variable of the host procedure or of a module is privatized though a clause maps it;
//! - a string is privatized, though it is no scalar to OpenMP, so the kernel's writes are lost;
//! - so is an array that has come through two `use` statements;
//! - an equivalenced variable gets a copy of a pointer's size;
//! - an absent optional is read, and its copy is then present.
//!
//! Most of the repairs change the kernel, so they need a plan for the device, or a module that has no
//! device. Without either, the pass says what it has left.
//!
//! The module does not show whether a string or an array is firstprivate by a clause, so the pass reads the
//! directive. Where the source is not at hand, its switch `implicit` says that no target has such a clause.

mod clauses;
mod equivalence;
mod optional;
mod planner;
mod shared;
mod strings;

use crate::{
    analysis::Facts,
    fortran::descriptor::Described,
    kernel_plan::Capture,
    model::list::MapList,
    program::Program,
    rewrite::{
        editor::Editor,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{ir::Rewriter, omp::Target};
use planner::{Planner, Repair};

pub static PASS: Definition = Definition {
    name: "omp-repair-privates",
    summary: "Fix what delayed privatization does to mapped, equivalenced and optional variables",
    stage: Stage::Repair,
    switch: Some("implicit"),
    body: Body::Rewrite(|rewriter, log| drive(RepairPrivates::default(), rewriter, log)),
};

/// The attribute on a target whose kernel this pass has changed.
const REPAIRED: &str = "offload_opt.repaired";

/// Each repair is planned on the target as the last has left it, so a round makes one to each.
#[derive(Default)]
struct RepairPrivates<'m> {
    has_begun: bool,
    pending: Vec<Pending<'m>>,
}

struct Pending<'m> {
    target: Target<'m>,
    /// The next is the last.
    tasks: Vec<Task<'m>>,
}

/// A fault to look for.
enum Task<'m> {
    Resize(equivalence::Private<'m>),
    Share(usize),
    Separate(usize),
    MapString(usize),
    PassPresence(Capture),
    GuardAbsent(Capture),
    /// The parameters are counted last, as other repairs remove some.
    Parameters,
}

impl<'m> Pass<'m> for RepairPrivates<'m> {
    type Plan = (Target<'m>, Repair<'m>);
    const REPEATS: bool = true;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let lists = if self.has_begun {
            self.pending.retain(|pending| !pending.tasks.is_empty());
            let read = |pending: &Pending<'m>| MapList::read(facts, pending.target.construct());
            self.pending.iter().map(|pending| read(pending).expect("our edits keep the maps well formed")).collect()
        } else {
            let lists = log.repairable_targets(facts, |target| !target.op().is_marked(REPAIRED));
            self.pending = lists.iter().map(|list| Pending::new(list.target())).collect();
            self.has_begun = true;
            lists
        };
        let mut plans = Vec::new();
        for (pending, list) in self.pending.iter_mut().zip(&lists) {
            let repair = pending.next_repair(&mut Planner { program: facts, list, log });
            plans.extend(repair.map(|repair| (pending.target, repair)));
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (target, repair): Self::Plan) {
        match repair {
            Repair::Kernel(edit) => {
                edit.apply(program, rewriter);
                rewriter.mark(target.op(), REPAIRED);
            }
            Repair::GuardAbsent(copied) => optional::guard(rewriter, &copied),
            Repair::SetFlags(variable, flags) => {
                let mut editor = Editor::new(rewriter, target.construct());
                editor.own(&variable).parent.info.set_flags(rewriter, flags);
                editor.finish();
            }
        }
    }
}

impl<'m> Pending<'m> {
    /// The privates go from the last, as a repair may remove the one that it is about.
    fn new(target: Target<'m>) -> Self {
        let mut tasks = vec![Task::Parameters];
        for position in 0..target.privates().len() {
            tasks.push(Task::Share(position));
            // Shared or not, an empty string arrives with no address.
            tasks.extend(has_length(target, position).then_some(Task::PassPresence(Capture::Private(position))));
        }
        tasks.extend(equivalence::privates(target).into_iter().rev().map(Task::Resize));
        Self { target, tasks }
    }

    fn next_repair(&mut self, planner: &mut Planner<'_, '_, 'm>) -> Option<Repair<'m>> {
        while let Some(task) = self.tasks.pop() {
            let repair = self.run(planner, task);
            if repair.is_some() {
                return repair;
            }
        }
        None
    }

    fn run(&mut self, planner: &mut Planner<'_, '_, 'm>, task: Task<'m>) -> Option<Repair<'m>> {
        match task {
            Task::Resize(private) => equivalence::resize(planner, private),
            Task::Share(position) => {
                let repair = shared::repair(planner, position);
                if repair.is_none() && !has_length(planner.list.target(), position) {
                    self.tasks.extend([Task::PassPresence(Capture::Private(position)), Task::Separate(position)]);
                }
                repair
            }
            Task::Separate(position) => equivalence::separate(planner, position),
            Task::MapString(parameter) => strings::map(planner, parameter),
            Task::PassPresence(capture) => {
                let optional = optional::find(planner, capture)?;
                let mut repair = None;
                if optional.is_asked_about(planner) {
                    // To guard the read and not tell the kernel would make an absent dummy present.
                    repair = Some(optional.pass_presence(planner)?);
                }
                self.tasks.push(Task::GuardAbsent(capture));
                repair
            }
            Task::GuardAbsent(capture) => optional::find(planner, capture)?.guard_absent(planner),
            Task::Parameters => {
                for parameter in (0..planner.list.variables.len()).rev() {
                    self.tasks.extend([Task::PassPresence(Capture::Parameter(parameter)), Task::MapString(parameter)]);
                }
                None
            }
        }
    }
}

/// Whether the private is a string of run-time length.
fn has_length(target: Target, position: usize) -> bool {
    target.privates()[position].original.ty().is_address_and_length()
}
