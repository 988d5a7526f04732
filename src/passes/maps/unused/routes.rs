//! The ways by which a kernel can depend on a map whose parameter it never uses.

use crate::analysis::{
    Program,
    alias::{Aliases, Storage},
    entries::{Entry, Group, MapList},
    kernel::Names,
    place::Root,
};
use crate::fortran::descriptor::Described;
use dialects::omp::MapFlags;

pub fn by_global_name<'m>(program: &Program<'m>, names: &Names<'m>, group: &Group<'m>) -> Option<&'static str> {
    let is_named = |entry: &Entry<'m>| matches!(entry.place(program).root, Root::Global(symbol) if names.globals.contains(&symbol));
    (group.is_declare_target(program) || group.entries().any(is_named))
        .then_some("the device knows this global by name")
}

pub struct Routes<'a, 'm> {
    pub program: &'a Program<'m>,
    pub aliases: &'a Aliases<'a, 'm>,
    pub list: &'a MapList<'m>,
    /// For each group of the list, whether the kernel uses its data.
    pub is_used: &'a [bool],
    /// Whether the kernel calls a function or names a global.
    pub looks_up_names: bool,
    /// Whether the module has a construct that leaves data on the device.
    pub has_data_constructs: bool,
}

impl<'m> Routes<'_, 'm> {
    /// The reason, if the program can tell that `group` is not mapped.
    pub fn find(&self, group: &Group<'m>) -> Option<&'static str> {
        if self.looks_up_names && !group.entries().all(|entry| self.is_own(entry)) {
            return Some("it may stand for a global that the kernel or its callees use");
        }
        let twins = self.list.twins(self.program, group);
        for (position, other) in self.list.groups.iter().enumerate() {
            if twins.contains(&position) || other.parent.info.is_by_copy() {
                continue;
            }
            // An attachment is a use of both the pointer and the data.
            if other.parent.flags.contains(MapFlags::ATTACH) {
                return Some("an entry in use may share its storage");
            }
            // An entry whose parameter is unused may be one that the kernel finds by name.
            let may_be_found = self.looks_up_names && !other.entries().all(|entry| self.is_own(entry));
            if !self.is_used[position] && !may_be_found {
                continue;
            }
            if group.data().any(|entry| other.data().any(|used| self.may_serve(entry, used, other.is_whole()))) {
                return Some("an entry in use may share its storage");
            }
            if group.entries().any(|entry| self.may_point_to(other, self.aliases.of_entry(entry))) {
                return Some("a pointer in an entry in use may lead to it");
            }
        }
        self.attaches_for_later(group).then_some("it may attach a component for a later kernel")
    }

    /// Whether the entry's storage is surely that of a variable which no other file can give a name.
    fn is_own(&self, entry: &Entry<'m>) -> bool {
        let place = entry.place(self.program);
        match place.root {
            Root::Global(symbol) if self.program.is_declare_target(symbol) => false,
            Root::Alloca(_) | Root::Global(_) | Root::Private(_) => {
                place.is_direct() || !self.aliases.is_exposed(self.aliases.of_entry(entry))
            }
            Root::Parameter(_) | Root::Unknown(_) => false,
        }
    }

    /// Whether the kernel may reach, through `used`, data that only `unused` brings or returns.
    fn may_serve(&self, unused: &Entry<'m>, used: &Entry<'m>, is_whole: bool) -> bool {
        let (ours, theirs) = (self.aliases.of_entry(unused), self.aliases.of_entry(used));
        if self.aliases.may_alias(ours, theirs) {
            return true;
        }
        // What is left is two dummies with one actual argument, which Fortran lets the kernel only
        // read. An entry that copies all of its variable either way cannot lean on the other then.
        let looks_after_itself = is_whole && used.flags.intersects(MapFlags::TOFROM);
        !looks_after_itself && self.aliases.may_share(ours, theirs)
    }

    /// Whether the data of `used` holds pointers, which an earlier construct may have attached.
    fn may_point_to(&self, used: &Group<'m>, storage: Storage<'m>) -> bool {
        // The dynamic type of a polymorphic object may have more components than the map shows.
        let may_be_extended = used.parent.info.var_type().is_descriptor_of_record();
        let mut holders = used.entries().filter(|entry| !entry.path.is_empty() || used.described().is_none());
        holders.any(|holder| {
            let holds_pointers = may_be_extended || holder.info.var_type().may_hold_pointer();
            holds_pointers && self.aliases.may_lead_to(self.aliases.of_entry(holder), storage)
        })
    }

    /// An attachment outlasts the construct if the structure and the data are both present.
    fn attaches_for_later(&self, group: &Group<'m>) -> bool {
        let is_component = |member: &&Entry<'m>| member.is_pointee() && member.path.len() > 1;
        group
            .members
            .iter()
            .filter(is_component)
            .any(|member| self.has_data_constructs || self.aliases.is_open(self.aliases.at(member.info.address())))
    }
}
