//! `omp-repair-sections`: `target update` moves exactly the elements of a section.
//!
//! ```text
//! omp.target_update map_entries(a(i, 1:n))
//!
//! llvm.call @update_one(%has_gaps, device, from, &a(i, 1), [n runs, a column apart])
//! omp.target_update map_entries(%has_gaps ? nothing at &a(i, 1) : n elements from &a(i, 1))
//! ```
//!
//! LLVM moves one block of as many elements as the section has, and ignores the strides. It also finds
//! the start from the extents, and flang gives a dimension with a scalar subscript the extent 1.
//!
//! Whether there are gaps is known only at run time, so the directive stays, and still moves a section
//! that has none. Otherwise its entry is empty, and the runtime's strided transfer moves each run. An
//! update changes no reference count, and its items move in no given order, so the two may be apart.
//!
//! The call has the directive's `device`, `if` and `present`. With `depend` it is a task with the same
//! dependences, so whatever waits for the directive waits for it too. With `nowait` alone it runs at
//! once, as a deferred task may. The shape is read where the directive stands, like its bounds.
//!
//! The strided transfer takes no mapper, so structures that need one get an update of their own for each run.

mod runs;
mod transfer;

use crate::{
    analysis::Facts,
    diagnostic::Diagnostic,
    fortran::characters::fixed_length,
    model::{entry::Entry, list::MapList, strided::Strided, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        editor::Editor,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    llvm::constant_integer,
    omp::{self, Bounds, Construct, ConstructKind, MapFlags, MapInfo, Mapper},
};
use runs::Runs;

pub static PASS: Definition = Definition {
    name: "omp-repair-sections",
    summary: "Make target update move exactly the elements of a section that is not contiguous",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Sections, rewriter, log)),
};

/// The attribute on a map that is empty when its section has gaps.
const SPLIT: &str = "offload_opt.split_into_runs";

struct Sections;

struct Plan<'m> {
    construct: Construct<'m>,
    variable: Variable<'m>,
    /// Each with its position among the variable's entries.
    sections: Vec<(usize, Strided<'m>)>,
}

impl<'m> Pass<'m> for Sections {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let has_device = omp::has_offload_targets(facts.module);
        let mut plans = Vec::new();
        for list in log.map_lists(facts, |construct| has_device && construct.kind() == ConstructKind::Update) {
            plans.extend(list.variables.iter().filter_map(|variable| plan(facts, &list, variable, log)));
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        let (builder, mut bounds) = (rewriter.before(plan.construct.op()), Vec::new());
        for (position, section) in &plan.sections {
            let entry = plan.variable.entries().nth(*position).expect("the plan has found it");
            let runs = Runs::of(builder, section);
            match entry.info.mapper_name() {
                Some(mapper) => {
                    transfer::call_mapper(program, rewriter, plan.construct, entry, mapper, section.unit, &runs)
                }
                None => transfer::call(program, rewriter, plan.construct, entry.flags, &runs),
            }
            bounds.push((*position, runs.bounds_of_block(builder, section, entry.info)));
        }
        let mut editor = Editor::new(rewriter, plan.construct);
        let variable = editor.renew(&plan.variable);
        for (position, bounds) in bounds {
            let info = variable.entries().nth(position).expect("the copy has the same entries").info;
            info.set_bounds(rewriter, &bounds);
            rewriter.mark(info.op(), SPLIT);
        }
        editor.finish();
    }
}

fn plan<'m>(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>, log: &mut Log) -> Option<Plan<'m>> {
    let (construct, mut sections) = (list.construct, Vec::new());
    for (position, entry) in variable.entries().enumerate().filter(|(_, entry)| moves_array(entry)) {
        let section = Strided::of(program, entry.info);
        let is_block = is_block_of_dense_array(entry.info);
        if is_block && section.as_ref().is_none_or(|section| section.is_of_dense_array) {
            continue;
        }
        let name = variable.spelling(position).unwrap_or(variable.name(program));
        let reason = match section {
            None => Reason::UnknownStrides,
            Some(_) if !list.is_regular => Reason::TangledMembers,
            Some(_) if !MapFlags::ORDINARY.contains(entry.flags) || !has_no_mapper_but_ours(program, entry) => {
                Reason::SpecialModifier
            }
            Some(section) => {
                log.did(construct, Some(name), Action::MovedInRuns);
                sections.push((position, section));
                continue;
            }
        };
        if !is_block {
            log.declined(construct, Some(name), reason);
            let text = format!("this update may move other elements than those of '{name}': {}", reason.text());
            let help = "flang moves a section as one block; update whole columns, or the whole array";
            log.say(Diagnostic::warning(construct.op().location(), text).help(help));
        }
    }
    (!sections.is_empty()).then(|| Plan { construct, variable: variable.clone(), sections })
}

/// Only ours has a function by now.
fn has_no_mapper_but_ours(program: &Program, entry: &Entry) -> bool {
    entry.info.mapper_name().is_none_or(|name| program.function(&Mapper::function_name(name)).is_some())
}

fn moves_array(entry: &Entry) -> bool {
    entry.flags.intersects(MapFlags::TOFROM) && entry.is_array() && !entry.info.op().is_marked(SPLIT)
}

/// Whether LLVM is sure to find the right elements, if the array itself has no gaps.
fn is_block_of_dense_array(info: MapInfo) -> bool {
    let bounds = info.bounds();
    let is_whole = |bounds: &&Bounds| bounds.is_whole() && !is_single(bounds) || is_of_characters(bounds);
    let whole = bounds.iter().take_while(is_whole).count();
    let rest: Vec<_> = bounds[whole..].iter().filter(|bounds| !is_of_characters(bounds)).collect();
    let has_no_gaps = rest.iter().skip(1).all(|bounds| is_single(bounds));
    // Where the type does not give the shape, a scalar subscript hides the extent from later dimensions.
    let hides_extent = rest.iter().rev().skip(1).any(|bounds| is_single(bounds));
    has_no_gaps && (info.var_type().as_array().is_some() || !hides_extent)
}

fn is_single(bounds: &Bounds) -> bool {
    let lower = bounds.lower().and_then(constant_integer);
    bounds.lower() == bounds.upper() || (lower.is_some() && lower == bounds.upper().and_then(constant_integer))
}

fn is_of_characters(bounds: &Bounds) -> bool {
    fixed_length(*bounds).is_some()
}
