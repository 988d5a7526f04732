//! `omp-warn-of-faults`: names the lines of device code that flang compiles wrongly, and that no pass fixes.
//!
//! A repair warns by itself of what it has to leave. The repair of this fault needs the module straight after
//! lowering, so one that comes from flang's dump has not had it.

use crate::{
    analysis::Facts,
    diagnostic::Diagnostic,
    fortran::early::is_seen_early,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Stage},
    },
};
use dialects::{ir::Op, omp};

pub static PASS: Definition = Definition {
    name: "omp-warn-of-faults",
    summary: "Warn of device code that flang compiles wrongly, and that no repair fixes",
    stage: Stage::Repair,
    switch: None,
    body: Body::Lint(warn),
};

fn warn(facts: &Facts, log: &mut Log) {
    if !omp::has_offload_targets(facts.module) || omp::is_device_module(facts.module) || is_seen_early(facts.module) {
        return;
    }
    let device_code = facts.device_code().into_iter().flat_map(Op::descendants);
    for single in device_code.filter(|op| !op.copyprivates().is_empty()) {
        let text = "flang leaves a `single` with `copyprivate` out of a device's code";
        let help = "let the `single` write to a shared variable, and read that after it";
        log.say(Diagnostic::warning(single.location(), text).help(help));
    }
}
