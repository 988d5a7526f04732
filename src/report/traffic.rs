//! How each variable of a construct is passed, and how many bytes that moves.
//!
//! The figures are for one run of the construct. Data counts as absent from the device unless the
//! same function shows that it is present: inside `target data`, or after `target enter data`.

use super::{VariableReport, total};
use crate::analysis::{
    Program,
    entries::{Entry, Group, MapList},
    flow::Flows,
    kernel,
    place::Place,
};
use crate::fortran::names::variable_in_symbol;
use dialects::{
    ir::Op,
    llvm::constant_integer,
    omp::{Construct, ConstructKind, MapFlags, Target},
};
use rustc_hash::FxHashMap;

/// The constructs that hold a reference to some data, oldest first, each with the bytes that it maps.
type Holders<'m> = FxHashMap<Place<'m>, Vec<(Construct<'m>, Option<(i64, u64)>)>>;

/// `lists` are in the order of the text, and so is the result.
pub fn measure<'m>(program: &Program<'m>, lists: &[MapList<'m>]) -> Vec<Vec<VariableReport>> {
    let mut meter = Meter { program, holders: Holders::default(), flows: Flows::default() };
    lists.iter().map(|list| meter.construct(list)).collect()
}

struct Meter<'p, 'm> {
    program: &'p Program<'m>,
    holders: Holders<'m>,
    flows: Flows<'m>,
}

impl<'m> Meter<'_, 'm> {
    fn construct(&mut self, list: &MapList<'m>) -> Vec<VariableReport> {
        let mut rows: Vec<VariableReport> = Vec::new();
        for group in &list.groups {
            let (name, passed) = (group.name(self.program), describe(self.program, group));
            let (bytes_to, bytes_from) = self.group(list.construct, group);
            let is_merged_duplicate =
                passed == "alloc" && bytes_to == Some(0) && rows.iter().any(|row| row.name == name);
            if !is_merged_duplicate {
                rows.push(VariableReport { name: name.to_owned(), passed, bytes_to, bytes_from, passes: Vec::new() });
            }
        }
        for private in list.construct.as_target().map(Target::privates).unwrap_or_default() {
            if private.map_index.is_none() {
                let name = variable_in_symbol(private.symbol).unwrap_or(private.symbol).to_owned();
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
        if group.parent.info.is_by_copy() {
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
        let (size, pointer) = (entry.size(self.program)?, self.program.layout.pointer_size());
        if !entry.path.is_empty() {
            return size.checked_add(if entry.is_pointee() { pointer } else { 0 });
        }
        let parts =
            group.members.iter().filter(|member| member.path.len() == 1 && construct.kind() != ConstructKind::Update);
        let parts = parts.map(|part| if part.is_pointee() { Some(pointer) } else { part.size(self.program) });
        Some(size.saturating_sub(total(parts)?))
    }

    /// Whether the entry allocates or frees its data, and so copies it. Counts its reference.
    fn is_only_reference(&mut self, construct: Construct<'m>, entry: &Entry<'m>) -> bool {
        if construct.kind() == ConstructKind::Update || entry.flags.contains(MapFlags::PRIV) {
            return true;
        }
        let (place, range) = (entry.place(self.program), self.range(entry));
        let holders = self.holders.entry(place.object()).or_default();
        // References of targets and of regions that have ended are gone.
        holders.retain(|&(holder, _)| {
            holder.kind() == ConstructKind::EnterData
                || holder == construct
                || construct.op().ancestors().any(|op| op == holder.op())
        });
        let mut holds = |&(holder, held): &(Construct<'m>, Option<(i64, u64)>)| {
            let covers = held.zip(range).is_none_or(|((start, size), (inner, _))| {
                inner.checked_sub(start).is_some_and(|gap| (0..size as i64).contains(&gap))
            });
            covers
                && (holder.kind() != ConstructKind::EnterData || precedes(&mut self.flows, holder.op(), construct.op()))
        };
        let held: Vec<_> = (0..holders.len()).filter(|&index| holds(&holders[index])).collect();
        if construct.kind() != ConstructKind::ExitData {
            holders.push((construct, range));
            return held.is_empty();
        }
        let released = if entry.flags.contains(MapFlags::DEL) { held.len() } else { 1 };
        held.iter().rev().take(released).for_each(|&index| _ = holders.remove(index));
        held.len() <= released
    }

    /// Where the entry starts in its object, and its size, if both are constant.
    fn range(&self, entry: &Entry<'m>) -> Option<(i64, u64)> {
        let mut stride = self.program.layout.size(entry.info.var_type().innermost())? as i64;
        let mut start = entry.place(self.program).offset()?;
        for bounds in entry.info.bounds() {
            start = start.checked_add(constant_integer(bounds.lower()?)?.checked_mul(stride)?)?;
            stride = stride.checked_mul(bounds.extent().and_then(constant_integer).unwrap_or(0))?;
        }
        Some((start, entry.size(self.program)?))
    }
}

/// Whether `earlier`, which comes first in the text, runs on every path to `later`.
fn precedes<'m>(flows: &mut Flows<'m>, earlier: Op<'m>, later: Op<'m>) -> bool {
    // A directive that has been put in a task of its own stands where that task does.
    let is_wrapper = |task: &Op| task.has_dependences() && Construct::cast(*task).is_none();
    let Some(home) = earlier.parent().filter(is_wrapper).unwrap_or(earlier).block() else { return false };
    let mut blocks = std::iter::once(later).chain(later.ancestors()).filter_map(Op::block);
    earlier == later
        || blocks
            .find(|block| block.region() == home.region())
            .is_some_and(|block| flows.around(home).dominates(home, block))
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
    if group.parent.flags.contains(MapFlags::PRIV) {
        return "private".to_owned();
    }
    let flags: MapFlags = group.data().map(|entry| entry.flags).collect();
    let kind = match (flags.contains(MapFlags::TO), flags.contains(MapFlags::FROM)) {
        (true, true) => Some("tofrom"),
        (true, false) => Some("to"),
        (false, true) => Some("from"),
        (false, false) => (!flags.contains(MapFlags::DEL)).then_some("alloc"),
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
