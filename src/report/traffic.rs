//! How each variable of a construct is passed, and how many bytes that moves.
//!
//! The figures are for one run of the construct. Data counts as absent from the device unless the
//! same function shows that it is present: inside `target data`, or after `target enter data` on every
//! path. That is a guess, as a caller may have mapped it, and an `if` clause may be false.

use super::rows::{VariableReport, total};
use crate::{
    analysis::{
        Program,
        entries::{Entry, Group, MapList},
        kernel,
        presence::{Item, Presence},
    },
    fortran::names::variable_of_privatizer,
    passes::{BYTES, CARRIER},
};
use dialects::omp::{Construct, ConstructKind, MapFlags, Target};

/// `presence` is that of the function around the construct.
pub fn measure<'m>(program: &Program<'m>, presence: Option<&Presence<'m>>, list: &MapList<'m>) -> Vec<VariableReport> {
    Meter { program, presence, earlier: Vec::new() }.construct(list)
}

struct Meter<'p, 'm> {
    program: &'p Program<'m>,
    presence: Option<&'p Presence<'m>>,
    /// The items of the construct's own entries so far.
    earlier: Vec<Item<'m>>,
}

impl<'m> Meter<'_, 'm> {
    fn construct(&mut self, list: &MapList<'m>) -> Vec<VariableReport> {
        let mut rows: Vec<VariableReport> = Vec::new();
        for group in &list.groups {
            let (name, passed) = (group.name(self.program), describe(self.program, group));
            let (bytes_to, bytes_from) = self.group(list.construct, group);
            if group.parent.info.op().is_marked(CARRIER) {
                if let Some(row) = rows.iter_mut().find(|row| row.name == name) {
                    row.bytes_to = total([row.bytes_to, bytes_to].into_iter());
                }
                continue;
            }
            let is_merged_duplicate =
                passed == "alloc" && bytes_to == Some(0) && rows.iter().any(|row| row.name == name);
            if !is_merged_duplicate {
                rows.push(VariableReport { name: name.to_owned(), passed, bytes_to, bytes_from, passes: Vec::new() });
            }
        }
        for private in list.construct.as_target().map(Target::privates).unwrap_or_default() {
            if private.map_index.is_none() {
                let name = variable_of_privatizer(private.symbol).unwrap_or(private.symbol).to_owned();
                rows.push(VariableReport {
                    name,
                    passed: "private".to_owned(),
                    bytes_to: Some(0),
                    bytes_from: Some(0),
                    passes: Vec::new(),
                });
            }
        }
        rows
    }

    fn group(&mut self, construct: Construct<'m>, group: &Group<'m>) -> (Option<u64>, Option<u64>) {
        if group.parent.info.is_by_copy() || group.parent.flags.intersects(MapFlags::LITERAL | MapFlags::ATTACH) {
            return (Some(0), Some(0));
        }
        let pointer = self.program.layout.pointer_size();
        let (mut to, mut from) = (Vec::new(), Vec::new());
        for entry in group.entries().filter(|entry| !entry.info.is_partial()) {
            let is_only = self.is_only_reference(construct, entry);
            let copies =
                |direction| entry.flags.contains(direction) && (is_only || entry.flags.contains(MapFlags::ALWAYS));
            let size = self.bytes_copied(construct, group, entry);
            to.push(if copies(MapFlags::TO) { size } else { Some(0) });
            from.push(if copies(MapFlags::FROM) { size } else { Some(0) });
            // The runtime writes the device's address into the device's descriptor.
            if entry.is_pointee()
                && is_only
                && !matches!(construct.kind(), ConstructKind::ExitData | ConstructKind::Update)
            {
                to.push(Some(pointer));
            }
        }
        (total(to.into_iter()), total(from.into_iter()))
    }

    /// The pointer travels with its data, and a parent goes without the parts that travel alone.
    fn bytes_copied(&self, construct: Construct<'m>, group: &Group<'m>, entry: &Entry<'m>) -> Option<u64> {
        let noted_size = entry.info.op().mark_number(BYTES).and_then(|size| size.try_into().ok());
        let (size, pointer) = (noted_size.or_else(|| entry.size(self.program))?, self.program.layout.pointer_size());
        if !entry.path.is_empty() {
            return size.checked_add(if entry.is_pointee() { pointer } else { 0 });
        }
        let parts =
            group.members.iter().filter(|member| member.path.len() == 1 && construct.kind() != ConstructKind::Update);
        let parts = parts.map(|part| if part.is_pointee() { Some(pointer) } else { part.size(self.program) });
        Some(size.saturating_sub(total(parts)?))
    }

    /// Whether the entry allocates or frees its data, and so copies it.
    fn is_only_reference(&mut self, construct: Construct<'m>, entry: &Entry<'m>) -> bool {
        if construct.kind() == ConstructKind::Update || entry.flags.contains(MapFlags::PRIV) {
            return true;
        }
        let item = Item::of(self.program, entry);
        let references = self.presence.map_or(0, |presence| presence.references(construct, &item).total());
        if construct.kind() == ConstructKind::ExitData {
            return references <= 1 || entry.flags.contains(MapFlags::DEL);
        }
        let is_first = !self.earlier.iter().any(|earlier| earlier.covers(&item));
        self.earlier.push(item);
        is_first && references == 0
    }
}

fn describe<'m>(program: &Program<'m>, group: &Group<'m>) -> String {
    if let Some(privatizer) = group.privatizers.first() {
        let kind = if privatizer.copy().is_some() { "firstprivate" } else { "private" };
        return format!("{kind}{}", if group.parent.info.is_by_copy() { ", by value" } else { "" });
    }
    if group.parent.info.is_by_copy() {
        let is_filler = group.is_constant_literal(program) && kernel::ignores(program, group).is_ok();
        return if is_filler { "not mapped" } else { "by value" }.to_owned();
    }
    if group.parent.flags.intersects(MapFlags::PRIV | MapFlags::LITERAL) {
        return "private".to_owned();
    }
    let flags: MapFlags = group.data().map(|entry| entry.flags).collect();
    let kind = match (flags.contains(MapFlags::TO), flags.contains(MapFlags::FROM)) {
        (true, true) => Some("tofrom"),
        (true, false) => Some("to"),
        (false, true) => Some("from"),
        (false, false) if flags.contains(MapFlags::DEL) => None,
        (false, false) => Some("alloc"),
    };
    let modifiers = [
        (MapFlags::IMPLICIT, "implicit"),
        (MapFlags::ALWAYS, "always"),
        (MapFlags::PRESENT, "present"),
        (MapFlags::DEL, "delete"),
    ];
    let words = modifiers.into_iter().filter(|&(flag, _)| flags.contains(flag)).map(|(_, word)| word);
    words.chain(kind).collect::<Vec<_>>().join(", ")
}
