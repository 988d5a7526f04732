//! Legal shapes that flang 22 gets wrong, and that no pass mends. The generator keeps clear of them.
//! A pass that mends one deletes its rule.

use crate::{model::Checked, syntax::*};

type Rule = fn(&Routine, &Statement) -> bool;

const RULES: &[(&str, Rule)] = &[
    ("on the host, a scalar is not firstprivate once another construct has mapped it", writes_scalar_mapped_elsewhere),
    ("flang maps a variable that is only in a depend clause", depends_on_unnamed_variable),
    ("flang does not compile an update of a%b(i)%c, or of a%b%c with an allocatable b", updates_remote_leaf),
    ("flang misplaces a record when it lists several such parts of it", lists_remote_leaves),
    ("flang loses the section of a component of an optional allocatable record", maps_section_of_optional),
    ("flang reads an absent record to find a part of its allocatable component", lists_remote_leaf_of_optional),
];

pub fn check(routine: &Routine) -> Checked {
    for statement in routine.statements() {
        if let Some((fault, _)) = RULES.iter().find(|(_, applies)| applies(routine, statement)) {
            return Err(fault);
        }
    }
    Ok(())
}

fn writes_scalar_mapped_elsewhere(routine: &Routine, statement: &Statement) -> bool {
    let Statement::Target(target) = statement else { return false };
    let maps = routine.statements().into_iter().flat_map(Statement::maps);
    let mapped: Vec<_> = maps.map(|map| map.place).collect();
    let is_firstprivate = |place: Place| {
        routine.variables[place.variable].is_scalar() && target.form == Form::Plain && !target.lists(place.variable)
    };
    written(&target.body).into_iter().any(|place| is_firstprivate(place) && mapped.contains(&place))
}

fn depends_on_unnamed_variable(_: &Routine, statement: &Statement) -> bool {
    let Statement::Target(target) = statement else { return false };
    let named = target.named();
    target.tasking.depends.iter().any(|&(_, variable)| !named.iter().any(|place| place.variable == variable))
}

fn updates_remote_leaf(routine: &Routine, statement: &Statement) -> bool {
    let is_update = matches!(statement, Statement::Transfer { directive: Directive::Update, .. });
    is_update && statement.maps().iter().any(|map| is_remote(routine, map.place))
}

fn lists_remote_leaves(routine: &Routine, statement: &Statement) -> bool {
    let mut remote = distinct(statement.maps().iter().map(|map| map.place).collect());
    remote.retain(|&place| is_remote(routine, place));
    remote.windows(2).any(|pair| pair[0].variable == pair[1].variable)
}

fn is_remote(routine: &Routine, place: Place) -> bool {
    let leaf = routine.declaration(place);
    leaf.is_in_array() || leaf.is_behind_holder
}

fn maps_section_of_optional(routine: &Routine, statement: &Statement) -> bool {
    statement.maps().iter().filter(|map| map.place.component.is_some()).any(|map| {
        let record = &routine.variables[map.place.variable];
        record.is_optional && record.has_descriptor() && map.section.is_some()
    })
}

fn lists_remote_leaf_of_optional(routine: &Routine, statement: &Statement) -> bool {
    let is_remote = |place| routine.declaration(place).is_behind_holder;
    statement.maps().iter().any(|map| routine.variables[map.place.variable].is_optional && is_remote(map.place))
}
