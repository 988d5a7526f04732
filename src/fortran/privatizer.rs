//! What flang's privatizers make. Only their names tell an allocatable from a pointer or a plain array.

use super::{
    descriptor::Described,
    functions::{Known, Role},
    names::type_of_privatizer,
};
use dialects::{llvm::Call, omp::Privatizer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Privatized {
    /// A scalar, a string or a record, with no descriptor.
    Value,
    /// An array whose descriptor no statement can change.
    Array,
    Allocatable,
    Pointer,
    /// A polymorphic variable, or a privatizer that flang has not made.
    Other,
}

impl Privatized {
    /// A name ends in the type, as in `_QFsEa_firstprivate_box_heap_Uxf64`.
    pub fn of(privatizer: Privatizer) -> Self {
        let Some(ty) = type_of_privatizer(privatizer.name()) else { return Self::Other };
        if !privatizer.ty().is_descriptor() {
            return if privatizer.dealloc().is_none() { Self::Value } else { Self::Other };
        }
        match ty.strip_prefix("box_") {
            Some(boxed) if boxed.starts_with("heap_") => Self::Allocatable,
            Some(boxed) if boxed.starts_with("ptr_") => Self::Pointer,
            Some(_) => Self::Array,
            None => Self::Other,
        }
    }
}

/// Whether the privatizer does no more than allocate, copy and free. One that gives components their
/// first values may skip that, if it then copies over them.
pub fn only_copies_bytes(privatizer: Privatizer) -> bool {
    roles_called(privatizer).all(|role| match role {
        Some(Role::Allocates | Role::Frees | Role::Assigns) => true,
        Some(Role::Initializes) => privatizer.copy().is_some(),
        _ => false,
    })
}

/// Whether the elements surely own no allocations. flang initializes those that do.
pub fn has_plain_elements(privatizer: Privatizer) -> bool {
    roles_called(privatizer).all(|role| matches!(role, Some(Role::Allocates | Role::Frees | Role::Assigns)))
}

/// None stands for a function that we do not know.
fn roles_called(privatizer: Privatizer) -> impl Iterator<Item = Option<Role>> {
    let calls = privatizer.op().descendants().into_iter().filter(|op| op.is_any_call());
    calls.map(|call| Some(Known::named(Call::cast(call)?.callee()?)?.role))
}
