//! Where the entries of a derived type lie, relative to each other.

use super::{
    entry::Entry,
    variable::{Origin, Variable},
};
use crate::{
    fortran::{descriptor::Described, names::is_added_component},
    program::Program,
};
use dialects::{
    ir::{Builder, Type, Value},
    llvm::constant_integer,
    omp::Bounds,
};
use std::ops::Range;

impl<'m> Entry<'m> {
    /// Whether it is `other`, lies in that, or lies behind one of its pointers.
    pub fn is_within(&self, other: &Self) -> bool {
        self.path.starts_with(&other.path)
    }

    pub fn is_same_field(&self, other: &Self) -> bool {
        self.path == other.path
    }

    /// How many fields lead to it from the parent. The data of a descriptor counts as its first field.
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// The type of the field that `part` stands for, and its offset, if it lies in this structure itself.
    pub fn field_of(&self, program: &Program<'m>, part: &Self) -> Option<(Type<'m>, u64)> {
        let (mut ty, mut offset) = (self.info.var_type(), 0);
        for &field in part.path.strip_prefix(&self.path[..])? {
            let field = usize::try_from(field).ok().filter(|_| ty.is_named_structure())?;
            offset += program.layout.field_offset(ty, field)?;
            ty = *ty.fields()?.get(field)?;
        }
        Some((ty, offset))
    }

    /// Computes the address of that field.
    pub fn address_of(&self, builder: Builder<'_, 'm>, part: &Self) -> Value<'m> {
        let fields: Vec<_> = part.path[self.path.len()..].iter().map(|&field| field as i32).collect();
        builder.field_address(self.base(builder), self.info.var_type(), &fields)
    }

    /// The outermost array in this structure in whose elements `part` lies, and its type. None unless the part is
    /// plain data, with no descriptor on the way.
    pub fn array_around(&self, part: &Self) -> Option<(Self, Type<'m>)> {
        let (mut ty, mut array) = (self.info.var_type(), None);
        for (depth, &field) in part.path.iter().enumerate().skip(self.path.len()) {
            if array.is_none() && ty.as_array().is_some() {
                array = Some((Self { path: part.path[..depth].to_vec(), ..part.clone() }, ty));
            }
            let structure = Some(ty.innermost()).filter(|element| element.is_named_structure())?;
            ty = *structure.fields()?.get(usize::try_from(field).ok()?)?;
        }
        array.filter(|_| !ty.is_descriptor())
    }

    /// `other`, as the same field as this.
    pub fn with_map_of(&self, other: &Self) -> Self {
        Self { path: self.path.clone(), ..other.clone() }
    }

    /// `other`, as the data of this descriptor, or as a part of this data.
    pub fn behind(&self, other: &Self) -> Self {
        Self { path: [&self.path[..], &[0]].concat(), ..other.clone() }
    }

    /// Its name, without the subscripts of its last part.
    pub fn whole_name(&self) -> Option<&'m str> {
        let name = self.info.name()?;
        let last = steps(name).last()?;
        Some(&name[..name.len() - last.len() + last.find('(').unwrap_or(last.len())])
    }

    /// Whether flang has added it, for a component that the kernel names.
    pub fn is_added(&self) -> bool {
        self.info.name().is_some_and(is_added_component)
    }
}

impl<'m> Variable<'m> {
    /// The entries that lie in `whole`, or behind its pointers.
    pub fn parts_of<'v>(&'v self, whole: &'v Entry<'m>) -> impl Iterator<Item = &'v Entry<'m>> {
        self.members.iter().filter(|part| part.depth() > whole.depth() && part.is_within(whole))
    }

    /// Whether the entry is the variable, and no component of it.
    pub fn is_itself(&self, entry: &Entry<'m>) -> bool {
        entry.is_parent() || self.object().info == entry.info
    }

    /// Whether flang has added the entry, or the component whose data it is.
    pub fn has_added(&self, entry: &Entry<'m>) -> bool {
        self.members.iter().any(|other| !other.is_pointee() && entry.is_within(other) && other.is_added())
    }

    /// The entry for what a component's descriptor describes. Where a component is listed twice, flang's path to
    /// its data has a 0 too many.
    pub fn data_of(&self, descriptor: &Entry<'m>) -> Option<&Entry<'m>> {
        let position = self.members.iter().position(|member| member.info == descriptor.info).unwrap_or(0);
        let (earlier, later) = self.members.split_at(position);
        later.iter().chain(earlier).find(|member| {
            let is_behind = matches!(member.path.strip_prefix(&descriptor.path[..]), Some([0] | [0, 0]));
            member.is_pointee() && is_behind && member.info.var_ptr() == descriptor.info.var_ptr()
        })
    }

    /// Whether all of its parts are the data of its descriptor, or lie in that.
    pub fn lies_behind_descriptor(&self) -> bool {
        let inner = self.members.iter().filter(|member| member.path != [0]);
        inner.clone().count() + 1 == self.members.len() && inner.clone().all(|member| member.path.first() == Some(&0))
    }
}

/// The blocks of a variable. Its object is one, and so is the data of each component in which parts lie.
impl<'m> Variable<'m> {
    /// The nearest descriptor among its components in whose data the part lies.
    pub fn holder_of(&self, part: &Entry<'m>) -> Option<&Entry<'m>> {
        let holds = |other: &&Entry<'m>| self.is_descriptor(other) && other.depth() < part.depth();
        self.components().filter(holds).filter(|other| part.is_within(other)).max_by_key(|other| other.depth())
    }

    /// Whether the part lies in the data of a component, or is what a descriptor there describes.
    pub fn is_remote(&self, part: &Entry<'m>) -> bool {
        let own = if part.is_pointee() { self.holder_of(part) } else { Some(part) };
        own.is_some_and(|own| !own.is_by_address() && self.holder_of(own).is_some())
    }

    /// Whether the way to the part may lead through an element of an array.
    pub fn is_in_element(&self, program: &Program<'m>, part: &Entry<'m>) -> bool {
        self.object().is_array() || self.object().field_of(program, part).is_none()
    }

    /// The components that lie in the data of `holder` itself, or with None, in the object.
    pub fn parts_in(&self, holder: Option<&Entry<'m>>) -> Vec<&Entry<'m>> {
        let is_there = |part: &&Entry<'m>| match (self.holder_of(part), holder) {
            (Some(own), Some(holder)) => own.is_same_field(holder),
            (own, holder) => own.is_none() && holder.is_none(),
        };
        self.components().filter(|part| !part.is_pointee() && !part.is_by_address()).filter(is_there).collect()
    }

    /// The entry for structures that flang maps whole, though only components of them are listed.
    pub fn added_whole(&self) -> Option<&Entry<'m>> {
        Some(self.object())
            .filter(|whole| whole.is_derived() && !whole.is_container() && self.origin() == Origin::Added)
    }

    /// Whether its clauses name one array with different subscripts. The paths of the parts do not tell those apart.
    pub fn lists_several_elements(&self) -> bool {
        let names: Vec<_> = self.components().filter_map(Entry::listed_name).collect();
        let array = |step: &'m str| step.split('(').next();
        let are_rivals = |one: &'m str, other: &'m str| {
            let fork = steps(one).zip(steps(other)).find(|(left, right)| left != right);
            fork.is_some_and(|(left, right)| array(left) == array(right))
        };
        names.iter().any(|one| names.iter().any(|other| are_rivals(one, other)))
    }

    /// Whether LLVM surely finds the bytes that a container needs. It sorts the parts by their paths, and passes over
    /// one that it happens to compare with what holds it. The bytes run from the first of the rest to the last, which
    /// counts as one object of its type.
    pub fn is_room_found(&self) -> bool {
        let mut parts: Vec<_> = self.members.iter().collect();
        parts.sort_by_key(|part| &part.path);
        let is_outermost =
            |part: &&Entry<'m>| !parts.iter().any(|other| other.depth() < part.depth() && part.is_within(other));
        let Some(last) = parts.iter().rposition(is_outermost).filter(|_| parts.len() > 1) else { return true };
        let starts_at_first = |bounds: &Bounds| bounds.lower().and_then(constant_integer) == Some(0);
        let (ty, bounds) = (parts[last].info.var_type(), parts[last].info.bounds());
        let is_one_object = bounds.is_empty() || (ty.as_array().is_some() && bounds.iter().all(starts_at_first));
        is_one_object
            && !self.lists_several_elements()
            && parts.windows(2).all(|pair| !pair[0].is_same_field(pair[1]))
            && parts[last..].windows(2).all(|pair| pair[1].is_within(pair[0]))
    }

    /// The bytes of its structure from the first of its parts to the last, if their fields tell.
    pub fn span(&self, program: &Program<'m>) -> Option<Range<u64>> {
        let bytes = |part| {
            let (ty, offset) = self.object().field_of(program, part)?;
            Some(offset..offset + program.layout.size(ty)?)
        };
        let fields: Vec<_> = self.parts_in(None).into_iter().map(bytes).collect::<Option<_>>()?;
        fields.into_iter().reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
    }
}

/// The parts of a designator between its `%`.
fn steps(name: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    name.split(move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == '%' && depth == 0
    })
}
