//! `omp-repair-strings`: a firstprivate string arrives whole.
//!
//! flang maps the original as if each string were one character long, and the kernel then reads past
//! what it was given. A short string that is captured by copy gets its privatizer's type. The data of a
//! descriptor gets bounds in bytes, which the launch takes from the descriptor.

use crate::{
    analysis::{Facts, Program, entries::Group},
    fortran::descriptor::{Described, Descriptor},
    passes::{
        codes::Action,
        editor::Editor,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Rewriter, Type},
    omp::{Construct, MapInfo, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-strings",
    summary: "Map the whole of a firstprivate string",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Strings, rewriter, log)),
};

/// The attribute on a map whose bounds have been repaired.
const MEASURED: &str = "offload_opt.whole_strings";

struct Strings;

struct Plan<'m> {
    construct: Construct<'m>,
    group: Group<'m>,
    repair: Repair<'m>,
}

enum Repair<'m> {
    Widen(Type<'m>),
    Measure,
}

impl<'m> Pass<'m> for Strings {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let mut plans = Vec::new();
        for list in log.repairable_targets(facts, |target| may_have_private_string(facts, target)) {
            for group in list.groups {
                if let Some(repair) = repair_of(facts, &group) {
                    log.did(list.construct, Some(group.name(facts)), Action::WholeStrings);
                    plans.push(Plan { construct: list.construct, group, repair });
                }
            }
        }
        plans
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        let mut editor = Editor::new(rewriter, plan.construct);
        let group = editor.own(&plan.group);
        let parent = group.parent.info;
        match plan.repair {
            Repair::Widen(ty) => parent.set_scalar_type(rewriter, ty),
            Repair::Measure => {
                let data = group.described().expect("the repair was planned for a descriptor").info;
                let builder = rewriter.before(data.op());
                let size = Descriptor { builder, address: parent.var_ptr(), ty: parent.var_type() }.size();
                data.set_bounds(rewriter, &[builder.bounds(builder.constant(64, 0), size)]);
                rewriter.mark(data.op(), MEASURED);
            }
        }
        editor.finish();
    }
}

/// A quick test, which spares most targets a reading of their maps.
fn may_have_private_string<'m>(program: &Program<'m>, target: Target<'m>) -> bool {
    let mut privatizers = target.privates().into_iter().filter_map(|private| program.privatizer(private.symbol));
    let mut maps = target.construct().map_operands().into_iter().filter_map(MapInfo::defining);
    privatizers.any(|privatizer| privatizer.ty().as_array().is_some()) || maps.any(is_of_bytes)
}

fn is_of_bytes(info: MapInfo) -> bool {
    info.var_type().integer_width() == Some(8)
}

fn repair_of<'m>(program: &Program<'m>, group: &Group<'m>) -> Option<Repair<'m>> {
    let (parent, layout) = (group.parent.info, &program.layout);
    let privatizer = group.privatizers.first().filter(|privatizer| privatizer.copy().is_some())?;
    if parent.is_by_copy() {
        let size = layout.size(privatizer.ty())?;
        let is_cut = layout.size(parent.var_type())? < size && size <= layout.pointer_size();
        return if is_cut { Some(Repair::Widen(privatizer.ty())) } else { None };
    }
    let data = group.described()?.info;
    // A privatizer without `dealloc` is that of a pointer, whose target need not be contiguous.
    let owns_data = parent.var_type().is_descriptor() && privatizer.dealloc().is_some();
    if owns_data && is_of_bytes(data) && !data.op().is_marked(MEASURED) { Some(Repair::Measure) } else { None }
}
