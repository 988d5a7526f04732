//! Strings that a kernel names in no clause. OpenMP maps them as it does arrays, even those of length 1.
//!
//! flang takes them for scalars. Where it leaves out the privatizer, as for one that is renamed or in a parallel
//! region, it passes the first character of a short string by value, and maps a long one `to`.

use super::{
    clauses,
    planner::{Planner, Repair},
};
use crate::{
    analysis::uses::Depth,
    fortran::early::is_intent_in,
    kernel_edit::change::Edit,
    kernel_plan::Change,
    model::variable::{Origin, Sharing},
    rewrite::codes::Action,
};
use dialects::{ir::Value, omp::MapFlags};

/// Repairs a parameter that has no privatizer.
pub fn map<'m>(planner: &mut Planner<'_, '_, 'm>, parameter: usize) -> Option<Repair<'m>> {
    let variable = planner.list.variables.get(parameter)?;
    let entry = &variable.parent;
    let has_characters = matches!(entry.info.var_type().integer_width(), Some(8 | 16 | 32)) && entry.is_array();
    if !has_characters || !variable.is_one_entry() || variable.origin() != Origin::Implicit {
        return None;
    }
    let (name, string) = (entry.info.name().filter(|name| !name.is_empty())?, entry.argument?);
    let sent = MapFlags::IMPLICIT | MapFlags::TO;
    match variable.sharing() {
        Sharing::ByValue => {
            let wanted = flags(planner, name, string, clauses::flags_for_arrays(planner).unwrap_or(sent));
            let change = Change::PassAddress { parameter, comes_back: wanted.contains(MapFlags::FROM) };
            let mut repair = planner.change(name, change, Action::SharedString)?;
            if let Repair::Kernel(Edit::PassAddress { flags, .. }) = &mut repair {
                *flags = wanted;
            }
            Some(repair)
        }
        Sharing::Shared if entry.flags == sent && may_change(planner, name, string) => {
            let wanted = clauses::flags_for_arrays(planner).filter(|wanted| wanted.contains(MapFlags::FROM))?;
            planner.log.did(planner.list.construct, Some(name), Action::SharedString);
            Some(Repair::SetFlags(Box::new(variable.clone()), wanted))
        }
        _ => None,
    }
}

/// The map type of `string`, where an array's would be `of_arrays`. A caller in C may have passed a
/// literal, which lies in memory that no copy may write to.
pub fn flags<'m>(planner: &Planner<'_, '_, 'm>, name: &str, string: Value<'m>, of_arrays: MapFlags) -> MapFlags {
    let comes_back = of_arrays.contains(MapFlags::FROM) && may_change(planner, name, string);
    MapFlags::IMPLICIT | if comes_back { MapFlags::TOFROM } else { MapFlags::TO }
}

fn may_change<'m>(planner: &Planner<'_, '_, 'm>, name: &str, string: Value<'m>) -> bool {
    !is_intent_in(planner.list.target(), name) && planner.program.may_write_in_callees_too(string, Depth::Shallow)
}
