//! The passes. One table gives their names, help text and default order.
//!
//! Each pass reads the IR into a plan, or a reason to decline, and then applies the plan, which
//! cannot fail. Passes do not import one another.

mod change;
mod editor;
mod maps;
mod overlap;
mod pairing;
mod privatize;
mod repair;
mod runtime;
mod strings;

use crate::{
    analysis::{Program, entries::MapList},
    diagnostic::Diagnostic,
    kernel_plan::{Assumption, Change, Step},
    lifetime,
    report::{Record, Remark},
};
use dialects::{
    ir::Rewriter,
    omp::{self, Construct, Target},
};

/// The attribute on a deferred construct whose data a pass has made sure to outlive it.
const PREPARED: &str = "offload_opt.prepared";

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// A switch that the pass takes, as in `name{switch}`.
    pub option: Option<&'static str>,
    run: for<'m> fn(&mut Program<'m>, &Rewriter<'m>, &mut Log),
}

pub static PASSES: [Pass; 10] = [
    Pass {
        name: "omp-repair-privates",
        summary: "Mend what delayed privatization does to mapped, equivalenced and optional variables",
        option: Some("implicit"),
        run: repair::privates::run,
    },
    Pass {
        name: "omp-repair-alias-tags",
        summary: "Make data directives on assumed-shape dummies map the right address when optimising",
        option: None,
        run: repair::alias_tags::run,
    },
    Pass {
        name: "omp-merge-duplicate-maps",
        summary: "Make map entries for the same storage behave the same in any order",
        option: None,
        run: maps::merge::run,
    },
    Pass {
        name: "omp-narrow-struct-maps",
        summary: "Map only the listed components of a structure that is not itself listed",
        option: None,
        run: maps::narrow::run,
    },
    Pass {
        name: "omp-skip-unused-maps",
        summary: "Neither allocate nor copy data that the kernel never uses",
        option: None,
        run: maps::unused::run,
    },
    Pass {
        name: "omp-trim-private-maps",
        summary: "Never copy firstprivate data back, and never copy private data at all",
        option: None,
        run: maps::trim::run,
    },
    Pass {
        name: "omp-lower-data-depend",
        summary: "Turn depend on target enter data, exit data and update into tasks",
        option: None,
        run: maps::depend::run,
    },
    Pass {
        name: "omp-offload-privatization-prepare",
        summary: "Copy to the heap what a deferred target would read from its launcher's frame",
        option: None,
        run: privatize::run,
    },
    Pass {
        name: "omp-overlap-transfers",
        summary: "Run transfers to and from the device beside independent host work",
        option: Some("print-groups"),
        run: overlap::run,
    },
    Pass {
        name: "omp-check-lifetimes",
        summary: "Warn of storage that can die while it is mapped or deferred work needs it",
        option: Some("error"),
        run: check_lifetimes,
    },
];

/// The first passes of `--offload-pipeline`, which mend flang's output before the others read it.
pub static REPAIRS: &[Pass] = PASSES.split_at(2).0;
/// The other passes of `--offload-pipeline`, in their order.
pub static DEFAULT: &[Pass] = PASSES.split_at(8).0.split_at(2).1;
pub static OVERLAP: &Pass = &PASSES[8];
pub static CHECK: &Pass = &PASSES[9];

/// The driver runs one of these first, when it writes a kernel plan or has read one.
pub static OPEN_PLAN: Pass = Pass { name: "omp-open-kernel-plan", summary: "", option: None, run: pairing::open };
pub static FOLLOW_PLAN: Pass = Pass { name: "omp-follow-kernel-plan", summary: "", option: None, run: pairing::follow };

impl Pass {
    pub fn named(name: &str) -> Option<&'static Self> {
        PASSES.iter().find(|pass| pass.name == name)
    }

    /// Returns whether the pass succeeded.
    pub fn run(&self, rewriter: &Rewriter, option: bool, record: &mut Record) -> bool {
        let known = record.diagnostics.len();
        (self.run)(&mut Program::new(rewriter.module()), rewriter, &mut Log { pass: self.name, option, record });
        record.has_edited |= rewriter.has_edited();
        !record.diagnostics[known..].iter().any(Diagnostic::is_error)
    }
}

/// Where a running pass says what it finds and does.
struct Log<'r> {
    pass: &'static str,
    /// Whether the pass's switch is on.
    option: bool,
    record: &'r mut Record,
}

impl Log<'_> {
    fn say(&mut self, diagnostic: Diagnostic) {
        self.record.diagnostics.push(diagnostic);
    }

    fn did(&mut self, construct: Construct, variable: Option<&str>, what: &str) {
        self.remark(construct, variable, true, what);
    }

    fn declined(&mut self, construct: Construct, variable: Option<&str>, why: &str) {
        self.remark(construct, variable, false, why);
    }

    fn remark(&mut self, construct: Construct, variable: Option<&str>, applied: bool, text: &str) {
        let remark =
            || Remark { pass: self.pass, variable: variable.map(str::to_owned), applied, text: text.to_owned() };
        self.record.remark(construct, remark);
    }

    /// Whether a kernel can change: each device will follow the plan, or there is no device.
    fn can_change_kernels(&self, program: &Program) -> bool {
        self.has_plan(program) || !omp::has_offload_targets(program.module)
    }

    /// Has each device check what a rewrite rests on.
    fn assume<'m>(&mut self, program: &Program<'m>, construct: Construct<'m>, assumption: Assumption) {
        self.plan(program, construct.as_target().expect("only a kernel is assumed about"), Step::Assume(assumption));
    }

    fn changed<'m>(&mut self, program: &Program<'m>, target: Target<'m>, change: Change) {
        self.plan(program, target, Step::Change(change));
    }

    fn plan<'m>(&mut self, program: &Program<'m>, target: Target<'m>, step: Step) {
        if !self.has_plan(program) {
            return;
        }
        let kernels = &mut self.record.plan.as_mut().expect("there is a plan").kernels;
        if kernels.len() == program.kernel_count() {
            return kernels[program.kernel_number(target)].steps.push(step);
        }
        let error = Diagnostic::error(target.op().location(), "an earlier pass has copied or removed a target");
        self.say(error.help("a kernel plan needs the targets that flang emitted; run upstream's passes after ours"));
    }

    /// The plan covers the top module alone.
    fn has_plan(&self, program: &Program) -> bool {
        self.record.plan.is_some() && program.module.parent().is_none()
    }

    /// The map lists of the host's constructs. If one is malformed, the error is logged and there
    /// are none, so that a failing pass edits nothing.
    fn map_lists<'m>(&mut self, program: &Program<'m>, wanted: impl Fn(Construct<'m>) -> bool) -> Vec<MapList<'m>> {
        let constructs = program.host_constructs().into_iter().filter(|&construct| wanted(construct));
        let lists: Vec<_> = constructs.map(|construct| MapList::read(program, construct)).collect();
        let errors: Vec<_> = lists.iter().filter_map(|list| list.as_ref().err()).collect();
        if errors.is_empty() {
            return lists.into_iter().flatten().collect();
        }
        errors.into_iter().for_each(|error| self.say(Diagnostic::clone(error)));
        Vec::new()
    }

    /// [`map_lists`](Self::map_lists), without those whose members are tangled.
    fn regular_map_lists<'m>(
        &mut self,
        program: &Program<'m>,
        wanted: impl Fn(Construct<'m>) -> bool,
    ) -> Vec<MapList<'m>> {
        let (regular, others) =
            self.map_lists(program, wanted).into_iter().partition::<Vec<_>, _>(|list| list.is_regular);
        for list in others {
            self.declined(list.construct, None, "a member is nested, shared between entries or not listed");
        }
        regular
    }
}

fn check_lifetimes<'m>(program: &mut Program<'m>, _: &Rewriter<'m>, log: &mut Log) {
    let lists = log.map_lists(program, |_| true);
    for mut finding in lifetime::check(program, &lists) {
        if log.option {
            finding.main.severity = crate::diagnostic::Severity::Error;
        }
        log.say(finding);
    }
}
