//! Which variable an address is derived from, and how.
//!
//! flang reads a descriptor through a fresh temporary copy each time. A [`Place`] looks through
//! those copies, so that two routes to one variable's data compare equal. It says nothing of time:
//! a pointer along the way may have been changed between two loads.

use super::Program;
use crate::fortran::{
    descriptor::Described, dummy::Dummy, names::is_temporary, names::local_variable, names::variable_in_symbol,
};
use dialects::{
    ir::{Op, Value},
    llvm::{Alloca, Instruction},
    omp::{self, Construct, MapInfo},
};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Ends the search in code that cannot be reached, where a value may be defined by itself.
const LONGEST_ROUTE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root<'m> {
    Alloca(Alloca<'m>),
    Global(&'m str),
    /// An argument of the function.
    Parameter(Value<'m>),
    /// The private copy that an OpenMP construct makes of a variable.
    Private(Value<'m>),
    Unknown(Value<'m>),
}

/// A root, then offsets in bytes with a load of a pointer between each two. None is an offset that
/// is known only at run time.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place<'m> {
    pub root: Root<'m>,
    pub offsets: Vec<Option<i64>>,
}

impl Place<'_> {
    /// Whether the place is inside the root itself.
    pub fn is_direct(&self) -> bool {
        self.offsets.len() == 1
    }

    pub fn is_exact(&self) -> bool {
        self.offsets.iter().all(Option::is_some)
    }

    /// What the pointer stored here points to.
    pub fn pointee(mut self) -> Self {
        self.offsets.push(Some(0));
        self
    }

    /// The start of the object that holds the place.
    pub fn object(mut self) -> Self {
        self.offsets.pop();
        self.pointee()
    }

    /// The offset from the start of that object.
    pub fn offset(&self) -> Option<i64> {
        *self.offsets.last()?
    }

    /// Where the pointer to that object is stored.
    pub fn pointer(mut self) -> Option<Self> {
        self.offsets.pop();
        (!self.offsets.is_empty()).then_some(self)
    }
}

/// All that is ever written to a temporary.
#[derive(Clone, Copy, PartialEq)]
pub enum Content<'m> {
    /// A copy of the memory at this address.
    CopyOf(Value<'m>),
    Value(Value<'m>),
}

pub(super) type Copies<'m> = RefCell<FxHashMap<Value<'m>, Option<Content<'m>>>>;

/// Whether an address is made an integer only to be compared, as in a test for null.
pub fn is_only_compared(conversion: Op) -> bool {
    conversion.result().uses().iter().all(|one| matches!(Instruction::of(one.op), Instruction::Compare))
}

impl<'m> Program<'m> {
    /// The pointer that `address` is computed from, and the distance from it.
    pub fn strip(&self, mut address: Value<'m>) -> (Value<'m>, Option<i64>) {
        let mut offset = Some(0);
        for _ in 0..LONGEST_ROUTE {
            match Instruction::defining(address) {
                Instruction::Gep(gep) => {
                    offset = add(offset, gep.constant_offset(&self.layout));
                    address = gep.base();
                }
                Instruction::PointerCast(source) => address = source,
                _ => break,
            }
        }
        (address, offset)
    }

    /// Whether the two are surely one address. A kernel takes all maps of one address from the first.
    pub fn is_same_address(&self, left: Value<'m>, right: Value<'m>) -> bool {
        let ((left_base, left_offset), (right_base, right_offset)) = (self.strip(left), self.strip(right));
        let is_same_base = match (Instruction::defining(left_base), Instruction::defining(right_base)) {
            (Instruction::AddressOf(left), Instruction::AddressOf(right)) => left == right,
            _ => left_base == right_base,
        };
        left == right || (is_same_base && left_offset.is_some() && left_offset == right_offset)
    }

    pub fn place(&self, address: Value<'m>) -> Place<'m> {
        self.trace(address, vec![Some(0)])
    }

    /// The place that the pointer stored at `address` points to.
    pub fn place_behind(&self, address: Value<'m>) -> Place<'m> {
        self.trace(address, vec![Some(0); 2])
    }

    /// `offsets` grows from the last offset to the first.
    fn trace(&self, mut address: Value<'m>, mut offsets: Vec<Option<i64>>) -> Place<'m> {
        for _ in 0..LONGEST_ROUTE {
            let (base, offset) = self.strip(address);
            let (last, is_read) = (offsets.len() - 1, offsets.len() > 1);
            offsets[last] = add(offsets[last], offset);
            address = base;
            match (Instruction::defining(base), is_read.then(|| self.content(base)).flatten()) {
                (Instruction::Load { address: pointer }, _) => {
                    offsets.push(Some(0));
                    address = pointer;
                }
                (_, Some(Content::CopyOf(source))) => address = source,
                (_, Some(Content::Value(value))) if offsets[last] == Some(0) => {
                    let Some(pointer) = leading_pointer(value) else { break };
                    offsets.pop();
                    address = pointer;
                }
                _ => break,
            }
        }
        offsets.reverse();
        Place { root: root(address), offsets }
    }

    /// The address that a temporary is a copy of; any other address itself.
    pub fn original(&self, mut address: Value<'m>) -> Value<'m> {
        for _ in 0..LONGEST_ROUTE {
            let Some(Content::CopyOf(source)) = self.content(address) else { break };
            address = source;
        }
        address
    }

    /// None unless `address` is a temporary that is only ever filled in one way.
    pub fn content(&self, address: Value<'m>) -> Option<Content<'m>> {
        if !is_temporary(address) {
            return None;
        }
        *self.copies.borrow_mut().entry(address).or_insert_with(|| sole_content(address))
    }

    /// The name of the Fortran variable at the root of a place.
    pub fn variable(&self, root: Root<'m>) -> Option<&'m str> {
        match root {
            Root::Alloca(alloca) => local_variable(alloca),
            Root::Global(symbol) => variable_in_symbol(symbol).or(Some(symbol)),
            Root::Parameter(value) => Dummy::of(value)?.name(),
            Root::Private(value) => variable_in_symbol(privatizer_of(value)?),
            Root::Unknown(_) => None,
        }
    }
}

fn add(left: Option<i64>, right: Option<i64>) -> Option<i64> {
    left?.checked_add(right?)
}

fn root(base: Value) -> Root {
    match Instruction::defining(base) {
        Instruction::Alloca(alloca) => Root::Alloca(alloca),
        Instruction::AddressOf(symbol) => Root::Global(symbol),
        _ if Dummy::of(base).is_some() => Root::Parameter(base),
        _ if privatizer_of(base).is_some() => Root::Private(base),
        _ => Root::Unknown(base),
    }
}

fn privatizer_of(value: Value<'_>) -> Option<&str> {
    let owner = value.as_argument()?.0.parent()?;
    omp::private_arguments(owner).into_iter().find(|&(argument, ..)| argument == value).map(|(.., symbol)| symbol)
}

/// The pointer at offset 0 of a value: the value itself, or the first field of a built structure.
pub fn leading_pointer(mut value: Value) -> Option<Value> {
    for _ in 0..LONGEST_ROUTE {
        if value.ty().is_pointer() {
            return Some(value);
        }
        let (rest, inserted, position) = value.definition()?.as_insertion()?;
        value = if position == [0] { inserted } else { rest };
    }
    None
}

fn sole_content(temporary: Value) -> Option<Content> {
    let mut content = None;
    let mut addresses = vec![temporary];
    while let Some(address) = addresses.pop() {
        for user in address.uses().into_iter().map(|one| one.op) {
            let written = match Instruction::of(user) {
                Instruction::Gep(_) | Instruction::PointerCast(_) => {
                    addresses.push(user.result());
                    continue;
                }
                Instruction::Store { value, address } if address == temporary => Content::Value(value),
                Instruction::Copy { to, from, .. } if to == temporary => Content::CopyOf(from),
                Instruction::Copy { to, .. } if to != address => continue,
                Instruction::Load { .. } | Instruction::Debug | Instruction::Compare => continue,
                Instruction::PointerToInteger(_) if is_only_compared(user) => continue,
                _ if only_reads(user) => continue,
                _ => return None,
            };
            if *content.get_or_insert(written) != written {
                return None;
            }
        }
    }
    content
}

/// A map of a temporary descriptor may copy its data back, but never changes the descriptor.
fn only_reads(user: Op) -> bool {
    let keeps = |info: MapInfo| {
        info.var_ptr_ptr().is_some() || info.var_type().is_descriptor() || !info.flags().contains(omp::MapFlags::FROM)
    };
    Construct::cast(user).is_some() || MapInfo::cast(user).is_some_and(keeps)
}
