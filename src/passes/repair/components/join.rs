//! The first of a construct's variables that list components of one structure takes over those of the others.

use crate::{
    model::{
        entry::Entry,
        list::MapList,
        variable::{Shape, Variable},
    },
    program::Program,
    rewrite::{codes::Action, editor::Editor, log::Log},
};
use dialects::omp::MapFlags;

pub fn plan<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    variable: &Variable<'m>,
    _: &mut Log,
) -> Option<(Vec<Variable<'m>>, Action)> {
    let lists_components = |one: &Variable<'m>| {
        let Shape::Derived(whole) = one.shape() else { return false };
        let is_alike = one.is_shared() && one.parent.info.var_type() == variable.parent.info.var_type();
        whole.is_structure() && (whole.is_container() || whole.is_pointee()) && is_alike
    };
    if !lists_components(variable) {
        return None;
    }
    let others: Vec<_> = list.duplicates(program, variable).cloned().collect();
    let fits = |other: &Variable<'m>| {
        let is_unused = other.parts().iter().all(|part| part.first_use().is_none());
        other.parent.index > variable.parent.index && lists_components(other) && is_unused
    };
    let is_joinable = !others.is_empty() && others.iter().all(fits) && !variable.is_declare_target(program);
    is_joinable.then_some((others, Action::JoinedComponents))
}

pub fn apply<'m>(editor: &mut Editor<'_, 'm>, variable: &Variable<'m>, others: Vec<Variable<'m>>) {
    let all: Vec<_> = variable.parts().iter().chain(others.iter().flat_map(Variable::components)).collect();
    others.iter().for_each(|other| editor.empty(other));
    let (mut parts, mut skips_data) = (Vec::new(), false);
    for (position, &part) in all.iter().enumerate() {
        // The data of a descriptor comes right after it.
        let is_dropped = if part.is_pointee() {
            skips_data
        } else {
            is_redundant(part, &all, position) || is_repeated_holder(&all, position)
        };
        skips_data = is_dropped && !part.is_pointee();
        if is_dropped { editor.remove(part) } else { parts.push(part.clone()) }
    }
    if let Some(whole) = editor.renew_with(variable, parts).described() {
        let copies: MapFlags =
            others.iter().filter_map(Variable::described).map(|other| other.flags & MapFlags::TOFROM).collect();
        whole.info.set_flags(editor.rewriter, (whole.flags | copies).without(MapFlags::empty()));
    }
}

/// Whether flang has added the part for a component that another one lists.
fn is_redundant<'m>(part: &Entry<'m>, all: &[&Entry<'m>], position: usize) -> bool {
    let repeats =
        |(index, other): (usize, &&Entry<'m>)| other.is_same_field(part) && (!other.is_added() || index < position);
    part.is_added() && all.iter().enumerate().any(repeats)
}

/// Whether flang has added the part on the way to a listed one, and an earlier variable has it too. With two references
/// to its data, nothing would be copied there.
fn is_repeated_holder(all: &[&Entry], position: usize) -> bool {
    let part = all[position];
    let lies_in_it = |other: &&Entry| !other.is_pointee() && other.depth() > part.depth() && other.is_within(part);
    let is_holder = !part.is_listed() && part.listed_name().is_some() && all.iter().any(lies_in_it);
    is_holder && all[..position].iter().any(|other| other.is_same_field(part))
}
