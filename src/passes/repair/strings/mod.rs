//! `omp-repair-strings`: a map holds every character of its strings.
//!
//! ```text
//! omp.map.info var_ptr(%descriptor, i8) var_ptr_ptr(%data) bounds(%elements)
//!
//! %characters = 0 .. the descriptor's element length - 1
//! omp.map.info var_ptr(%descriptor, i8) var_ptr_ptr(%data) bounds(%characters, %elements)
//! ```
//!
//! flang types the map as one character. Unless the length is a constant, it then maps each string of an
//! array or a descriptor as that one character. A constant length gets bounds, but as the slowest
//! dimension, so a section starts at the wrong string. In memory the characters vary fastest, so they
//! become the first dimension, and LLVM's size and offset are then right.
//!
//! Integers look the same here. Their descriptor gives them the length 1, which changes nothing.
//!
//! A short firstprivate string that is captured by copy gets its privatizer's type instead.

mod length;

use crate::{
    analysis::Facts,
    fortran::characters::widths_in,
    model::{strided::MEASURED, variable::Variable},
    program::Program,
    rewrite::{
        codes::Action,
        editor::Editor,
        log::Log,
        marks::PREPARED,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Rewriter, Type},
    omp::{Construct, MapInfo},
};
use length::Measure;
use std::cell::LazyCell;

pub static PASS: Definition = Definition {
    name: "omp-repair-strings",
    summary: "Map every character of a string, whatever its kind and length",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Strings, rewriter, log)),
};

struct Strings;

struct Plan<'m> {
    construct: Construct<'m>,
    variable: Variable<'m>,
    repair: Repair<'m>,
}

enum Repair<'m> {
    Widen(Type<'m>),
    /// Each with its position among the variable's entries.
    Measure(Vec<(usize, Measure<'m>)>),
}

impl<'m> Pass<'m> for Strings {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let widths = LazyCell::new(|| widths_in(facts.module));
        let is_character = |width| width == 8 || widths.contains(&width);
        let mut plans = Vec::new();
        for list in log.map_lists(facts, may_map_string).into_iter().filter(|list| list.is_regular) {
            for variable in list.variables {
                let widened = || widened_type(facts, &variable).map(Repair::Widen);
                if let Some(repair) = measures(facts, list.construct, &variable, &is_character).or_else(widened) {
                    log.did(list.construct, Some(variable.name(facts)), Action::WholeStrings);
                    plans.push(Plan { construct: list.construct, variable, repair });
                }
            }
        }
        plans
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        let mut editor = Editor::new(rewriter, plan.construct);
        match plan.repair {
            Repair::Widen(ty) => editor.own(&plan.variable).parent.info.set_scalar_type(rewriter, ty),
            Repair::Measure(measures) => {
                let variable = editor.renew(&plan.variable);
                for (position, measure) in measures {
                    let info = variable.entries().nth(position).expect("the copy has the same entries").info;
                    info.set_bounds(rewriter, &measure.bounds(rewriter.before(info.op())));
                    rewriter.mark(info.op(), MEASURED);
                }
            }
        }
        editor.finish();
    }
}

/// A quick test, which spares most constructs a reading of their maps.
fn may_map_string(construct: Construct) -> bool {
    let mut maps = construct.map_operands().into_iter().filter_map(MapInfo::defining);
    !construct.op().is_marked(PREPARED) && maps.any(|info| length::character_width(info).is_some())
}

fn measures<'m>(
    facts: &Facts<'m>,
    construct: Construct<'m>,
    variable: &Variable<'m>,
    is_character: &dyn Fn(u32) -> bool,
) -> Option<Repair<'m>> {
    let mut measures = Vec::new();
    for (position, entry) in variable.entries().enumerate() {
        if !entry.info.is_by_copy() && !entry.info.op().is_marked(MEASURED) {
            measures.extend(Measure::of(facts, construct, entry.info, is_character).map(|one| (position, one)));
        }
    }
    (!measures.is_empty()).then_some(Repair::Measure(measures))
}

fn widened_type<'m>(program: &Program<'m>, variable: &Variable<'m>) -> Option<Type<'m>> {
    let (parent, layout) = (variable.parent.info, &program.layout);
    let privatizer = variable.privatizers.first().filter(|privatizer| privatizer.copy().is_some())?;
    let size = layout.size(privatizer.ty())?;
    let is_cut = parent.is_by_copy() && layout.size(parent.var_type())? < size && size <= layout.pointer_size();
    is_cut.then(|| privatizer.ty())
}
