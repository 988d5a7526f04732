//! `omp-lower-data-depend`: `depend` on a data directive becomes a task that LLVM can translate.
//!
//! ```text
//! omp.target_update depend(%d) map_entries(%m) nowait
//!
//! omp.task depend(%d) { omp.target_update map_entries(%m) }
//! ```
//!
//! Without `nowait` the task has `if(false)`, so it waits for its dependences and runs in place.
//!
//! A task captures addresses and bounds by value. The one thing that it could read from the frame is
//! a descriptor that the compiler has put there. A copy on the heap would stay mapped after it was
//! freed, so a deferred directive, with `depend` or not, maps the data alone and reads its address
//! at the launch. Kernels bring descriptors of their own, and find the data by address.

use crate::{
    analysis::Facts,
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        editor::detach::{can_detach, detach},
        log::Log,
        marks::PREPARED,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    omp::{Construct, ConstructKind},
};

pub static PASS: Definition = Definition {
    name: "omp-lower-data-depend",
    summary: "Turn depend on target enter data, exit data and update into tasks",
    stage: Stage::Default,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(LowerDepend, rewriter, log)),
};

struct LowerDepend;

struct Plan<'m> {
    construct: Construct<'m>,
    is_deferred: bool,
    /// The variables that lose their descriptors.
    detached: Vec<Variable<'m>>,
}

impl<'m> Pass<'m> for LowerDepend {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let is_wanted = |construct: Construct| {
            let is_deferred = construct.is_nowait() && !construct.op().is_marked(PREPARED);
            construct.body().is_none() && (is_deferred || construct.op().has_dependences())
        };
        log.map_lists(facts, is_wanted).into_iter().map(|list| plan(facts, list, log)).collect()
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        let construct = plan.construct;
        detach(rewriter, construct, &plan.detached);
        if construct.is_nowait() && !plan.is_deferred {
            construct.set_nowait(rewriter, false);
        }
        if construct.op().has_dependences() {
            wrap_in_task(rewriter, construct);
        }
    }
}

fn plan<'m>(program: &Program<'m>, list: MapList<'m>, log: &mut Log) -> Plan<'m> {
    let construct = list.construct;
    let mut plan = Plan { construct, is_deferred: construct.is_nowait(), detached: Vec::new() };
    if plan.is_deferred {
        plan.detached = list.variables.into_iter().filter(Variable::has_temporary_descriptor).collect();
    }
    // An optional pointer or allocatable counts references to its own descriptor, unless it is absent.
    let counts = |variable: &Variable<'m>| {
        construct.kind() != ConstructKind::Update && variable.original_descriptor(program, construct.op()).is_some()
    };
    if !plan.detached.iter().all(|variable| list.is_regular && can_detach(variable) && !counts(variable)) {
        log.declined(construct, None, Reason::NeedsFrameDescriptor);
        plan.is_deferred = false;
        plan.detached.clear();
    }
    for variable in &plan.detached {
        log.did(construct, Some(variable.name(program)), Action::DroppedDescriptor);
    }
    if construct.op().has_dependences() {
        log.did(construct, None, if plan.is_deferred { Action::DeferredInTask } else { Action::WaitsInTask });
    }
    plan
}

fn wrap_in_task<'m>(rewriter: &Rewriter<'m>, construct: Construct<'m>) {
    let builder = rewriter.before(construct.op());
    let never = (!construct.is_nowait()).then(|| builder.constant(1, 0));
    let end = builder.task(&construct.dependences(), never);
    construct.set_dependences(rewriter, &[]);
    construct.set_nowait(rewriter, false);
    rewriter.move_before(construct.op(), end);
}
