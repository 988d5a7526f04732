//! Finds where a device's kernels need a part of Fortran's runtime that we lack for a GPU.

use crate::{
    analysis::{Facts, effects::Callee, solver::Solver},
    diagnostic::{Diagnostic, Severity},
    fortran::{gpu_library, names::variable_of_privatizer},
    model::list::MapList,
    program::Program,
};
use dialects::{ir::Op, omp};
use indexmap::IndexMap;

/// The CPU device has the runtime, so there a finding is only a remark.
pub fn check_runtime_calls<'m>(facts: &Facts<'m>, _: &[MapList<'m>]) -> Vec<Diagnostic> {
    let severity = if omp::is_gpu_module(facts.module) { Severity::Warning } else { Severity::Remark };
    let mut findings = IndexMap::new();
    let mut code = Solver::starting_at(facts.kernels().into_iter().map(|(target, _)| target.op()));
    while let Some((owner, ())) = code.next() {
        for op in std::iter::once(owner).chain(owner.descendants()) {
            if let Some(Callee::Defined(function)) = facts.callee(op) {
                code.reach([function.op()]);
            }
            let at = op.location().position();
            for Need { function, variable } in needs(facts, op) {
                let purpose = variable.map(|name| format!(" for its private copy of '{name}'")).unwrap_or_default();
                let text = format!("the kernel needs Fortran's runtime here{purpose}: it calls {function}");
                let finding = Diagnostic::new(severity, at.clone(), text).help(gpu_library::advice(function));
                findings
                    .entry((at.as_ref().map(|at| (at.file.clone(), at.line)), function, variable))
                    .or_insert(finding);
            }
        }
    }
    findings.into_values().collect()
}

struct Need<'m> {
    function: &'m str,
    /// The variable whose privatizer calls it.
    variable: Option<&'m str>,
}

fn needs<'m>(program: &Program<'m>, op: Op<'m>) -> Vec<Need<'m>> {
    let mut found = Vec::from_iter(gpu_library::lacked_by(op).map(|function| Need { function, variable: None }));
    for (_, _, symbol) in omp::private_arguments(op) {
        let variable = Some(variable_of_privatizer(symbol).unwrap_or(symbol));
        let inside = program.privatizer(symbol).into_iter().flat_map(|privatizer| privatizer.op().descendants());
        found.extend(inside.filter_map(gpu_library::lacked_by).map(|function| Need { function, variable }));
    }
    found
}
