//! `omp-repair-reduced-sections`: the reduction of a section or an element leaves the rest of its array alone.
//!
//! ```text
//!                                      %at = select (load %part == identity), %part, %whole
//! %sum = load %whole + load %part  =>  %sum = load %at + load %part
//! store %sum, %whole                   store %sum, %at
//! ```
//!
//! flang drops the subscripts, and reduces the whole array. On a device the rest is not mapped, and on the host other
//! threads may be changing it. A construct must not touch that rest, so there each partial result keeps its first
//! value, and the combiner now passes over such elements. That is right for a whole array too, which may
//! share the combiner.
//!
//! A combined target does map the section, and before any item of its `map` clauses. So [those maps](maps) of one array
//! may disagree.
//!
//! Upstream reduces an element by itself since llvm/llvm-project#196094.

mod maps;

use crate::{
    analysis::{Facts, element_update::ElementUpdate},
    fortran::directive::on_line_of,
    program::Program,
    rewrite::{
        codes::Action,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    omp::{self, MapInfo, Reducer, Target},
};
use maps::Hull;

pub static PASS: Definition = Definition {
    name: "omp-repair-reduced-sections",
    summary: "Let the reduction of an array section touch no other element",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(ReducedSections, rewriter, log)),
};

/// The attribute on a reducer or a target that this pass has changed.
const SPARES_REST: &str = "offload_opt.spares_rest";

struct ReducedSections;

enum Repair<'m> {
    Combiner(ElementUpdate<'m>),
    Maps(Hull<'m>),
}

impl<'m> Pass<'m> for ReducedSections {
    /// With the operation that gets the mark.
    type Plan = (Op<'m>, Repair<'m>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let (mut plans, mut targets) = (Vec::<Self::Plan>::new(), Vec::new());
        for construct in facts.module.descendants().into_iter().filter(|op| op.has_regions()) {
            let names = omp::reductions(construct).into_iter().map(|(_, name)| name);
            let reducers = names.filter_map(|name| facts.symbols.get(name)).filter_map(Reducer::cast);
            let reducers: Vec<_> = reducers.filter(|reducer| reducer.alloc().is_some()).collect();
            if reducers.is_empty() || !may_reduce_section(log, construct) {
                continue;
            }
            targets.extend(construct.ancestors().find_map(Target::cast));
            for reducer in reducers.into_iter().filter(|reducer| !reducer.op().is_marked(SPARES_REST)) {
                let Some(update) = ElementUpdate::of(facts, reducer) else { continue };
                log.did_inside(construct, None, Action::ReducedSection);
                if plans.iter().all(|&(planned, _)| planned != reducer.op()) {
                    plans.push((reducer.op(), Repair::Combiner(update)));
                }
            }
        }
        for list in log.repairable_targets(facts, |one| targets.contains(&one) && !one.op().is_marked(SPARES_REST)) {
            for hull in Hull::all_of(facts, &list) {
                log.did(list.construct, Some(hull.name(facts)), Action::JoinedSections);
                plans.push((list.construct.op(), Repair::Maps(hull)));
            }
        }
        plans
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, (owner, repair): Self::Plan) {
        rewriter.mark(owner, SPARES_REST);
        match repair {
            Repair::Combiner(update) => spare_untouched(rewriter, &update),
            Repair::Maps(hull) => hull.apply(rewriter),
        }
    }
}

fn spare_untouched<'m>(rewriter: &Rewriter<'m>, update: &ElementUpdate<'m>) {
    let (builder, part) = (rewriter.before(update.load_whole), update.load_part.operand(0));
    let identity = update.identity(builder);
    let is_untouched = builder.same_number(builder.load(identity.ty(), part), identity);
    let address = builder.select(is_untouched, part, update.load_whole.operand(0));
    rewriter.set_operand(update.load_whole, 0, address);
    rewriter.set_operand(update.store, 1, address);
}

/// Without the source, the names of the kernel's maps are all that is left of the subscripts.
fn may_reduce_section(log: &Log, construct: Op) -> bool {
    let Some(all) = &log.journal.directives else {
        let targets = construct.ancestors().filter_map(Target::cast);
        let maps = targets.flat_map(|target| target.construct().map_operands()).filter_map(MapInfo::defining);
        return maps.filter_map(MapInfo::name).any(|name| name.contains('('));
    };
    match &on_line_of(all, construct)[..] {
        [] => all.iter().any(|(_, directive)| directive.reduces_section()),
        here => here.iter().any(|directive| directive.reduces_section()),
    }
}
