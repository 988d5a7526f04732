//! Joins what the constructs move with what the passes have said of them.

use super::{
    amount::Amount,
    rows::{ConstructReport, Traffic, VariableReport},
    table, traffic,
};
use crate::{
    analysis::presence::Presence,
    diagnostic::Diagnostic,
    fortran::names::without_symbol,
    journal::{ConstructKey, Journal, Remark},
    model::{
        list::{MapList, by_function},
        variable::UNNAMED,
    },
    program::Program,
    rewrite::codes::Action,
};
use dialects::{ir::Op, llvm::Function, omp::ConstructKind};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "commands", derive(clap::ValueEnum))]
pub enum ReportFormat {
    Text,
    Json,
}

#[derive(Default, Serialize)]
pub struct Report {
    constructs: Vec<ConstructReport>,
}

impl Report {
    /// Adds the constructs of a module on which the passes have run.
    pub fn add(&mut self, module: Op, journal: &mut Journal) -> Result<(), Box<Diagnostic>> {
        for module in module.modules() {
            let program = Program::new(module);
            let lists = program.host_constructs().into_iter().map(|construct| MapList::read(&program, construct));
            let lists = lists.collect::<Result<Vec<_>, _>>()?;
            let functions = by_function(&lists).into_iter();
            let presences: FxHashMap<_, _> =
                functions.map(|(function, lists)| (function, Presence::of(&program, function, &lists))).collect();
            for list in &lists {
                let presence = Function::around(list.construct.op()).and_then(|function| presences.get(&function));
                let variables = traffic::measure(&program, presence, list);
                let (site, construct) = (ConstructKey::of(list.construct), list.construct);
                let remarks = journal.take_remarks(&site);
                let report = with_remarks(site, construct.kind(), variables, remarks);
                self.constructs.push(ConstructReport { nowait: construct.is_nowait(), ..report });
            }
        }
        // Nothing is left of a data region that had to map nothing.
        for (site, remarks) in journal.take_other_remarks() {
            if remarks.iter().any(|remark| remark.code == Action::SkippedUnreached.code()) {
                self.constructs.push(with_remarks(site, ConstructKind::Data, Vec::new(), remarks));
            }
        }
        self.constructs.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
        Ok(())
    }

    pub fn render(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Text => self.constructs.iter().map(table::draw).collect(),
            ReportFormat::Json => serde_json::to_string(self).expect("the report is plain data") + "\n",
        }
    }
}

fn with_remarks(
    site: ConstructKey,
    kind: ConstructKind,
    mut variables: Vec<VariableReport>,
    remarks: IndexSet<Remark>,
) -> ConstructReport {
    let mut passes = Vec::new();
    for remark in remarks {
        if let Some(name) = remark.variable.as_ref().filter(|_| remark.code == Action::SkippedUnreached.code()) {
            variables.push(VariableReport::new(name, "not mapped", Traffic::default()));
        }
        match variables.iter_mut().find(|variable| Some(&variable.name) == remark.variable.as_ref()) {
            Some(variable) => add_remark(variable, remark),
            None if remark.variable.as_deref() == Some(UNNAMED) => {}
            None => passes.push(remark),
        }
    }
    for variable in &mut variables {
        variable.name = without_symbol(&variable.name).to_owned();
    }
    ConstructReport {
        file: site.position.as_ref().map(|at| at.file.display().to_string()).unwrap_or_default(),
        line: site.position.map_or(0, |at| at.line),
        function: site.function,
        directive: kind.directive(),
        nowait: false,
        traffic: Traffic::total(variables.iter().map(|variable| &variable.traffic)),
        variables,
        passes,
    }
}

fn add_remark(variable: &mut VariableReport, remark: Remark) {
    if remark.code == Action::Lent.code() {
        variable.traffic.from = Amount::default();
    }
    // How we keep a number alive until its kernel runs costs nothing, and leaves nothing to change.
    let is_idle = variable.passed.ends_with("by value")
        && [Action::OriginalOnHeap, Action::ValueOnHeap].iter().any(|action| action.code() == remark.code);
    if !is_idle {
        variable.passes.push(remark);
    }
}
