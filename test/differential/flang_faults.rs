//! Legal shapes that flang 22 gets wrong, and that no pass mends. The generator keeps clear of them.
//! A pass that mends one deletes its rule. `model/mappers.rs` has those that only a run shows.

use crate::{model::Checked, syntax::*};

type Rule = fn(&Routine, &Target) -> bool;

const RULES: &[(&str, Rule)] = &[
    ("on the host, a scalar is not firstprivate once another construct has mapped it", writes_scalar_mapped_elsewhere),
    ("LLVM swaps the sizes and the mappers of a deferred target", defers_mapper),
    ("flang maps a variable that is only in a depend clause", depends_on_unnamed_variable),
];

pub fn check(routine: &Routine) -> Checked {
    for target in routine.targets() {
        for (fault, applies) in RULES {
            if applies(routine, target) {
                return Err(fault);
            }
        }
    }
    Ok(())
}

fn writes_scalar_mapped_elsewhere(routine: &Routine, target: &Target) -> bool {
    let maps = routine.statements().into_iter().flat_map(Statement::maps);
    let mapped: Vec<_> = maps.map(|map| map.place).collect();
    let is_firstprivate = |place: Place| {
        routine.variables[place.variable].is_scalar() && target.form == Form::Plain && !target.lists(place.variable)
    };
    written(&target.body).into_iter().any(|place| is_firstprivate(place) && mapped.contains(&place))
}

fn defers_mapper(routine: &Routine, target: &Target) -> bool {
    let mut mapped: Vec<_> = target.maps.iter().map(|map| map.place).collect();
    let implicit = target.named().into_iter().filter(|place| !target.lists(place.variable));
    mapped.extend(implicit.map(|place| Place::whole(place.variable)));
    target.tasking.nowait && mapped.into_iter().any(|place| routine.has_mapper(place))
}

fn depends_on_unnamed_variable(_: &Routine, target: &Target) -> bool {
    let named = target.named();
    target.tasking.depends.iter().any(|&(_, variable)| !named.iter().any(|place| place.variable == variable))
}
