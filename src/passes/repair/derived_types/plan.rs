//! Decides what each entry that holds structures needs.

use super::{
    declared,
    emit::{Recipe, Site},
    traversal::{Rules, Traversal},
    types::Types,
    usage::Named,
};
use crate::{
    analysis::{Facts, host_eval::HostEvaluation, kernel, reach::Indirection},
    fortran::{
        descriptor::{Described, DescriptorKind},
        mappers,
        names::procedure_name,
    },
    kernel_plan::Assumption,
    model::{
        entry::Entry,
        list::MapList,
        variable::{Origin, Shape, Variable},
    },
    rewrite::{
        codes::{Action, Reason},
        map_type,
    },
};
use dialects::{
    llvm::Function,
    omp::{ConstructKind, MapFlags, Mapper},
};
use native::abi;
use std::ops::Range;

/// The new state of one entry.
#[derive(Clone)]
pub struct Fix<'m> {
    /// Its position among the variable's entries.
    pub position: usize,
    pub mapper: NewMapper<'m>,
    /// The position of a member that names the mapper in this entry's place. `runtime/helpers/mapper.c` says why.
    pub mapper_part: Option<usize>,
    /// With no mapper of its own, it has to take the size of its structure from its descriptor.
    pub has_dynamic_size: bool,
    /// It now maps all of its structure, and the variable loses the members that flang has added.
    pub becomes_whole: bool,
    pub action: Action,
    pub assumption: Option<Assumption>,
}

#[derive(Clone)]
pub enum NewMapper<'m> {
    None,
    /// None, and the entry is these bytes of the structure.
    Bytes(u64),
    Declared(Mapper<'m>),
    Ours(Recipe<'m>),
}

pub struct Planner<'a, 'm> {
    pub program: &'a Facts<'m>,
    pub types: &'a Types<'m>,
    pub list: &'a MapList<'m>,
}

/// Whether the entry's elements are structures of one of flang's types.
pub fn holds_derived(entry: &Entry) -> bool {
    let name = entry.info.var_type().innermost().structure_name();
    name.is_some_and(|name| name.starts_with("_Q") && !name.starts_with("_QM__fortran"))
}

impl<'m> Planner<'_, 'm> {
    /// None if the entry is right as it is.
    pub fn plan(&self, variable: &Variable<'m>, position: usize, entry: &Entry<'m>) -> Result<Option<Fix<'m>>, Reason> {
        let program = self.program;
        let mapper = entry.info.mapper_name().and_then(|name| Mapper::cast(program.symbols.get(name)?));
        let users = mapper.filter(|&mapper| mappers::is_declared(mapper));
        let is_ours = mapper.is_some_and(|mapper| users.is_none() && !mappers::is_generated(mapper))
            || variable.parts_of(entry).any(|part| self.carries_mapper(entry, part));
        let is_mapped = MapFlags::ORDINARY.union(MapFlags::OMPX_HOLD).contains(entry.flags) && !entry.info.is_by_copy();
        if is_ours || !is_mapped || !is_wanted_whole(variable, entry) {
            return Ok(None);
        }
        let ty = entry.info.var_type().innermost();
        let mut fix = Fix {
            position,
            mapper: NewMapper::None,
            mapper_part: None,
            has_dynamic_size: false,
            becomes_whole: false,
            action: Action::OneBlock,
            assumption: None,
        };
        if let Some(mapper) = users {
            return Ok(self.through_declared(variable, entry, mapper, fix));
        }
        let padding = self.padding_to_leave(variable, entry);
        let unpadded = |fix| {
            let bytes = program.layout.size(ty).filter(|_| padding > 0)? - padding;
            Some(Fix { mapper: NewMapper::Bytes(bytes), action: Action::LeftPadding, ..fix })
        };
        let table = self.types.table_of(program, ty);
        let may_be_longer = table.is_some_and(|table| self.may_be_longer(variable, entry, table));
        if mapper.is_none() && !ty.may_hold_pointer() && !may_be_longer {
            return Ok(unpadded(fix));
        }
        let table = table.ok_or(Reason::UnknownDerivedType)?;

        let mut rules = self.rules(variable, mapper.is_some());
        let declared = rules.procedure.and_then(|procedure| self.types.declared_mapper(table, procedure));
        let is_update = self.list.construct.kind() == ConstructKind::Update;
        if let Some(declared) =
            declared.filter(|_| is_update && variable.is_itself(entry) && variable.parts_of(entry).next().is_none())
        {
            // The entry and the exit have used it, and may have left only some of the structure present.
            let plain = Fix { mapper: NewMapper::Declared(declared), action: Action::DeclaredMapper, ..fix };
            return Ok(self.through_declared(variable, entry, declared, plain.clone()).or(Some(plain)));
        }

        let is_partial = entry.is_container();
        if is_partial
            && entry.flags.contains(MapFlags::IMPLICIT)
            && self.stays_within(variable, &self.bytes_of_members(variable))
        {
            return Ok(None);
        }
        if self.may_skip(variable, entry) {
            (rules.unreached, fix.assumption) = self.unreached_bytes(variable, table);
        }
        let has_added = variable.is_itself(entry) && variable.parts().iter().any(|one| variable.has_added(one));
        if has_added && !is_partial && mapper.is_none() && self.members_suffice(variable, entry, &rules, table)? {
            return Ok(None);
        }
        fix.becomes_whole = has_added || (is_partial && entry.is_parent() && !variable.is_one_entry());
        let is_dropped = |part| fix.becomes_whole && variable.has_added(part);
        let listed: Vec<_> = variable.parts_of(entry).filter(|part| !part.is_pointee() && !is_dropped(part)).collect();
        if !listed.is_empty() && entry.is_array() {
            return Err(Reason::ArrayBesideComponents);
        }
        rules.skipped_offsets.extend(listed.iter().filter_map(|part| self.offset_in(entry, part)));

        let may_be_carried = !is_update && variable.is_itself(entry);
        let mapper_part = listed.iter().find(|part| may_be_carried && self.can_carry_mapper(entry, part));
        let mut site = self.site(variable, entry, mapper_part.is_none() && entry.is_parent() && !listed.is_empty());
        let is_described = site.form.is_some();
        if mapper_part.is_some() {
            let form = site.form.filter(|form| form.names_type && !self.types.extensions(table).is_empty());
            let kind = if entry.is_pointee() { abi::SITE_MEMBER_OF_DESCRIBED } else { abi::SITE_MEMBER };
            site = Site { kind, flags: map_type::of(entry.flags), form };
            fix.has_dynamic_size = form.is_some();
        }
        let traversal =
            Traversal::plan(program, self.types, &rules, table, is_described).ok_or(Reason::UnknownDerivedType)?;
        // A later pass needs the type of a structure whose pointers come back.
        let keeps_type = padding > 0 && entry.flags.contains(MapFlags::FROM);
        if !traversal.is_flat() || may_be_longer || keeps_type {
            let size = program.layout.size(ty).ok_or(Reason::NoFixedSize)?;
            let occasion = self.occasion(entry, mapper.is_some());
            let is_passed_over = variable.origin() == Origin::Implicit && !self.may_pass(variable, size);
            let foreign_occasion = (!is_passed_over && !variable.is_privatized()).then(|| self.occasion(entry, false));
            let room = None;
            fix.mapper = NewMapper::Ours(Recipe {
                traversal,
                structure: ty,
                size,
                padding,
                site,
                occasion,
                foreign_occasion,
                room,
            });
            fix.mapper_part = mapper_part.and_then(|member| variable.entries().position(|one| one.info == member.info));
            fix.action = if rules.unreached.is_empty() { Action::MappedComponents } else { Action::SkippedComponents };
        } else if padding > 0 || (mapper.is_none() && !entry.is_container()) {
            return Ok(unpadded(fix));
        }
        if entry.is_container() {
            fix.action = Action::MappedWholeStructure;
        }
        Ok(Some(fix))
    }

    /// For an entry with a mapper of the user's. None leaves it to LLVM's function for that.
    fn through_declared(
        &self,
        variable: &Variable<'m>,
        entry: &Entry<'m>,
        mapper: Mapper<'m>,
        fix: Fix<'m>,
    ) -> Option<Fix<'m>> {
        // An update counts no reference. Only the runs of a section need a function that we can call.
        let is_right = self.list.construct.kind() == ConstructKind::Update && !entry.is_array();
        let structure = entry.info.var_type().innermost();
        if is_right || !variable.is_shared() || variable.parts_of(entry).next().is_some() || mapper.ty() != structure {
            return None;
        }
        let (program, rules) = (self.program, Rules { mapper: Some(mapper), ..self.rules(variable, true) });
        let recipe = Recipe {
            traversal: Traversal::plan(program, self.types, &rules, self.types.table_of(program, structure)?, false)?,
            structure,
            size: program.layout.size(structure)?,
            padding: 0,
            site: self.site(variable, entry, false),
            occasion: self.occasion(entry, true),
            foreign_occasion: None,
            room: Some(declared::room(program, mapper)?),
        };
        Some(Fix { mapper: NewMapper::Ours(recipe), action: Action::DeclaredMapper, ..fix })
    }

    /// Whether the entry's structures may have a dynamic type that extends the declared one, and that matters here.
    ///
    /// By this stage nothing says `class`. But flang maps a dummy through a copy of its descriptor only if it is
    /// polymorphic or optional, or an array on a target.
    fn may_be_longer(&self, variable: &Variable<'m>, entry: &Entry<'m>, table: &'m str) -> bool {
        let is_described = self.site(variable, entry, false).form.is_some();
        let Some(size) = self.types.get(table).map(|own| own.size).filter(|_| is_described) else { return false };
        let is_target = self.list.construct.as_target().is_some();
        let is_dummy =
            variable.is_itself(entry) && variable.has_temporary_descriptor() && !(is_target && entry.is_array());
        let is_longer = |extension: &&str| self.types.get(extension).is_some_and(|other| other.size > size);
        (is_dummy || self.types.extensions(table).iter().any(is_longer))
            && variable.is_shared()
            && variable.parts_of(entry).next().is_none()
            && (!variable.is_itself(entry) || self.may_pass(variable, size))
    }

    /// Whether more may be needed of the variable than its first `size` bytes.
    fn may_pass(&self, variable: &Variable<'m>, size: u64) -> bool {
        self.list.construct.as_target().is_none()
            || !self.stays_within(variable, std::slice::from_ref(&(0..size as i64)))
    }

    /// Whether the members that flang has added are all the components that have to move.
    fn members_suffice(
        &self,
        variable: &Variable<'m>,
        entry: &Entry<'m>,
        rules: &Rules<'m>,
        table: &'m str,
    ) -> Result<bool, Reason> {
        let mut rules = rules.clone();
        let descriptors = variable.parts_of(entry).filter(|part| !part.is_pointee());
        rules.skipped_offsets.extend(descriptors.filter_map(|part| self.offset_in(entry, part)));
        let traversal = Traversal::plan(self.program, self.types, &rules, table, entry.is_pointee());
        Ok(traversal.ok_or(Reason::UnknownDerivedType)?.is_flat())
    }

    /// Whether the member lies in the structure, and has no use for a mapper of its own.
    fn can_carry_mapper(&self, structure: &Entry<'m>, member: &Entry<'m>) -> bool {
        let needs_own = holds_derived(member) && member.info.var_type().may_hold_pointer();
        !needs_own && member.info.mapper().is_none() && self.offset_in(structure, member).is_some()
    }

    /// Whether an earlier run has left the structure's mapper with the member.
    fn carries_mapper(&self, structure: &Entry<'m>, member: &Entry<'m>) -> bool {
        let mapper = member.info.mapper_name().and_then(|name| Mapper::cast(self.program.symbols.get(name)?));
        !member.is_pointee() && mapper.is_some_and(|mapper| mapper.ty() == structure.info.var_type())
    }

    fn occasion(&self, entry: &Entry<'m>, had_mapper: bool) -> abi::mapper_occasion {
        match self.list.construct.kind() {
            ConstructKind::Update => abi::OCCASION_UPDATE,
            ConstructKind::ExitData => abi::OCCASION_EXIT,
            ConstructKind::EnterData if !had_mapper && !entry.is_container() => abi::OCCASION_PROVISIONAL_ENTRY,
            _ => abi::OCCASION_ENTRY,
        }
    }

    /// The runtime skips an update of what is only partly present. A structure whose components are all
    /// listed is present up to the end of the last, so its update must end there too.
    fn padding_to_leave(&self, variable: &Variable<'m>, entry: &Entry<'m>) -> u64 {
        let is_update = self.list.construct.kind() == ConstructKind::Update;
        let is_alone = matches!(variable.shape(), Shape::Scalar) && entry.is_structure() && !entry.is_container();
        let padding = self.program.layout.tail_padding(entry.info.var_type());
        padding.filter(|_| is_update && is_alone).unwrap_or(0)
    }

    fn rules(&self, variable: &Variable<'m>, had_mapper: bool) -> Rules<'m> {
        let construct = self.list.construct;
        let mut rules = Rules::default();
        if !variable.is_privatized() {
            rules.procedure = Some(Function::around(construct.op()).map_or("", procedure_name));
        }
        if let Some(target) = construct.as_target().filter(|_| had_mapper) {
            rules.followed = Some(Named::by(self.program, self.types, target).pointers_in_use(self.types));
        }
        rules
    }

    fn site(&self, variable: &Variable<'m>, entry: &Entry<'m>, keeps_members: bool) -> Site {
        if keeps_members {
            let implicit = if entry.flags.contains(MapFlags::IMPLICIT) { abi::MAP_IMPLICIT.into() } else { 0 };
            return Site {
                kind: abi::SITE_PARENT,
                flags: implicit | map_type::of(entry.flags & MapFlags::DEL),
                form: None,
            };
        }
        let describes =
            |other: &&Entry<'m>| variable.is_descriptor(other) && other.info.var_ptr() == entry.info.var_ptr();
        match variable.entries().find(describes).map(|descriptor| descriptor.info.var_type()) {
            Some(ty) if entry.is_pointee() && ty.is_descriptor_of_derived() => {
                Site { kind: abi::SITE_DESCRIBED, flags: 0, form: Some(DescriptorKind::of(ty)) }
            }
            _ => Site { kind: abi::SITE_PLAIN, flags: 0, form: None },
        }
    }

    /// Where a component lies in the structure that `whole` maps.
    fn offset_in(&self, whole: &Entry<'m>, part: &Entry<'m>) -> Option<u64> {
        Some(whole.field_of(self.program, part)?.1)
    }

    fn bytes_of_members(&self, variable: &Variable<'m>) -> Vec<Range<i64>> {
        let bytes = |member: &Entry<'m>| {
            let start = self.offset_in(&variable.parent, member)? as i64;
            Some(start..start + member.size(self.program)? as i64)
        };
        variable.parts().iter().filter(|member| !member.is_pointee()).filter_map(bytes).collect()
    }

    /// Whether the kernel and its loop bounds provably touch no other bytes of the variable's structure.
    pub fn stays_within(&self, variable: &Variable<'m>, bytes: &[Range<i64>]) -> bool {
        let role = if variable.described().is_some() { Indirection::Descriptor } else { Indirection::Address };
        !variable.is_declare_target(self.program)
            && self.list.duplicates(self.program, variable).next().is_none()
            && kernel::stays_within(self.program, self.list, variable, bytes).is_ok()
            && HostEvaluation::of(self.program, self.list.target()).stays_within(variable, role, bytes)
    }
}

/// Whether the structures are meant, and are not there just to hold listed components.
fn is_wanted_whole<'m>(variable: &Variable<'m>, entry: &Entry<'m>) -> bool {
    if variable.parts_of(entry).next().is_none() || entry.info.mapper().is_some() {
        return true;
    }
    let is_meant = match variable.origin() {
        Origin::Implicit => true,
        Origin::Listed => !entry.is_array(),
        Origin::Added if entry.is_array() => return false,
        Origin::Added | Origin::Unknown => false,
    };
    variable.is_itself(entry) && (is_meant || (entry.is_parent() && !entry.is_container()))
}
