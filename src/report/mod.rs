//! `--offload-report`: what each construct moves, and what each pass did about it.

mod table;
mod traffic;

use crate::{
    analysis::{Program, entries::MapList},
    diagnostic::Diagnostic,
    kernel_plan::KernelPlan,
};
use dialects::{
    ir::{Op, Position},
    llvm::Function,
    omp::Construct,
};
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
}

/// What a pass did to a construct, or why it did not.
#[derive(Clone, PartialEq, Serialize)]
pub struct Remark {
    pub pass: &'static str,
    #[serde(skip)]
    pub variable: Option<String>,
    pub applied: bool,
    pub text: String,
}

/// All that the passes of one run have said.
#[derive(Default)]
pub struct Record {
    pub diagnostics: Vec<Diagnostic>,
    /// The plan that the host's passes write, or that a device follows.
    pub plan: Option<KernelPlan>,
    pub has_edited: bool,
    /// Whether a repair waits to be told that no target has a `private` or `firstprivate` clause.
    pub asks_about_clauses: bool,
    /// By function and position, which outlast the operations. None when no report is wanted.
    remarks: Option<FxHashMap<Key, Vec<Remark>>>,
}

type Key = (String, Option<Position>);

fn key(construct: Construct) -> Key {
    let function = Function::around(construct.op()).map_or("", Function::name);
    (function.to_owned(), construct.op().location().position())
}

impl Record {
    pub fn new(keeps_remarks: bool, plan: Option<KernelPlan>) -> Self {
        Self { plan, remarks: keeps_remarks.then(FxHashMap::default), ..Self::default() }
    }

    pub fn remark(&mut self, construct: Construct, remark: impl FnOnce() -> Remark) {
        if let Some(remarks) = &mut self.remarks {
            let (known, remark) = (remarks.entry(key(construct)).or_default(), remark());
            if !known.contains(&remark) {
                known.push(remark);
            }
        }
    }
}

#[derive(Default, Serialize)]
pub struct Report {
    constructs: Vec<ConstructReport>,
}

#[derive(Serialize)]
struct ConstructReport {
    file: String,
    line: u32,
    function: String,
    directive: &'static str,
    nowait: bool,
    /// None, here and below, for a size that is known only at run time.
    bytes_to: Option<u64>,
    bytes_from: Option<u64>,
    variables: Vec<VariableReport>,
    passes: Vec<Remark>,
}

#[derive(Serialize)]
struct VariableReport {
    name: String,
    passed: String,
    bytes_to: Option<u64>,
    bytes_from: Option<u64>,
    passes: Vec<Remark>,
}

impl Report {
    /// Adds the constructs of a module on which the passes have run.
    pub fn add(&mut self, module: Op, record: &mut Record) -> Result<(), Box<Diagnostic>> {
        for module in module.modules() {
            let program = Program::new(module);
            let lists = program.host_constructs().into_iter().map(|construct| MapList::read(&program, construct));
            let lists = lists.collect::<Result<Vec<_>, _>>()?;
            for (list, mut variables) in lists.iter().zip(traffic::measure(&program, &lists)) {
                let key = key(list.construct);
                let mut passes = Vec::new();
                for remark in record.remarks.as_mut().and_then(|remarks| remarks.remove(&key)).unwrap_or_default() {
                    let about = variables.iter_mut().find(|variable| Some(&variable.name) == remark.variable.as_ref());
                    about.map_or(&mut passes, |variable| &mut variable.passes).push(remark);
                }
                let (function, position) = key;
                self.constructs.push(ConstructReport {
                    file: position.as_ref().map(|at| at.file.display().to_string()).unwrap_or_default(),
                    line: position.map_or(0, |at| at.line),
                    function,
                    directive: list.construct.kind().directive(),
                    nowait: list.construct.is_nowait(),
                    bytes_to: total(variables.iter().map(|variable| variable.bytes_to)),
                    bytes_from: total(variables.iter().map(|variable| variable.bytes_from)),
                    variables,
                    passes,
                });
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

fn total(mut sizes: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    sizes.try_fold(0_u64, |total, size| total.checked_add(size?))
}
