//! Legal shapes that flang 22 gets wrong, and that no pass mends. The generator keeps clear of them.
//! A pass that mends one deletes its rule. `model/mappers.rs` has those that only a run shows.

use crate::{model::Checked, syntax::*};

type Rule = fn(&Routine, &Procedure, &Statement) -> bool;

const RULES: &[(&str, Rule)] = &[
    ("on the host, a scalar is not firstprivate once another construct has mapped it", writes_scalar_mapped_elsewhere),
    ("flang maps a variable that is only in a depend clause", depends_on_unnamed_variable),
    ("flang maps all of a host's record beside the listed components", maps_component_of_host),
    ("flang maps the wrong storage for a fixed component with a lower bound", maps_component_with_lower_bound),
    ("a mapper does not pass `always` on to allocatable components", has_always_with_mapper),
    ("flang gives an optional allocatable record the bounds of its component", maps_component_of_optional),
    ("a data directive moves all of an allocatable record with its listed components", moves_siblings),
    ("part of a record stays present after its exit, and the whole then does not fit", enters_part_of_mapped_record),
    ("to the runtime, all the components of a record are less than the record with its padding", lists_every_component),
];

pub fn check(routine: &Routine) -> Checked {
    for procedure in &routine.procedures {
        for statement in flatten(&procedure.body) {
            if let Some((fault, _)) = RULES.iter().find(|(_, applies)| applies(routine, procedure, statement)) {
                return Err(fault);
            }
        }
    }
    Ok(())
}

fn writes_scalar_mapped_elsewhere(routine: &Routine, _: &Procedure, statement: &Statement) -> bool {
    let Statement::Target(target) = statement else { return false };
    let maps = routine.statements().into_iter().flat_map(Statement::maps);
    let mapped: Vec<_> = maps.map(|map| map.place).collect();
    let is_firstprivate = |place: Place| {
        routine.variables[place.variable].is_scalar() && target.form == Form::Plain && !target.lists(place.variable)
    };
    written(&target.body).into_iter().any(|place| is_firstprivate(place) && mapped.contains(&place))
}

fn depends_on_unnamed_variable(_: &Routine, _: &Procedure, statement: &Statement) -> bool {
    let Statement::Target(target) = statement else { return false };
    let named = target.named();
    target.tasking.depends.iter().any(|&(_, variable)| !named.iter().any(|place| place.variable == variable))
}

fn maps_component_of_host(routine: &Routine, procedure: &Procedure, statement: &Statement) -> bool {
    let Statement::Target(target) = statement else { return false };
    let is_of_host =
        |place: Place| procedure.host.is_some() && routine.variables[place.variable].owner == procedure.host;
    target.maps.iter().any(|map| map.place.component.is_some() && is_of_host(map.place))
}

fn maps_component_with_lower_bound(routine: &Routine, _: &Procedure, statement: &Statement) -> bool {
    statement.maps().iter().filter(|map| map.place.component.is_some()).any(|map| {
        let component = routine.declaration(map.place);
        !component.has_descriptor() && component.dimensions.iter().any(|dimension| dimension.lower != 1)
    })
}

fn has_always_with_mapper(routine: &Routine, _: &Procedure, statement: &Statement) -> bool {
    statement.maps().iter().any(|map| map.always && routine.has_mapper(map.place))
}

fn maps_component_of_optional(routine: &Routine, _: &Procedure, statement: &Statement) -> bool {
    statement.maps().iter().filter(|map| map.place.component.is_some()).any(|map| {
        let record = &routine.variables[map.place.variable];
        record.is_optional && record.has_descriptor()
    })
}

/// To send the other components along with the first map does no harm.
fn moves_siblings(routine: &Routine, _: &Procedure, statement: &Statement) -> bool {
    let is_update = matches!(statement, Statement::Transfer { directive: Directive::Update, .. });
    let mut components = statement.maps().iter().filter(|map| map.place.component.is_some());
    !matches!(statement, Statement::Target(_))
        && components.any(|map| {
            routine.variables[map.place.variable].has_descriptor() && (is_update || map.always || map.kind.copies_out())
        })
}

fn enters_part_of_mapped_record(routine: &Routine, _: &Procedure, statement: &Statement) -> bool {
    let (Statement::Transfer { directive: Directive::Enter, maps, .. } | Statement::Data { maps, .. }) = statement
    else {
        return false;
    };
    let is_allocatable_part = |map: &Map| {
        map.place.component.is_some()
            && routine.declaration(map.place).has_descriptor()
            && !routine.variables[map.place.variable].has_descriptor()
    };
    let mut all_maps = routine.statements().into_iter().flat_map(Statement::maps);
    let is_listed_whole = all_maps.any(|map| routine.declaration(map.place).is_record());
    // A kernel that names an allocatable record maps all of it.
    let is_allocatable = routine.variables.iter().any(|variable| variable.is_record() && variable.has_descriptor());
    maps.iter().any(is_allocatable_part) && (is_listed_whole || is_allocatable)
}

fn lists_every_component(routine: &Routine, _: &Procedure, statement: &Statement) -> bool {
    let listed: Vec<_> = statement.maps().iter().map(|map| map.place).collect();
    let is_complete = |part: &Place| {
        part.component.is_some() && routine.leaves(Place::whole(part.variable)).iter().all(|leaf| listed.contains(leaf))
    };
    !matches!(statement, Statement::Target(_)) && listed.iter().any(is_complete)
}
