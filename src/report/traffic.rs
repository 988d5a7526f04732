//! How each variable of a construct is passed, and how many bytes that moves.
//!
//! The figures are for one run of the construct. Data counts as absent from the device unless the
//! same function shows that it is present: inside `target data`, or after `target enter data` on every
//! path. That is a guess, as a caller may have mapped it, and an `if` clause may be false.

use super::{
    amount::Amount,
    rows::{Traffic, VariableReport},
};
use crate::{
    analysis::{
        kernel,
        presence::{Item, Presence},
    },
    fortran::names::{as_written, variable_of_privatizer},
    model::{
        entry::Entry,
        list::MapList,
        variable::{Sharing, UNNAMED, Variable},
    },
    program::{Program, place::Root},
    rewrite::marks::{BYTES, EXTRA_ARGUMENT, PACKED},
};
use dialects::{
    llvm::Global,
    omp::{Construct, ConstructKind, MapFlags, Target},
};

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
        for variable in &list.variables {
            let (name, passed) = (variable.name(self.program), describe(self.program, variable));
            let traffic = self.variable(list.construct, variable);
            let namesake = rows.iter_mut().find(|row| row.name == name);
            if variable.parent.info.op().is_marked(EXTRA_ARGUMENT) {
                namesake.into_iter().for_each(|row| row.traffic = Traffic::total([&row.traffic, &traffic].into_iter()));
                continue;
            }
            let is_merged_duplicate = passed == "alloc" && namesake.is_some();
            if traffic != Traffic::default() || !(is_merged_duplicate || name == UNNAMED) {
                rows.push(VariableReport::new(name, &passed, traffic));
            }
        }
        for item in list.device_addresses() {
            // LLVM passes any other address as it is.
            let is_mapped = item.parent.flags.contains(MapFlags::ALWAYS);
            let traffic = if is_mapped { self.variable(list.construct, &item) } else { Traffic::default() };
            let name = item.name(self.program);
            // flang also makes such an item of each `is_device_ptr`.
            if !rows.iter().any(|row| row.name == name) {
                rows.push(VariableReport::new(name, "device address", traffic));
            }
        }
        for private in list.construct.as_target().map(Target::privates).unwrap_or_default() {
            if private.map_index.is_none() {
                let name = variable_of_privatizer(private.symbol).unwrap_or(private.symbol);
                rows.push(VariableReport::new(name, "private", Traffic::default()));
            }
        }
        rows
    }

    fn variable(&mut self, construct: Construct<'m>, variable: &Variable<'m>) -> Traffic {
        if variable.parent.info.is_by_copy() || variable.parent.flags.intersects(MapFlags::LITERAL | MapFlags::ATTACH) {
            return Traffic::default();
        }
        let (mut to, mut from, mut items) = (Vec::new(), Vec::new(), Vec::new());
        for (position, entry) in variable.entries().enumerate().filter(|(_, entry)| !entry.is_container()) {
            let item = Item::of(self.program, entry);
            let is_only = self.is_only_reference(construct, entry, &item);
            items.extend(Some(item).filter(|_| !is_private_copy(entry)));
            let copies =
                |direction| entry.flags.contains(direction) && (is_only || entry.flags.contains(MapFlags::ALWAYS));
            let size = self.bytes_copied(construct, variable, entry, variable.spelling(position));
            to.extend(copies(MapFlags::TO).then(|| size.clone()));
            from.extend(copies(MapFlags::FROM).then_some(size));
            // The runtime writes the device's address into the device's descriptor, or its pointer for `link`.
            let is_entered = is_only && !matches!(construct.kind(), ConstructKind::ExitData | ConstructKind::Update);
            if is_entered && (entry.is_pointee() || self.device_global(entry).is_some()) {
                to.push(Amount::fixed(self.program.layout.pointer_size()));
            }
        }
        // The members of a structure are copied whenever the structure is new.
        self.earlier.extend(items);
        Traffic { to: to.into_iter().sum(), from: from.into_iter().sum() }
    }

    /// The pointer travels with its data, and a parent goes without the parts that travel alone.
    fn bytes_copied(
        &self,
        construct: Construct<'m>,
        variable: &Variable<'m>,
        entry: &Entry<'m>,
        name: Option<&str>,
    ) -> Amount {
        let (size, pointer) = (self.size(entry, name), self.program.layout.pointer_size());
        if !entry.is_parent() {
            return [size, Amount::fixed(if entry.is_pointee() { pointer } else { 0 })].into_iter().sum();
        }
        let parts =
            variable.parts().iter().filter(|member| member.depth() == 1 && construct.kind() != ConstructKind::Update);
        let parts: Amount =
            parts.map(|part| if part.is_pointee() { Amount::fixed(pointer) } else { self.size(part, None) }).sum();
        match (size.bytes(), parts.bytes()) {
            (Some(size), Some(parts)) => Amount::fixed(size.saturating_sub(parts)),
            (None, Some(0)) => size,
            _ => Amount::unknown(),
        }
    }

    fn size(&self, entry: &Entry<'m>, name: Option<&str>) -> Amount {
        let noted_size = entry.info.op().mark_number(BYTES).and_then(|size| size.try_into().ok());
        let (name, element) = (name.map(as_written), self.program.layout.size(entry.info.var_type().innermost()));
        match (noted_size.or_else(|| entry.size(self.program)), name.zip(element)) {
            _ if noted_size == Some(0) => Amount::fixed(0),
            // A mapper adds the components.
            _ if entry.info.mapper().is_some() => Amount::unknown(),
            (Some(size), _) => Amount::fixed(size),
            // Strings and private buffers are counted in bytes.
            (None, Some((name, 1))) => Amount::times(1, format!("sizeof({name})")),
            (None, Some((name, element))) => Amount::times(element, format!("size({name})")),
            (None, None) => Amount::unknown(),
        }
    }

    /// Whether the entry allocates or frees its data, and so copies it.
    fn is_only_reference(&self, construct: Construct<'m>, entry: &Entry<'m>, item: &Item<'m>) -> bool {
        if construct.kind() == ConstructKind::Update || is_private_copy(entry) {
            return true;
        }
        if self.device_global(entry).is_some_and(Global::is_always_on_device) {
            return false;
        }
        let references = self.presence.map_or(0, |presence| presence.references(construct, item).total());
        if construct.kind() == ConstructKind::ExitData {
            return references <= 1 || entry.flags.contains(MapFlags::DEL);
        }
        references == 0 && !self.earlier.iter().any(|earlier| earlier.covers(item))
    }

    /// The `declare target` variable in which the entry lies.
    fn device_global(&self, entry: &Entry<'m>) -> Option<Global<'m>> {
        let place = entry.place(self.program);
        let Root::Global(symbol) = place.root else { return None };
        self.program.global(symbol).filter(|global| place.is_direct() && global.is_declare_target())
    }
}

fn is_private_copy(entry: &Entry) -> bool {
    entry.flags.contains(MapFlags::PRIV) || entry.info.op().is_marked(PACKED)
}

fn describe<'m>(program: &Program<'m>, variable: &Variable<'m>) -> String {
    let by_value = if variable.parent.info.is_by_copy() { ", by value" } else { "" };
    match variable.sharing() {
        Sharing::Privatized if variable.privatizers[0].copy().is_some() => return format!("firstprivate{by_value}"),
        Sharing::Privatized => return format!("private{by_value}"),
        Sharing::ByValue if variable.is_constant_literal(program) && kernel::ignores(program, variable).is_ok() => {
            return "not mapped".to_owned();
        }
        Sharing::ByValue => return "by value".to_owned(),
        _ if is_private_copy(&variable.parent) || variable.parent.flags.contains(MapFlags::LITERAL) => {
            return "private".to_owned();
        }
        Sharing::Shared | Sharing::Buffer => {}
    }
    let flags: MapFlags = variable.data().map(|entry| entry.flags).collect();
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
