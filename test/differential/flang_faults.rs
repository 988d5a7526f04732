//! The faults of `docs/known-faults.md` that a routine could meet, in the words of that page. The generator keeps clear
//! of them. A pass that mends one deletes its rule.

use crate::{model::Checked, syntax::*};

type Rule = fn(&Routine, &Statement) -> bool;

const RULES: &[(&str, Rule)] = &[
    ("target update of a%b(i)%c or a%b%c, with an allocatable b", updates_remote_leaf),
    ("a kernel lists a part of one element, and asks for the size of another's", asks_about_unlisted_element),
    ("target teams loop with the reduction of an array", teams_loop_reduces_array),
];

pub fn check(routine: &Routine) -> Checked {
    for statement in routine.statements() {
        if let Some((fault, _)) = RULES.iter().find(|(_, applies)| applies(routine, statement)) {
            return Err(fault);
        }
    }
    Ok(())
}

fn updates_remote_leaf(routine: &Routine, statement: &Statement) -> bool {
    let is_update = matches!(statement, Statement::Transfer { directive: Directive::Update, .. });
    is_update && statement.maps().iter().any(|map| routine.declaration(map.place).is_behind_holder)
}

fn asks_about_unlisted_element(routine: &Routine, statement: &Statement) -> bool {
    let Statement::Target(target) = statement else { return false };
    let mut asked = target.controls().into_iter().flat_map(Expression::places);
    asked.any(|place| target.maps.iter().any(|map| are_in_two_elements(routine, map.place, place)))
}

fn teams_loop_reduces_array(_: &Routine, statement: &Statement) -> bool {
    matches!(statement, Statement::Target(target) if target.form == Form::TeamsLoop && !target.reduced_window.is_empty())
}

fn are_in_two_elements(routine: &Routine, one: Place, other: Place) -> bool {
    let steps = |place: Place| routine.declaration(place).name.split('%');
    let fork = steps(one).zip(steps(other)).find(|(left, right)| left != right);
    one.variable == other.variable && fork.is_some_and(|(left, right)| left.ends_with(')') && right.ends_with(')'))
}
