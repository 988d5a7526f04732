//! A pointer that a construct lists both whole and by sections has one entry for its data, and each item copies.
//!
//! The runtime copies only for the entry that allocates or frees, so the sections of `map(to: p) map(from: p(1:3))`
//! would not move. They become parts of the data's block. OpenMP would map no more than the sections. We keep room
//! for the rest, as flang does, and settle for what is present.

use crate::{
    model::{
        entry::Entry,
        list::MapList,
        variable::{Shape, Variable},
    },
    program::Program,
    rewrite::{
        codes::Action,
        editor::{Editor, by_address},
        log::Log,
    },
};
use dialects::omp::{ConstructKind, MapFlags};

/// The descriptor and the data of one item.
#[derive(Clone)]
struct Item<'m> {
    descriptor: Entry<'m>,
    data: Entry<'m>,
}

pub struct Plan<'m> {
    /// For each pointer its items, of which the first is the variable's.
    pointers: Vec<Vec<Item<'m>>>,
    /// The variables that have the other items.
    others: Vec<Variable<'m>>,
}

pub fn plan<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    variable: &Variable<'m>,
    _: &mut Log,
) -> Option<(Plan<'m>, Action)> {
    if list.construct.kind() == ConstructKind::Update || variable.is_declare_target(program) {
        return None;
    }
    let (mut items, mut others) = (Vec::new(), Vec::new());
    if let Some(own) = whole_variable(variable) {
        others.extend(list.duplicates(program, variable).cloned());
        items.push(own);
        for other in &others {
            items.push(whole_variable(other).filter(|_| other.parent.index > variable.parent.index)?);
        }
    }
    for descriptor in variable.components().filter(|part| variable.is_descriptor(part) && part.is_listed()) {
        let data = variable.data_of(descriptor).filter(|data| data.first_use().or(descriptor.first_use()).is_none());
        items.extend(data.map(|data| Item { descriptor: descriptor.clone(), data: data.clone() }));
    }
    let mut pointers = Vec::<Vec<Item>>::new();
    for item in items {
        let is_same =
            |first: &Item| !others.is_empty() || first.descriptor.whole_name() == item.descriptor.whole_name();
        match pointers.iter_mut().find(|items| is_same(&items[0])) {
            Some(items) => items.push(item),
            None => pointers.push(vec![item]),
        }
    }
    let is_plain = |item: &Item| item.data.is_ordinary() && !item.data.info.var_type().may_hold_pointer();
    pointers.retain(|items| items.iter().all(is_plain) && items.iter().any(is_whole) && !items.iter().all(is_whole));
    (!pointers.is_empty()).then_some((Plan { pointers, others }, Action::MergedDuplicates))
}

fn whole_variable<'m>(variable: &Variable<'m>) -> Option<Item<'m>> {
    let Shape::Described(data) = variable.shape() else { return None };
    let is_pointer = variable.is_shared() && !variable.has_temporary_descriptor() && data.first_use().is_none();
    (is_pointer && variable.parent.is_listed())
        .then(|| Item { descriptor: variable.parent.clone(), data: data.clone() })
}

fn is_whole(item: &Item) -> bool {
    item.descriptor.whole_name() == item.descriptor.info.name()
}

pub fn apply<'m>(editor: &mut Editor<'_, 'm>, variable: &Variable<'m>, Plan { pointers, others }: Plan<'m>) {
    let (rewriter, mut renewed) = (editor.rewriter, editor.renew(variable));
    let builder = rewriter.before(renewed.parts()[0].info.op());
    let find = |old: &Entry| renewed.entries().find(|new| new.index == old.index).cloned();
    let (mut parts, mut dropped) = (renewed.parts().to_vec(), Vec::new());
    for items in pointers {
        let [descriptor, data] = [&items[0].descriptor, &items[0].data].map(|old| find(old).expect("it has a copy"));
        let (data, whole) = (descriptor.behind(&data), items.iter().position(is_whole).expect("the plan has found it"));
        let deletes: MapFlags = items.iter().map(|item| item.data.flags & MapFlags::DEL).collect();
        // The entry that may find only a part present must not copy more than that.
        let sends_always = items[whole].data.flags.contains(MapFlags::ALWAYS | MapFlags::TO);
        let flags = items[whole].data.flags.without(MapFlags::FROM);
        let flags = if sends_always { flags } else { flags | MapFlags::IMPLICIT };
        data.info.set_bounds(rewriter, &items[whole].data.info.bounds());
        data.info.set_flags(rewriter, flags | deletes);
        descriptor.info.set_flags(rewriter, descriptor.flags.without(MapFlags::FROM) | deletes);

        let mut own = vec![data.clone()];
        for (number, item) in items.iter().enumerate() {
            let flags = item.data.flags.without(if number == whole { MapFlags::TO } else { MapFlags::empty() });
            if flags.intersects(MapFlags::TOFROM) {
                own.push(by_address(builder, &descriptor.behind(&item.data), flags));
            }
            dropped.extend([&item.descriptor, &item.data].into_iter().filter(|_| number > 0).filter_map(find));
        }
        let position = parts.iter().position(|part| part.info == data.info).expect("it is a part");
        parts.splice(position..=position, own);
    }
    editor.set_parts(&mut renewed, parts);
    editor.retain_members(&mut renewed, |part| dropped.iter().all(|other| other.info != part.info));
    others.iter().for_each(|other| editor.empty(other));
}
