//! Optional dummies of which a kernel gets a copy.
//!
//! An absent one has a null address. The launch then copies from a spare variable, and a kernel that
//! may ask `present` is told the answer.

use super::{Repairer, private_name};
use crate::fortran::{descriptor::Described, dummy::Dummy, names::host_procedure};
use crate::{
    analysis::{Program, host_eval::HostEvaluation},
    kernel_plan::{Capture, Change},
    passes::change::Copied,
};
use dialects::{
    ir::Value,
    llvm::{Function, Instruction},
};

pub fn repair(repairer: &mut Repairer, capture: Capture) {
    let Some(name) = optional_dummy(repairer, capture) else { return };
    let asks = Copied::find(repairer.program, &repairer.list, capture).is_ok_and(|copied| {
        // Only the device's copy of the kernel has the code of a loop bound.
        let is_in_bounds = |group| HostEvaluation::of(repairer.program, repairer.target).is_fed_by(group);
        !copied.presence_tests().is_empty() || copied.group.is_some_and(is_in_bounds)
    });
    if asks && !repairer.change(name, Change::PassPresence { of: capture }, "the kernel is told whether it is present")
    {
        return;
    }
    let (rewriter, target) = (repairer.rewriter, repairer.target);
    let Ok(copied) = Copied::find(repairer.program, &repairer.list, capture) else { return };
    // An absent string that comes with its length has none, so nothing is read of it.
    if !copied.original.ty().is_pointer() || copied.group.is_none() {
        return;
    }
    let (launch, spare) = (rewriter.before(target.op()), rewriter.frame_slot(target.op(), copied.ty));
    copied.redirect(rewriter, target, capture, launch.select(launch.is_null(copied.original), spare, copied.original));
    repairer.log.did(target.construct(), Some(name), "not read when it is absent");
    repairer.read_again();
}

/// The variable's name, if it may be absent.
fn optional_dummy<'m>(repairer: &Repairer<'_, '_, 'm>, capture: Capture) -> Option<&'m str> {
    let name = match capture {
        Capture::Private(position) => private_name(repairer.target.privates()[position].symbol),
        Capture::Parameter(position) => {
            let group = &repairer.list.groups[position];
            group.parent.info.name().filter(|_| group.privatizers.is_empty() && group.parent.info.is_by_copy())?
        }
    };
    if !has_optional_named(repairer.program, Function::around(repairer.target.op())?, name) {
        return None;
    }
    let copied = Copied::find(repairer.program, &repairer.list, capture).ok()?;
    // The descriptor of an array is built before the launch, where no repair of a target can reach.
    let is_plain = !copied.ty.is_descriptor()
        && (!copied.original.ty().is_pointer() || copied.group.is_none_or(|group| group.members.is_empty()));
    (is_plain && may_be_null(copied.original)).then_some(name)
}

/// An internal procedure has the dummies of its host too.
fn has_optional_named<'m>(program: &Program<'m>, function: Function<'m>, name: &str) -> bool {
    let host = host_procedure(function).and_then(|host| Function::cast(program.symbols.get(host)?));
    let mut dummies = [Some(function), host].into_iter().flatten().flat_map(Dummy::all_of);
    dummies.any(|dummy| dummy.is_optional() && dummy.name() == Some(name))
}

/// A selection is the work of an earlier run of this repair.
fn may_be_null(address: Value) -> bool {
    let is_storage = matches!(Instruction::defining(address), Instruction::Alloca(_) | Instruction::AddressOf(_));
    !is_storage && !address.definition().is_some_and(|op| op.is_selection())
}
