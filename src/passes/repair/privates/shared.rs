//! Variables that flang privatizes though the kernel should share them.

use super::{
    clauses::{self, Sharing},
    equivalence,
    planner::{Planner, Repair, private_name},
    strings,
};
use crate::{
    analysis::uses::Depth,
    fortran::{descriptor::Described, privatizer::Privatized},
    kernel_edit::{change::Edit, copied::Copied},
    kernel_plan::{Capture, Change, Source},
    model::{entry::Entry, list::MapList},
    program::{Program, address::Address, place::leading_pointer},
    rewrite::codes::Action,
};
use dialects::{
    ir::Type,
    omp::{MapFlags, MapInfo, Private, Target},
};

/// The repair takes the private away.
pub fn repair<'m>(planner: &mut Planner<'_, '_, 'm>, position: usize) -> Option<Repair<'m>> {
    let (program, list, target) = (planner.program, planner.list, planner.list.target());
    let private = target.privates()[position];
    let copied = Copied::find(program, list, Capture::Private(position)).ok()?;
    let own = copied.variable.as_ref()?;
    // flang privatizes no structure, allocatable or pointer unasked.
    let privatizer = *own.privatizers.first().filter(|privatizer| privatizer.copy().is_some())?;
    let is_array = Privatized::of(privatizer) == Privatized::Array || equivalence::is_array(private.symbol);
    if (copied.ty.is_descriptor() && !is_array) || copied.ty.is_named_structure() {
        return None;
    }
    let name = private_name(private.symbol);
    if let Some(source) = listed_source(program, list, target, private).filter(|_| !copied.ty.is_descriptor()) {
        return planner.change(name, Change::Share { private: position, source }, Action::SharedListed);
    }
    if !is_array && (!is_string(private, copied.ty) || is_as_good_as_word(program, list, &copied)) {
        return None;
    }
    let Sharing::Mapped(wanted) = clauses::sharing(planner, position) else { return None };
    if is_array {
        let mut repair = planner.change(name, Change::ShareArray { private: position }, Action::SharedArray)?;
        // Only the host's map type counts, so the plan does not have it.
        if let Repair::Kernel(Edit::ShareArray { flags, .. }) = &mut repair {
            *flags = wanted;
        }
        return Some(repair);
    }
    let source = Source::Parameter(list.position_of(own));
    let wanted = strings::flags(planner, name, copied.argument, wanted);
    let mut repair = planner.change(name, Change::Share { private: position, source }, Action::SharedString)?;
    if let Repair::Kernel(Edit::Share { flags, .. }) = &mut repair {
        *flags = wanted;
    }
    Some(repair)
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
        !Entry::apart(info).is_pointee()
            && Address::of(program, info.var_ptr()) == address
            && (has_name || !equivalence::is_equivalenced(private.symbol))
    };
    let mapped = list.variables.iter().position(|variable| {
        let is_listed = !variable.is_privatized() && !variable.parent.flags.contains(MapFlags::IMPLICIT);
        is_listed && variable.is_one_entry() && !variable.parent.info.is_by_copy() && is_same(variable.parent.info)
    });
    let on_device =
        target.device_address_operands().into_iter().position(|map| MapInfo::defining(map).is_some_and(is_same));
    mapped.map(Source::Parameter).or(on_device.map(Source::DeviceAddress))
}

fn is_string(private: Private, ty: Type) -> bool {
    let is_characters = ty.as_array().is_some() && !equivalence::is_equivalenced(private.symbol);
    is_characters || ty.is_address_and_length()
}

/// Without delayed privatization, flang passes a string that fits a word by value.
fn is_as_good_as_word<'m>(program: &Program<'m>, list: &MapList<'m>, string: &Copied<'m>) -> bool {
    let may_change_before_start = list.construct.is_nowait() && list.construct.op().has_dependences();
    let fits = program.layout.size(string.ty).is_some_and(|size| size <= program.layout.pointer_size());
    let may_be_declared =
        string.variable.iter().flat_map(|own| own.globals(program)).any(|name| program.may_be_declare_target(name));
    fits && !may_change_before_start && !may_be_declared && !program.may_write_through(string.argument, Depth::Shallow)
}
