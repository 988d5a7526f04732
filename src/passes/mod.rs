//! The passes. One table gives their names, help text and default order.
//!
//! Each pass reads the IR into a plan, or a reason to decline, and then applies the plan, which
//! cannot fail. Passes do not import one another.

mod editor;
mod maps;
mod overlap;
mod privatize;
mod runtime;
mod strings;

use crate::{
    analysis::{Program, entries::MapList},
    diagnostic::Diagnostic,
    lifetime,
    report::{Record, Remark},
};
use dialects::{ir::Rewriter, omp::Construct};

/// The attribute on a deferred construct whose data a pass has made sure to outlive it.
const PREPARED: &str = "offload_opt.prepared";

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// A switch that the pass takes, as in `name{switch}`.
    pub option: Option<&'static str>,
    run: for<'m> fn(&mut Program<'m>, &Rewriter<'m>, &mut Log),
}

pub static PASSES: [Pass; 8] = [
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

/// The passes of `--offload-pipeline`, in their order.
pub static DEFAULT: &[Pass] = PASSES.split_at(6).0;
pub static OVERLAP: &Pass = &PASSES[6];
pub static CHECK: &Pass = &PASSES[7];

impl Pass {
    pub fn named(name: &str) -> Option<&'static Self> {
        PASSES.iter().find(|pass| pass.name == name)
    }

    /// Returns whether the pass succeeded.
    pub fn run(&self, rewriter: &Rewriter, option: bool, record: &mut Record) -> bool {
        let known = record.diagnostics.len();
        (self.run)(&mut Program::new(rewriter.module()), rewriter, &mut Log { pass: self.name, option, record });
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
