//! Variables that flang privatizes though the kernel should share them.

use super::{
    equivalence,
    planner::{Planner, Repair, private_name},
};
use crate::{
    analysis::{Program, alias::Address, entries::MapList, place::leading_pointer, uses::Depth},
    fortran::{descriptor::Described, privatizer::Privatized},
    kernel_plan::{Capture, Change, Source},
    passes::{codes::Action, copied::Copied},
};
use dialects::{
    ir::Type,
    omp::{MapFlags, MapInfo, Private, Target},
};

/// The private copy of a string of fixed length lies on the kernel's stack.
const LONGEST_ON_STACK: u64 = 4096;

/// The repair takes the private away.
pub fn repair<'m>(planner: &mut Planner<'_, '_, 'm>, position: usize) -> Option<Repair<'m>> {
    let (program, list, target) = (planner.program, planner.list, planner.list.target());
    let private = target.privates()[position];
    let copied = Copied::find(program, list, Capture::Private(position)).ok()?;
    let own = copied.group.as_ref()?;
    // flang privatizes no record, allocatable or pointer unasked.
    let privatizer = *own.privatizers.first().filter(|privatizer| privatizer.copy().is_some())?;
    let is_array = Privatized::of(privatizer) == Privatized::Array || equivalence::is_array(private.symbol);
    if (copied.ty.is_descriptor() && !is_array) || copied.ty.is_named_structure() {
        return None;
    }
    let name = private_name(private.symbol);
    if let Some(source) = listed_source(program, list, target, private).filter(|_| !copied.ty.is_descriptor()) {
        return planner.change(name, Change::Share { private: position, source }, Action::SharedListed);
    }
    if is_array {
        let change = Change::ShareArray { private: position };
        return is_in_no_clause(planner, name).then(|| planner.change(name, change, Action::SharedArray))?;
    }
    if !is_string(private, copied.ty) {
        return None;
    }
    // No kernel can tell a copy that it only reads from the string, and the copy would cost each thread a `malloc`.
    let is_needless = copied.is_only_read_string(program) && !list.construct.is_nowait();
    if !is_needless && !(copy_would_show(program, list, &copied) && is_in_no_clause(planner, name)) {
        return None;
    }
    let source = Source::Parameter(list.position_of(own));
    planner.change(name, Change::Share { private: position, source }, Action::SharedString)
}

/// Whether the target's directive surely has no `firstprivate` clause with the variable.
fn is_in_no_clause(planner: &Planner, name: &str) -> bool {
    let (target, directives) = (planner.list.target(), planner.log.record.directives.as_ref());
    let Some(directive) = directives.and_then(|directives| directives(&target.op().location().position()?)) else {
        return planner.log.switch;
    };
    // An item may be the variable under another name. The inner construct of a combined one then has its own copy.
    let is_another = |item: &str| {
        let is_private = || target.privates().iter().any(|private| private_name(private.symbol) == item);
        let is_mapped = || planner.list.groups.iter().any(|group| group.name(planner.program) == item);
        item != name && (directive.is_combined() || is_private() || is_mapped())
    };
    directive.firstprivates().all(is_another)
}

/// The item of a clause that is the same variable. OpenMP lets no variable be both mapped and
/// firstprivate on one target, so the privatizer is then flang's own doing.
fn listed_source<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    target: Target<'m>,
    private: Private<'m>,
) -> Option<Source> {
    let address = Address::of(program, leading_pointer(private.original)?);
    let is_same = |info: MapInfo<'m>| {
        // The variables of an equivalence have one address, and only their names differ.
        let has_name = info.name() == Some(private_name(private.symbol));
        info.var_ptr_ptr().is_none()
            && Address::of(program, info.var_ptr()) == address
            && (has_name || !equivalence::is_equivalenced(private.symbol))
    };
    let mapped = list.groups.iter().position(|group| {
        let is_listed = group.privatizers.is_empty() && !group.parent.flags.contains(MapFlags::IMPLICIT);
        is_listed && group.members.is_empty() && !group.parent.info.is_by_copy() && is_same(group.parent.info)
    });
    let on_device =
        target.device_address_operands().into_iter().position(|map| MapInfo::defining(map).is_some_and(is_same));
    mapped.map(Source::Parameter).or(on_device.map(Source::DeviceAddress))
}

fn is_string(private: Private, ty: Type) -> bool {
    let is_characters = ty.as_array().is_some() && !equivalence::is_equivalenced(private.symbol);
    is_characters || ty.is_address_and_length()
}

/// Where a private copy does no harm it stays, and a deferred target keeps the value from its launch.
fn copy_would_show<'m>(program: &Program<'m>, list: &MapList<'m>, string: &Copied<'m>) -> bool {
    let may_change_before_start = list.construct.is_nowait() && list.construct.op().has_dependences();
    let is_too_long = program.layout.size(string.ty).is_none_or(|size| size > LONGEST_ON_STACK);
    may_change_before_start || is_too_long || program.may_write_through(string.argument, Depth::Shallow)
}
