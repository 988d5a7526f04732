//! The lints of [`check`], as passes.

use crate::{
    analysis::Facts,
    check::{self, print},
    diagnostic::{Diagnostic, Severity},
    model::list::MapList,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Stage},
    },
};

pub static CHECK_LIFETIMES: Definition = Definition {
    switch: Some("error"),
    ..lint(
        "omp-check-lifetimes",
        "Warn of storage that can die while it is mapped or deferred work needs it",
        |facts, log| run(check::check_lifetimes, facts, log),
    )
};

pub static CHECK_MAPS: Definition = Definition {
    switch: Some("error"),
    ..lint("omp-check-maps", "Warn of values that never reach the device, or never come back", |facts, log| {
        run(check::check_maps, facts, log)
    })
};

pub static CHECK_RUNTIME_CALLS: Definition =
    lint("omp-check-runtime-calls", "Name the calls of Fortran's runtime that a GPU cannot run", |facts, log| {
        run(check::check_runtime_calls, facts, log)
    });

pub static PRINT_FLOW: Definition =
    lint("omp-print-flow", "Print the dominator and post-dominator of each block", |facts, log| {
        run(print::flow, facts, log)
    });

pub static PRINT_ALIASES: Definition =
    lint("omp-print-aliases", "Print which maps of a construct are the same storage", |facts, log| {
        run(print::aliases, facts, log)
    });

pub static PRINT_EFFECTS: Definition =
    lint("omp-print-effects", "Print what each function does, and each call to mapped data", |facts, log| {
        run(print::effects, facts, log)
    });

pub static PRINT_KERNELS: Definition =
    lint("omp-print-kernels", "Print what each kernel needs of its maps", |facts, log| run(print::kernels, facts, log));

pub static PRINT_PRESENCE: Definition =
    lint("omp-print-presence", "Print what is on the device at each construct", |facts, log| {
        run(print::presence, facts, log)
    });

const fn lint(name: &'static str, summary: &'static str, body: for<'m> fn(&Facts<'m>, &mut Log)) -> Definition {
    Definition { name, summary, stage: Stage::OnRequest, switch: None, body: Body::Lint(body) }
}

/// A lint's switch makes errors of its findings.
fn run<'m>(find: fn(&Facts<'m>, &[MapList<'m>]) -> Vec<Diagnostic>, facts: &Facts<'m>, log: &mut Log) {
    let lists = log.all_map_lists(facts, |_| true);
    for mut finding in find(facts, &lists) {
        if log.switch {
            finding.main.severity = Severity::Error;
        }
        log.say(finding);
    }
}
