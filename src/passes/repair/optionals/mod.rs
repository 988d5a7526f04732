//! `omp-repair-optionals`: a directive may list an absent optional, and a kernel may name one.
//!
//! An absent dummy has a null address. flang maps it all the same, in one of three ways:
//!
//! | The dummy | flang | The repair |
//! | --- | --- | --- |
//! | Has no descriptor | Copies its declared size from address 0. | Its bounds are empty, and the kernel gets null. |
//! | Has a descriptor | Maps a copy of that, which it has never filled. | The copy starts blank, and a section of it is empty. |
//! | Is a structure, private or reduced | Reads from it, before the launch or in the kernel. | It reads a substitute of zeros. |
//!
//! In the last two the kernel gets an address in any case, so a parameter tells it what `present` is.
//! With a dummy that is there, each repair gives the addresses and bounds that flang did.
//!
//! The runtime would stop at the `present` modifier of an absent item, which OpenMP ignores. So the modifier
//! goes, and a call checks it for a dummy that is there. A construct that only runs if `present` is true is right, and
//! stays as it is.

mod empty;
mod find;
mod fix;
mod remote;

use crate::{
    analysis::Facts,
    diagnostic::Diagnostic,
    kernel_edit::{change::Edit, copied::Copied},
    kernel_plan::{Capture, Change},
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        marks::PREPARED,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    omp::{Construct, Target},
};
use find::{Absent, Passing};
use fix::Fixer;

pub static PASS: Definition = Definition {
    name: "omp-repair-optionals",
    summary: "Map nothing of an absent optional, and let a kernel ask whether it is present",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Optionals::default(), rewriter, log)),
};

/// The attribute on a construct that this pass has fixed.
const FIXED: &str = "offload_opt.takes_absent";

#[derive(Default)]
struct Optionals<'m>(Fixer<'m>);

struct Plan<'m> {
    construct: Construct<'m>,
    items: Vec<Absent<'m>>,
    /// They tell the kernel what is present.
    edits: Vec<Edit<'m>>,
}

impl<'m> Pass<'m> for Optionals<'m> {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let is_wanted = |construct: Construct<'m>| {
            let op = construct.op();
            !op.is_marked(FIXED) && !op.is_marked(PREPARED) && !facts.optionals_around(op).is_empty()
        };
        let lists = log.map_lists(facts, is_wanted);
        lists.iter().map(|list| plan(facts, list, log)).filter(|plan| !plan.items.is_empty()).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        plan.edits.into_iter().for_each(|edit| edit.apply(program, rewriter));
        plan.items.iter().for_each(|item| self.0.fix(program, rewriter, plan.construct, item));
        rewriter.mark(plan.construct.op(), FIXED);
    }
}

fn plan<'m>(facts: &Facts<'m>, list: &MapList<'m>, log: &mut Log) -> Plan<'m> {
    let construct = list.construct;
    let mut plan = Plan { construct, items: Vec::new(), edits: Vec::new() };
    let listed = list.variables.iter().map(|variable| (variable.clone(), capture(list, variable)));
    for (variable, capture) in listed.chain(device_addresses(list)) {
        let variable = &variable;
        let Some(name) = variable.optional(facts, construct.op()) else { continue };
        let outcome = Absent::find(facts, list, variable, name).and_then(|item| {
            let Some(item) = item else { return Ok(()) };
            log.did(construct, Some(variable.name(facts)), Action::GuardedAbsent);
            plan.items.push(item.clone());
            plan.edits.extend(tell_kernel(facts, list, &item, capture, log)?);
            Ok(())
        });
        if let Err(reason) = outcome {
            log.declined(construct, Some(variable.name(facts)), reason);
            let text = format!("this construct goes wrong if '{name}' is absent: {}", reason.text());
            let help = format!("put it under `if (present({name}))`");
            log.say(Diagnostic::warning(construct.op().location(), text).help(help));
        }
    }
    plan
}

/// What a kernel has of the variable.
fn capture<'m>(list: &MapList<'m>, variable: &Variable<'m>) -> Capture {
    let index = variable.parent.index.map(|index| index as i64);
    let privates = list.construct.as_target().map(Target::privates).unwrap_or_default();
    let private = privates.iter().position(|private| private.map_index == index);
    private.map_or(Capture::Parameter(list.position_of(variable)), Capture::Private)
}

/// The items of `has_device_addr` whose descriptors flang copies. Any other address reaches the kernel as it is.
fn device_addresses<'m>(list: &MapList<'m>) -> Vec<(Variable<'m>, Capture)> {
    let items = list.device_addresses().into_iter().enumerate();
    let descriptors = items.filter(|(_, item)| item.is_descriptor(&item.parent));
    descriptors.map(|(position, item)| (item, Capture::DeviceAddress(position))).collect()
}

/// None if the kernel does not ask, or sees the null address itself.
fn tell_kernel<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    item: &Absent<'m>,
    capture: Capture,
    log: &mut Log,
) -> Result<Option<Edit<'m>>, Reason> {
    let Some(target) = list.construct.as_target().filter(|_| !matches!(item.passing, Passing::Bare)) else {
        return Ok(None);
    };
    if !Copied::find(program, list, capture)?.is_asked_about(program) {
        return Ok(None);
    }
    if !log.can_change_kernels(program) {
        return Err(Reason::NoPlan);
    }
    let change = Change::PassPresence { of: capture };
    let edit = Edit::plan(program, list, &change)?;
    log.changed(program, target, change);
    log.did(list.construct, Some(item.variable.name(program)), Action::PassedPresence);
    Ok(Some(edit))
}
