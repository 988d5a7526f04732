//! Joins what the constructs move with what the passes have said of them.

use super::{
    rows::{ConstructReport, VariableReport, total},
    table, traffic,
};
use crate::{
    analysis::{
        Program,
        entries::{MapList, by_function},
        presence::Presence,
    },
    diagnostic::Diagnostic,
    record::{Record, Site},
};
use dialects::{ir::Op, llvm::Function, omp::Construct};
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
    pub fn add(&mut self, module: Op, record: &mut Record) -> Result<(), Box<Diagnostic>> {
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
                self.constructs.push(with_remarks(list.construct, variables, record));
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

fn with_remarks(construct: Construct, mut variables: Vec<VariableReport>, record: &mut Record) -> ConstructReport {
    let (site, mut passes) = (Site::of(construct), Vec::new());
    for remark in record.take_remarks(&site) {
        match variables.iter_mut().find(|variable| Some(&variable.name) == remark.variable.as_ref()) {
            Some(variable) => variable.passes.push(remark),
            None => passes.push(remark),
        }
    }
    ConstructReport {
        file: site.position.as_ref().map(|at| at.file.display().to_string()).unwrap_or_default(),
        line: site.position.map_or(0, |at| at.line),
        function: site.function,
        directive: construct.kind().directive(),
        nowait: construct.is_nowait(),
        bytes_to: total(variables.iter().map(|variable| variable.bytes_to)),
        bytes_from: total(variables.iter().map(|variable| variable.bytes_from)),
        variables,
        passes,
    }
}
