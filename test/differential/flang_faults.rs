//! Legal shapes that flang 22 gets wrong, and that no pass mends. The generator keeps clear of them.
//! A pass that mends one deletes its rule.

use crate::{model::Checked, syntax::*};

pub fn check(routine: &Routine) -> Checked {
    for statement in routine.statements() {
        if defers_mapper_of_allocatable_record(routine, statement) {
            return Err("a deferred target crashes on an allocatable record with allocatable components");
        }
        if writes_firstprivate_scalar_in_its_data_region(routine, statement) {
            return Err("on the host, a scalar in a data region's map is not firstprivate in the region's targets");
        }
    }
    Ok(())
}

fn defers_mapper_of_allocatable_record(routine: &Routine, statement: &Statement) -> bool {
    let Statement::Target(target) = statement else { return false };
    let is_at_fault = |variable: VariableId| {
        routine.variables[variable].is_allocated_later() && routine.components(variable).iter().any(Variable::has_descriptor)
    };
    let mut places = target.named().into_iter().chain(target.maps.iter().map(|map| map.place));
    target.tasking.nowait && places.any(|place| is_at_fault(place.variable))
}

fn writes_firstprivate_scalar_in_its_data_region(routine: &Routine, statement: &Statement) -> bool {
    let Statement::Data { maps, body } = statement else { return false };
    for target in targets(flatten(body)) {
        for place in written(&target.body) {
            let lists = |maps: &[Map]| maps.iter().any(|map| map.place == place);
            let is_firstprivate = routine.variables[place.variable].is_scalar() && target.form == Form::Plain && !lists(&target.maps);
            if is_firstprivate && lists(maps) {
                return true;
            }
        }
    }
    false
}
