//! Legal shapes that flang 22 gets wrong, and that no pass mends. The generator keeps clear of them.
//! A pass that mends one deletes its rule.

use crate::{model::Checked, syntax::*};

pub fn check(routine: &Routine) -> Checked {
    for target in routine.targets() {
        if writes_firstprivate_scalar_of_data_directive(routine, target) {
            return Err("on the host, a scalar that a data directive has mapped is no longer firstprivate");
        }
    }
    Ok(())
}

fn writes_firstprivate_scalar_of_data_directive(routine: &Routine, target: &Target) -> bool {
    let mut in_data_directives = Vec::new();
    for statement in routine.statements() {
        if !matches!(statement, Statement::Target(_)) {
            in_data_directives.extend(statement.maps().iter().map(|map| map.place));
        }
    }
    written(&target.body).into_iter().any(|place| {
        let is_listed = target.maps.iter().any(|map| map.place == place) || target.reduction.is_some();
        routine.variables[place.variable].is_scalar() && !is_listed && in_data_directives.contains(&place)
    })
}
