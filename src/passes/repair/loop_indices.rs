//! `omp-repair-loop-indices`: the index of a `loop` construct is lastprivate, unless a clause makes it private.
//!
//! ```text
//!                                    llvm.store (%first + trips * %step), %k
//! omp.simd private(%k -> %own) {     omp.simd private(%k -> %own) {
//!   omp.loop_nest ...          =>      omp.loop_nest ...
//! ```
//!
//! flang makes it private. The store may come first, as the body has only its copy, and OpenMP does not say when a
//! last value arrives. All threads that meet the loop store the same, before the barrier at its end.
//!
//! An index that nothing can read afterwards is left alone. Only the source tells a `loop` from the constructs that
//! flang has turned it into, so without that the pass does nothing.

use crate::{
    analysis::Facts,
    fortran::{directive::on_line_of, names::variable_of_privatizer},
    kernel_edit::{
        change::Edit,
        last_index::{Index, on_host},
    },
    kernel_plan::Change,
    model::list::MapList,
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    omp::{self, LoopNest, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-loop-indices",
    summary: "Give the index of a loop construct its usual value after the loop",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(LoopIndices, rewriter, log)),
};

/// The attribute on a loop whose indices have been stored.
const STORED: &str = "offload_opt.stores_indices";

struct LoopIndices;

enum Store<'m> {
    InPlace(Index<'m>),
    FromHost(Box<Edit<'m>>),
}

impl<'m> Pass<'m> for LoopIndices {
    type Plan = (LoopNest<'m>, Store<'m>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let mut plans = Vec::new();
        let nests = facts.module.descendants().into_iter().filter(|op| !op.is_marked(STORED));
        for nest in nests.filter_map(LoopNest::cast) {
            for index in Index::all_of(nest) {
                if facts.may_be_read_after(index.original, index.construct) && is_lastprivate(log, nest, index) {
                    plans.extend(plan(facts, log, index).map(|store| (nest, store)));
                }
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (nest, store): Self::Plan) {
        rewriter.mark(nest.op(), STORED);
        match store {
            Store::InPlace(index) => {
                let builder = rewriter.before(index.construct);
                builder.store(index.final_value(builder, index.bounds()), index.original);
            }
            Store::FromHost(edit) => edit.apply(program, rewriter),
        }
    }
}

/// The variables that clauses list come first among the privates, whatever names they go by.
fn is_lastprivate(log: &Log, nest: LoopNest, index: Index) -> bool {
    let Some(all) = &log.journal.directives else { return false };
    let (here, name) = (on_line_of(all, nest.op()), variable_of_privatizer(index.privatizer));
    !here.is_empty()
        && here.into_iter().all(|directive| {
            let listed: Vec<_> = directive.privates().collect();
            directive.is_loop() && listed.len() <= index.position && name.is_none_or(|name| !listed.contains(&name))
        })
}

fn plan<'m>(facts: &Facts<'m>, log: &mut Log, index: Index<'m>) -> Option<Store<'m>> {
    let (name, target) = (variable_of_privatizer(index.privatizer), index.construct.ancestors().find_map(Target::cast));
    let Some(target) = target.filter(|&target| on_host(target, index.dimension.first).is_some()) else {
        let is_known = |op: Op<'m>| facts.dominates(op, index.construct);
        if !index.bounds().into_iter().all(|bound| bound.definition().is_none_or(is_known)) {
            return None;
        }
        log.did_inside(index.construct, name, Action::StoredLastIndex);
        return Some(Store::InPlace(index));
    };
    if omp::is_device_module(facts.module) || !log.can_change_kernels(facts) {
        log.declined(target.construct(), name, Reason::NoPlan);
        return None;
    }
    let list = MapList::read(facts, target.construct()).ok()?;
    let parameter = list.variables.iter().position(|variable| variable.parent.argument == Some(index.original))?;
    let change = Change::PassLastIndex { parameter };
    let edit = Edit::plan(facts, &list, &change).ok()?;
    log.changed(facts, target, change);
    log.did(target.construct(), name, Action::StoredLastIndex);
    Some(Store::FromHost(Box::new(edit)))
}
