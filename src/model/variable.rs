//! One item of a construct: its maps, and what they mean.
//!
//! flang gives a variable a parent, and lists the rest as the parent's members. An allocatable, pointer or
//! assumed-shape array has its descriptor as the parent, and the user's map type is on the member for its data. On a
//! target, each variable is one parameter of the kernel.

use super::entry::Entry;
use crate::{
    fortran::{
        copies::copy_into,
        descriptor::Described,
        functions::Role,
        names::{is_temporary, variable_of_privatizer},
    },
    program::{Program, place::Root},
};
use dialects::{
    ir::{Op, Value},
    llvm::Instruction,
    omp::{Bounds, MapFlags, Privatizer},
};

/// The name of a variable that the compiler has made.
pub const UNNAMED: &str = "(temporary)";

#[derive(Clone)]
pub struct Variable<'m> {
    pub parent: Entry<'m>,
    pub members: Vec<Entry<'m>>,
    /// The privatizers that take this variable as their original.
    pub privatizers: Vec<Privatizer<'m>>,
}

#[derive(Clone, Copy)]
pub enum Shape<'v, 'm> {
    /// One object in place, of any type. That may be a descriptor without its data.
    Scalar,
    /// An array or a section of one, in place.
    Array,
    /// An address and a length, with the characters.
    String(&'v Entry<'m>),
    /// A descriptor, with its data.
    Described(&'v Entry<'m>),
    /// An object of derived type, in place or behind a descriptor, with some of its components.
    Derived(&'v Entry<'m>),
    /// None that flang makes.
    Opaque,
}

/// Why the construct has the variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A clause names it, and not only its components.
    Listed,
    /// The kernel names it, and no clause does.
    Implicit,
    /// flang has added it, to hold the components that are listed.
    Added,
    /// The module has lost the names in its locations, which alone tell the first from the last.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    /// The kernel works on the variable itself.
    Shared,
    /// The kernel gets its value.
    ByValue,
    /// It is the original of a privatizer.
    Privatized,
    /// The runtime gives the kernel a copy of its own.
    Buffer,
}

impl<'m> Variable<'m> {
    /// A variable of one map that is in no list.
    pub fn apart(entry: Entry<'m>) -> Self {
        Self { parent: entry, members: Vec::new(), privatizers: Vec::new() }
    }

    pub fn shape(&self) -> Shape<'_, 'm> {
        match (self.described(), self.members.len()) {
            (_, 0) if self.parent.is_pointee() => Shape::Opaque,
            (_, 0) if self.parent.is_array() => Shape::Array,
            (_, 0) => Shape::Scalar,
            (Some(data), 1) if self.parent.info.var_type().is_address_and_length() => Shape::String(data),
            (Some(data), 1) => Shape::Described(data),
            _ if self.object().info.var_type().innermost().fields().is_some() => Shape::Derived(self.object()),
            _ => Shape::Opaque,
        }
    }

    pub fn origin(&self) -> Origin {
        let is_named = |entry: &Entry| entry.info.location().name().is_some();
        match () {
            () if self.object().flags.contains(MapFlags::IMPLICIT) => Origin::Implicit,
            () if is_named(&self.parent) => Origin::Listed,
            () if self.components().any(is_named) => Origin::Added,
            () => Origin::Unknown,
        }
    }

    pub fn sharing(&self) -> Sharing {
        match () {
            () if !self.privatizers.is_empty() => Sharing::Privatized,
            () if self.parent.info.is_by_copy() => Sharing::ByValue,
            () if self.parent.flags.contains(MapFlags::PRIV) => Sharing::Buffer,
            () => Sharing::Shared,
        }
    }

    pub fn is_privatized(&self) -> bool {
        self.sharing() == Sharing::Privatized
    }

    /// The optional dummy that it is, or is a part of. `user` is its construct.
    pub fn optional(&self, program: &Program<'m>, user: Op<'m>) -> Option<&'m str> {
        let name = self.name(program);
        let dummy = variable_of_privatizer(name).unwrap_or(name).split(['(', '%']).next()?;
        program.optionals_around(user).contains(&dummy).then_some(dummy)
    }

    /// Its entries but the parent.
    pub fn parts(&self) -> &[Entry<'m>] {
        &self.members
    }

    /// Whether it has no entry but its parent.
    pub fn is_one_entry(&self) -> bool {
        self.members.is_empty()
    }

    /// The entry for the variable's own bytes: what its descriptor describes, or else its parent.
    pub fn object(&self) -> &Entry<'m> {
        self.described().unwrap_or(&self.parent)
    }

    /// The same, if that is all of its data.
    pub fn block(&self) -> Option<&Entry<'m>> {
        match self.shape() {
            Shape::Scalar | Shape::Array => Some(&self.parent),
            Shape::String(data) | Shape::Described(data) => Some(data),
            Shape::Derived(_) | Shape::Opaque => None,
        }
    }

    /// The entries for its components, at any depth, and for their data.
    pub fn components(&self) -> impl Iterator<Item = &Entry<'m>> + Clone {
        let own = self.object().info;
        self.members.iter().filter(move |member| member.info != own)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'m>> + Clone {
        std::iter::once(&self.parent).chain(&self.members)
    }

    pub fn is_used(&self) -> bool {
        self.entries().any(|entry| entry.first_use().is_some())
    }

    /// Whether the kernel works on the user's variable, and has no copy of it.
    pub fn is_shared(&self) -> bool {
        self.sharing() == Sharing::Shared
    }

    pub fn is_ordinary(&self) -> bool {
        self.entries().all(Entry::is_ordinary)
    }

    /// When the parent is a descriptor, the member for the data that it describes.
    pub fn described(&self) -> Option<&Entry<'m>> {
        let address = self.parent.info.var_ptr();
        let describes =
            |member: &&Entry<'m>| member.is_pointee() && member.path == [0] && member.info.var_ptr() == address;
        let is_derived = self.parent.info.is_partial() || self.parent.info.var_type().is_named_structure();
        self.members.iter().find(describes).filter(|_| !is_derived)
    }

    /// Whether all of the variable is surely mapped. flang drops the bounds of a section that it
    /// cannot lower, and only the name then shows it.
    pub fn is_whole(&self) -> bool {
        let is_whole = |entry: &Entry| {
            entry.info.bounds().into_iter().all(Bounds::is_whole)
                && !entry.info.name().is_some_and(|name| name.contains('('))
        };
        self.entries().all(is_whole)
    }

    /// Whether the variable is a descriptor and its data, and no more.
    pub fn is_lone_descriptor(&self) -> bool {
        matches!(self.shape(), Shape::Described(_) | Shape::String(_))
    }

    /// Whether the variable maps no bytes, and is there only as a parameter of the kernel.
    pub fn is_placeholder(&self, program: &Program<'m>) -> bool {
        self.members.is_empty() && program.layout.size(self.parent.info.var_type()) == Some(0)
    }

    /// Whether the variable is a global of the device's too, which a kernel does not get as a parameter.
    pub fn is_declare_target(&self, program: &Program<'m>) -> bool {
        self.globals(program).any(|symbol| program.is_declare_target(symbol))
    }

    /// The globals from which the addresses of the entries start.
    pub fn globals(&self, program: &Program<'m>) -> impl Iterator<Item = &'m str> {
        self.entries().filter_map(|entry| match entry.place(program).root {
            Root::Global(symbol) => Some(symbol),
            _ => None,
        })
    }

    /// Whether the parent is a descriptor that the compiler has put in the current frame. Unlike
    /// that of an allocatable or pointer variable, no other task can change it.
    pub fn has_temporary_descriptor(&self) -> bool {
        self.described().is_some() && is_temporary(self.parent.info.var_ptr())
    }

    /// The descriptor of which the parent is a copy, if the variable is an optional pointer or allocatable. flang copies
    /// that twice, and the descriptor of any other dummy once. `user` is its construct.
    pub fn original_descriptor(&self, program: &Program<'m>, user: Op<'m>) -> Option<Value<'m>> {
        let source = |copy| copy_into(copy).filter(|_| is_temporary(copy)).map(|(_, source)| source);
        let original = source(source(self.parent.info.var_ptr())?).filter(|&original| !is_temporary(original))?;
        self.described().and(self.optional(program, user)).map(|_| original)
    }

    /// Whether the parent is a temporary descriptor, or the copy of one that a launch has put on the heap.
    pub fn has_unshared_descriptor(&self, program: &Program<'m>) -> bool {
        let (base, _) = program.strip(self.parent.info.var_ptr());
        let is_on_heap = base.definition().is_some_and(|op| program.library_role(op) == Some(Role::Allocates));
        self.has_temporary_descriptor() || (is_on_heap && self.described().is_some())
    }

    /// Whether the parent may be a `declare target` variable of another file or name, or part of a structure.
    pub fn may_be_found(&self, program: &Program<'m>) -> bool {
        match Instruction::defining(self.parent.info.var_ptr()) {
            Instruction::Alloca(_) => false,
            Instruction::AddressOf(symbol) => program.may_be_declare_target(symbol),
            _ => !self.has_unshared_descriptor(program),
        }
    }

    /// Whether the variable passes the value of a constant global, which no frame holds.
    pub fn is_constant_literal(&self, program: &Program<'m>) -> bool {
        let is_constant = |symbol| program.global(symbol).is_some_and(|global| global.is_constant());
        self.parent.info.is_by_copy()
            && matches!(self.parent.place(program).root, Root::Global(symbol) if is_constant(symbol))
    }

    /// The entries that carry what the user asked for, without the descriptors and structures
    /// around them.
    pub fn data(&self) -> impl Iterator<Item = &Entry<'m>> {
        self.entries().filter(|entry| !self.is_descriptor(entry) && !entry.info.is_partial())
    }

    pub fn is_descriptor(&self, entry: &Entry<'m>) -> bool {
        let describes_member = entry.path.is_empty() && self.described().is_some();
        !entry.is_pointee() && (entry.info.var_type().is_descriptor() || describes_member)
    }

    /// How the clause spells an entry. The data of a descriptor has no name of its own.
    pub fn spelling(&self, position: usize) -> Option<&'m str> {
        let entries: Vec<_> = self.entries().take(position + 1).collect();
        let address = entries[position].info.var_ptr();
        entries.iter().rev().filter(|entry| entry.info.var_ptr() == address).find_map(|entry| entry.info.name())
    }

    /// What to call the variable in a message.
    pub fn name(&self, program: &Program<'m>) -> &'m str {
        let privatized = || variable_of_privatizer(self.privatizers.first()?.name());
        let variable = || self.data().find_map(|entry| program.variable(entry.place(program).root));
        self.parent.info.name().or_else(privatized).or_else(variable).unwrap_or(UNNAMED)
    }
}
