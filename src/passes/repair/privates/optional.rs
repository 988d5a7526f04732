//! Optional dummies of which a kernel gets a copy.
//!
//! An absent one has a null address. The launch then copies from a spare variable, and a kernel that
//! may ask `present` is told the answer.

use super::planner::{Planner, Repair, private_name};
use crate::{
    fortran::{descriptor::Described, names::variable_in_symbol},
    kernel_edit::copied::Copied,
    kernel_plan::{Capture, Change},
    model::variable::Sharing,
    rewrite::codes::Action,
};
use dialects::{
    ir::{Rewriter, Value},
    llvm::Instruction,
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
        Capture::DeviceAddress(_) => return None,
        Capture::Parameter(position) => {
            let variable = &list.variables[position];
            let name = variable.parent.info.name().filter(|_| variable.sharing() == Sharing::ByValue)?;
            // The maps of a `do concurrent` are named by symbols.
            variable_in_symbol(name).unwrap_or(name)
        }
    };
    if !program.optionals_around(list.construct.op()).contains(&name) {
        return None;
    }
    let copied = Copied::find(program, list, capture).ok()?;
    let has_members = copied.variable.as_ref().is_some_and(|variable| !variable.is_one_entry());
    // The descriptor of an array is built before the launch, and `omp-repair-optionals` sees to that.
    let is_described = copied.ty.is_descriptor() || (copied.original.ty().is_pointer() && has_members);
    if is_described || !may_be_null(copied.original) { None } else { Some(Optional { name, capture, copied }) }
}

impl<'m> Optional<'m> {
    pub fn is_asked_about(&self, planner: &Planner<'_, '_, 'm>) -> bool {
        self.copied.is_asked_about(planner.program)
    }

    pub fn pass_presence(&self, planner: &mut Planner<'_, '_, 'm>) -> Option<Repair<'m>> {
        planner.change(self.name, Change::PassPresence { of: self.capture }, Action::PassedPresence)
    }

    pub fn guard_absent(self, planner: &mut Planner<'_, '_, 'm>) -> Option<Repair<'m>> {
        // An absent string that comes with its length has none, so nothing is read of it.
        if !self.copied.original.ty().is_pointer() || self.copied.variable.is_none() {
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

/// A selection is the work of an earlier run of this repair.
fn may_be_null(address: Value) -> bool {
    let is_storage = matches!(Instruction::defining(address), Instruction::Alloca(_) | Instruction::AddressOf(_));
    !is_storage && !address.definition().is_some_and(|op| op.is_selection())
}
