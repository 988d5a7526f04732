//! The ways by which a kernel can depend on a map whose parameter it never uses.

use crate::{
    analysis::{Facts, alias::StorageSet, kernel, presence::Resident},
    fortran::descriptor::Described,
    model::{entry::Entry, variable::Variable},
    program::place::Root,
    rewrite::codes::Reason,
};
use dialects::omp::MapFlags;

/// What one kernel can reach. Each question takes the same time, however many maps there are.
pub struct Routes<'a, 'm> {
    facts: &'a Facts<'m>,
    resident: &'a Resident<'a, 'm>,
    /// Whether the kernel calls a function or names a global.
    looks_up_names: bool,
    /// An attachment is a use of both a pointer and its data.
    has_attachment: bool,
    /// The data of the entries in use.
    in_use: StorageSet<'a, 'm>,
    /// That part of it which an entry of its own does not copy whole, either way.
    leaning: StorageSet<'a, 'm>,
    /// What pointers in that data may lead to. An earlier construct may have attached them.
    pointed_to: StorageSet<'a, 'm>,
}

impl<'a, 'm> Routes<'a, 'm> {
    pub fn new(facts: &'a Facts<'m>, resident: &'a Resident<'a, 'm>, looks_up_names: bool) -> Self {
        let [in_use, leaning, pointed_to] = [(); 3].map(|()| StorageSet::new(facts.aliases()));
        Self { facts, resident, looks_up_names, has_attachment: false, in_use, leaning, pointed_to }
    }

    pub fn add_used(&mut self, variable: &Variable<'m>) {
        if variable.parent.info.is_by_copy() || self.is_bare_shape(variable) {
            return;
        }
        let aliases = self.facts.aliases();
        self.has_attachment |= variable.parent.flags.contains(MapFlags::ATTACH);
        let is_whole = variable.is_whole();
        for entry in variable.data() {
            let storage = aliases.of_map(entry.info);
            self.in_use.insert(storage);
            if !is_whole || !entry.flags.intersects(MapFlags::TOFROM) {
                self.leaning.insert(storage);
            }
        }
        // The dynamic type of a polymorphic object may have more components than the map shows.
        let may_be_extended = variable.parent.info.var_type().is_descriptor_of_derived();
        let skipped = usize::from(variable.described().is_some());
        for holder in variable.entries().skip(skipped) {
            if may_be_extended || holder.info.var_type().may_hold_pointer() {
                self.pointed_to.extend(aliases.reachable_from(aliases.of_map(holder.info)));
            }
        }
    }

    /// An entry whose parameter is unused may be one that the kernel finds by name.
    pub fn add_unused(&mut self, variable: &Variable<'m>) {
        self.has_attachment |= variable.parent.flags.contains(MapFlags::ATTACH);
        if self.may_be_found_by_name(variable) {
            self.add_used(variable);
        }
    }

    /// The reason, if the program can tell that `variable` is not mapped.
    pub fn find(&self, variable: &Variable<'m>) -> Option<Reason> {
        if self.may_be_found_by_name(variable) {
            return Some(Reason::UnusedMayBeGlobal);
        }
        if self.has_attachment || variable.data().any(|entry| self.may_serve(entry)) {
            return Some(Reason::UnusedAliased);
        }
        if variable.entries().any(|entry| self.pointed_to.may_share(self.facts.aliases().of_map(entry.info))) {
            return Some(Reason::UnusedPointedTo);
        }
        if variable.parts().iter().any(|member| self.attaches_for_later(member)) {
            return Some(Reason::UnusedAttaches);
        }
        None
    }

    /// Whether the variable is a copy of a descriptor, which leads the kernel to no data.
    fn is_bare_shape(&self, variable: &Variable<'m>) -> bool {
        variable.parent.flags.contains(MapFlags::PRIV)
            && variable.parent.info.var_type().is_descriptor()
            && variable.is_one_entry()
            && kernel::reads_only_shape(self.facts, variable).is_ok()
    }

    fn may_be_found_by_name(&self, variable: &Variable<'m>) -> bool {
        self.looks_up_names && !variable.entries().all(|entry| self.is_own(entry))
    }

    /// Whether the entry's storage is surely that of a variable which no other file can give a name.
    fn is_own(&self, entry: &Entry<'m>) -> bool {
        let (place, aliases) = (entry.place(self.facts), self.facts.aliases());
        match place.root {
            Root::Global(symbol) if self.facts.may_be_declare_target(symbol) => false,
            Root::Alloca(_) | Root::Global(_) | Root::Private(_) => {
                place.is_direct() || !aliases.is_exposed(aliases.of_map(entry.info))
            }
            Root::Parameter(_) | Root::Unknown(_) => false,
        }
    }

    /// Whether the kernel may reach, through an entry in use, data that only `unused` brings or returns.
    /// Two dummies with one actual argument do not alias, as Fortran lets the kernel only read them. But
    /// the one in use may still lean on the other's copy.
    fn may_serve(&self, unused: &Entry<'m>) -> bool {
        let storage = self.facts.aliases().of_map(unused.info);
        self.in_use.may_alias(storage) || self.leaning.may_share(storage)
    }

    /// An attachment outlasts the construct if the structure and the data are both present.
    fn attaches_for_later(&self, member: &Entry<'m>) -> bool {
        let is_component = member.is_pointee() && member.depth() > 1;
        is_component && self.resident.may_hold(self.facts.aliases().at(member.info.address()))
    }
}
