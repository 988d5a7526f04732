//! Optional dummies of which a kernel gets a copy.
//!
//! An absent one has a null address. The launch then copies from a spare variable, and a kernel that
//! may ask `present` is told the answer.

use super::planner::{Planner, Repair, private_name};
use crate::{
    analysis::{Program, host_eval::HostEvaluation},
    fortran::{descriptor::Described, dummy::Dummy, names::host_procedure},
    kernel_plan::{Capture, Change},
    passes::{codes::Action, copied::Copied},
};
use dialects::{
    ir::{Rewriter, Value},
    llvm::{Function, Instruction},
};

pub struct Optional<'m> {
    name: &'m str,
    capture: Capture,
    copied: Copied<'m>,
}

/// None unless the variable may be absent.
pub fn find<'m>(planner: &Planner<'_, '_, 'm>, capture: Capture) -> Option<Optional<'m>> {
    let (program, list) = (planner.program, planner.list);
    let name = match capture {
        Capture::Private(position) => private_name(list.target().privates()[position].symbol),
        Capture::Parameter(position) => {
            let group = &list.groups[position];
            group.parent.info.name().filter(|_| group.privatizers.is_empty() && group.parent.info.is_by_copy())?
        }
    };
    if !has_optional_named(program, Function::around(list.construct.op())?, name) {
        return None;
    }
    let copied = Copied::find(program, list, capture).ok()?;
    let has_members = copied.group.as_ref().is_some_and(|group| !group.members.is_empty());
    // The descriptor of an array is built before the launch, where no repair of a target can reach.
    let is_described = copied.ty.is_descriptor() || (copied.original.ty().is_pointer() && has_members);
    if is_described || !may_be_null(copied.original) { None } else { Some(Optional { name, capture, copied }) }
}

impl<'m> Optional<'m> {
    pub fn is_asked_about(&self, planner: &Planner<'_, '_, 'm>) -> bool {
        // Only the device's copy of the kernel has the code of a loop bound.
        let is_in_bounds = |group| HostEvaluation::of(planner.program, self.copied.target).is_fed_by(group);
        !self.copied.presence_tests().is_empty() || self.copied.group.as_ref().is_some_and(is_in_bounds)
    }

    pub fn pass_presence(&self, planner: &mut Planner<'_, '_, 'm>) -> Option<Repair<'m>> {
        planner.change(self.name, Change::PassPresence { of: self.capture }, Action::PassedPresence)
    }

    pub fn guard_absent(self, planner: &mut Planner<'_, '_, 'm>) -> Option<Repair<'m>> {
        // An absent string that comes with its length has none, so nothing is read of it.
        if !self.copied.original.ty().is_pointer() || self.copied.group.is_none() {
            return None;
        }
        planner.log.did(planner.list.construct, Some(self.name), Action::GuardedAbsent);
        Some(Repair::GuardAbsent(self.copied))
    }
}

pub fn guard<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>) {
    let (launch, spare) = (rewriter.before(copied.target.op()), rewriter.frame_slot(copied.target.op(), copied.ty));
    copied.redirect(rewriter, launch.select(launch.is_null(copied.original), spare, copied.original));
}

/// An internal procedure has the dummies of its host too.
fn has_optional_named<'m>(program: &Program<'m>, function: Function<'m>, name: &str) -> bool {
    let host = host_procedure(function).and_then(|host| program.function(host));
    let mut dummies = [Some(function), host].into_iter().flatten().flat_map(Dummy::all_of);
    dummies.any(|dummy| dummy.is_optional() && dummy.name() == Some(name))
}

/// A selection is the work of an earlier run of this repair.
fn may_be_null(address: Value) -> bool {
    let is_storage = matches!(Instruction::defining(address), Instruction::Alloca(_) | Instruction::AddressOf(_));
    !is_storage && !address.definition().is_some_and(|op| op.is_selection())
}
