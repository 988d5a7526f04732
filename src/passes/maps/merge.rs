//! `omp-merge-duplicate-maps`: entries for the same storage behave the same in any order.
//!
//! ```text
//! %a = map %x (storage)   %b = map %x (to)        %c = map %x (present, from)
//! %a = map %x (present, tofrom)   %b = map %x (storage)   %c = map %x (storage)
//! ```
//!
//! The runtime counts a reference for each entry. It copies in only for the entry that allocates
//! and out only for the one that frees, and both are the first. So the first takes the flags of all.
//! On a target the others stay, as `storage`, since they are kernel parameters and their counts
//! cancel. Elsewhere they go, and the count moves by one, as OpenMP says.
//!
//! `always` belongs to a direction. If only one direction has it, a second entry carries that one.
//!
//! Different sections of one array, captures by copy and the originals of privatizers are not
//! duplicates. Entries with different mappers, or flags such as `ompx_hold`, are left alone.

use crate::{
    analysis::{
        Program,
        entries::{Entry, Group, MapList},
        equality::{Comparison, Loads},
    },
    passes::{Log, editor::Editor},
};
use dialects::{
    ir::Rewriter,
    omp::{ConstructKind, MapFlags},
};

/// An entry: the position of its group in the list, and its own in the group, where the parent is 0.
type Id = (usize, usize);

#[derive(Default)]
struct Plan {
    /// None takes an entry's part away: it is removed, or left as `storage` if it must stay.
    flags: Vec<(Id, Option<MapFlags>)>,
    /// For a member that goes, the one that stands in for it.
    heirs: Vec<(Id, Id)>,
}

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    for list in log.regular_map_lists(program, |_| true) {
        let plan = plan(program, &list, log);
        apply(rewriter, &list, plan);
    }
}

fn plan<'m>(program: &Program<'m>, list: &MapList<'m>, log: &mut Log) -> Plan {
    let (groups, construct) = (&list.groups, list.construct);
    let entry = |(group, position): Id| groups[group].entries().nth(position).expect("the entry exists");
    let same = |left: Id, right: Id| {
        let spelling = |(group, position): Id| groups[group].spelling(position);
        let is_one_item = spelling(left).is_some() && spelling(left) == spelling(right);
        let loads = if is_one_item { Loads::OneExpression } else { Loads::JustBefore(construct.op()) };
        let directions = |id| entry(id).flags & MapFlags::TOFROM;
        // An update to the device and one from it are two steps.
        (construct.kind() != ConstructKind::Update || directions(left) == directions(right))
            && same_storage(&mut Comparison::new(program, loads), entry(left), entry(right))
    };
    let ids = |group: usize| (0..=groups[group].members.len()).map(move |position| (group, position));
    let covers = |left, right| ids(right).skip(1).all(|member| ids(left).skip(1).any(|other| same(other, member)));

    let mut plan = Plan::default();
    let shared = (0..groups.len())
        .filter(|&group| groups[group].privatizers.is_empty() && !groups[group].parent.info.is_by_copy());
    let is_twin =
        |&left: &usize, &right: &usize| same((left, 0), (right, 0)) && covers(left, right) && covers(right, left);
    for twins in classes(shared, is_twin) {
        let members = twins.iter().flat_map(|&group| ids(group).skip(1));
        let mut sets = classes(members, |&left, &right| same(left, right));
        sets.push(twins.iter().map(|&group| (group, 0)).collect());
        sets.retain(|set| set.len() > 1);
        if sets.is_empty() {
            continue;
        }
        let name = Some(groups[twins[0]].name(program));
        let differs = |set: &Vec<Id>| set.iter().any(|&id| entry(id).info.mapper() != entry(set[0]).info.mapper());
        if sets.iter().any(differs) {
            log.declined(construct, name, "its entries have different mappers");
        } else if sets.iter().flatten().any(|&id| !MapFlags::ORDINARY.contains(entry(id).flags)) {
            log.declined(construct, name, "an entry has a modifier that cannot be merged");
        } else {
            let known = plan.flags.len();
            sets.iter().for_each(|set| plan_set(&mut plan, set, groups));
            plan_unlisted_whole(&mut plan, twins[0], &groups[twins[0]]);
            let changes = |&(id, flags): &(Id, Option<MapFlags>)| match flags {
                Some(flags) => flags != entry(id).flags,
                None => {
                    construct.kind() != ConstructKind::Target
                        || id.0 == twins[0]
                        || entry(id).flags != stand_in(entry(id).flags)
                }
            };
            if plan.flags[known..].iter().any(changes) {
                log.did(construct, name, "merged its duplicate entries");
            } else {
                plan.flags.truncate(known);
            }
        }
    }
    plan
}

/// Sorts items into classes of equal ones, in order of first appearance.
fn classes<T>(items: impl Iterator<Item = T>, equal: impl Fn(&T, &T) -> bool) -> Vec<Vec<T>> {
    let mut classes: Vec<Vec<T>> = Vec::new();
    for item in items {
        match classes.iter_mut().find(|class| equal(&class[0], &item)) {
            Some(class) => class.push(item),
            None => classes.push(vec![item]),
        }
    }
    classes
}

fn same_storage<'m>(comparison: &mut Comparison<'_, 'm>, left: &Entry<'m>, right: &Entry<'m>) -> bool {
    let (first, second) = (left.info, right.info);
    if first.var_type() != second.var_type()
        || left.is_pointee() != right.is_pointee()
        || first.is_partial() != second.is_partial()
        || (left.flags ^ right.flags).contains(MapFlags::ATTACH)
        || !comparison.same(first.address(), second.address())
    {
        return false;
    }
    let (first, second) = (first.bounds(), second.bounds());
    first.len() == second.len()
        && first.iter().zip(&second).all(|(first, second)| {
            comparison.same_if_given(first.lower(), second.lower())
                && comparison.same_if_given(first.upper(), second.upper())
                && comparison.same_if_given(first.extent(), second.extent())
        })
}

fn plan_set(plan: &mut Plan, set: &[Id], groups: &[Group]) {
    let flags =
        set.iter().filter_map(|&(group, position)| groups[group].entries().nth(position)).map(|entry| entry.flags);
    let (first, second) = merged(&flags.collect::<Vec<_>>());
    let parts = [Some(first), second].into_iter().chain(std::iter::repeat(None));
    for (&id, part) in set.iter().zip(parts) {
        plan.flags.push((id, part));
        plan.heirs.push((id, set[0]));
    }
}

/// For `map(s%x)` on a pointer `s`, flang also maps all of `s` with the first component's flags.
/// That entry follows the component, or the order of the clauses would still matter.
fn plan_unlisted_whole(plan: &mut Plan, index: usize, group: &Group) {
    let Some(whole) = group.described().filter(|_| group.parent.info.location().name().is_none()) else { return };
    let is_model = |&(_, entry): &(usize, &Entry)| entry.path.len() > 1 && !group.is_descriptor(entry);
    let Some((position, _)) =
        group.entries().enumerate().find(is_model).filter(|(_, entry)| entry.flags == whole.flags)
    else {
        return;
    };
    let planned = plan.flags.iter().find(|(id, _)| *id == (index, position)).and_then(|&(_, flags)| flags);
    let whole = group.entries().position(|entry| entry.info == whole.info);
    plan.flags.extend(planned.zip(whole).map(|(flags, whole)| ((index, whole), Some(flags))));
}

/// The flags of the first entry, and those of a second if one is needed.
fn merged(all: &[MapFlags]) -> (MapFlags, Option<MapFlags>) {
    let mut union: MapFlags = all.iter().copied().collect();
    union.set(MapFlags::IMPLICIT, all.iter().all(|flags| flags.contains(MapFlags::IMPLICIT)));
    let always: MapFlags =
        all.iter().filter(|flags| flags.contains(MapFlags::ALWAYS)).map(|&flags| flags & MapFlags::TOFROM).collect();
    if always == union & MapFlags::TOFROM {
        // This drops `storage` where a direction has joined it.
        (union.without(MapFlags::empty()), None)
    } else {
        let second = MapFlags::ALWAYS | always | union & MapFlags::IMPLICIT;
        (union.without(MapFlags::ALWAYS | always), (!always.is_empty()).then_some(second))
    }
}

/// The flags of an entry that stays only as a kernel parameter. An implicit entry may find its data
/// partly present, which is an error for an explicit one.
fn stand_in(flags: MapFlags) -> MapFlags {
    flags.without(!MapFlags::IMPLICIT)
}

fn apply<'m>(rewriter: &Rewriter<'m>, list: &MapList<'m>, plan: Plan) {
    let mut editor = Editor::new(rewriter, list.construct);
    for (index, group) in list.groups.iter().enumerate() {
        let planned = |position| plan.flags.iter().find(|(id, _)| *id == (index, position)).map(|&(_, flags)| flags);
        let parts: Vec<_> = (0..=group.members.len()).map(planned).collect();
        if parts.iter().all(Option::is_none) {
            continue;
        }
        if list.construct.kind() != ConstructKind::Target && parts.iter().all(|&part| part == Some(None)) {
            group.entries().for_each(|entry| editor.remove(entry));
            continue;
        }
        let mut group = editor.own(group);
        let mut dropped = Vec::new();
        for (position, (entry, part)) in group.entries().zip(parts).enumerate() {
            let heir = plan.heirs.iter().find(|(id, heir)| *id == (index, position) && heir.0 == index);
            match (part, heir) {
                (None, _) => {}
                (Some(None), Some(&(_, (_, heir)))) => {
                    let heir = group.entries().nth(heir).and_then(|heir| heir.argument);
                    entry.argument.zip(heir).into_iter().for_each(|(old, new)| rewriter.replace_uses(old, new));
                    dropped.push(entry.info);
                }
                (Some(flags), _) => entry.info.set_flags(rewriter, flags.unwrap_or(stand_in(entry.flags))),
            }
        }
        editor.retain_members(&mut group, |member| !dropped.contains(&member.info));
    }
    editor.finish();
}
