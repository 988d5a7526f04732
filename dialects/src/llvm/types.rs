//! The structure of LLVM's types.

use crate::{
    gaps,
    ir::{Type, Types},
};
use melior::{dialect::llvm::r#type, ir::TypeLike};

impl<'m> Type<'m> {
    /// Whether this is a pointer, in any address space.
    pub fn is_pointer(self) -> bool {
        self.0.is_llvm_pointer_type()
    }

    /// Whether this is `!llvm.ptr`, in the default address space.
    pub fn is_default_pointer(self) -> bool {
        gaps::address_space(self.0) == Some(0)
    }

    /// The bits of `f32` and `f64`.
    pub fn real_width(self) -> Option<u32> {
        [(self.0.is_f32(), 32), (self.0.is_f64(), 64)].into_iter().find_map(|(is_it, width)| is_it.then_some(width))
    }

    /// Whether it is x86's real of 80 bits.
    pub fn is_extended_real(self) -> bool {
        gaps::real_width(self.0) == Some(80)
    }

    /// The length and element type of an array.
    pub fn as_array(self) -> Option<(u64, Self)> {
        gaps::array_parts(self.0).map(|(length, element)| (length, Self(element)))
    }

    /// The fields of a structure that has a body.
    pub fn fields(self) -> Option<Vec<Self>> {
        Some(gaps::fields(self.0)?.map(Self).collect())
    }

    /// Whether this is a structure with a name.
    pub fn is_named_structure(self) -> bool {
        gaps::is_named_structure(self.0)
    }

    pub fn structure_name(self) -> Option<&'m str> {
        str::from_utf8(gaps::structure_name(self.0)?).ok()
    }

    /// The type of the elements of an array of any rank; any other type itself.
    pub fn innermost(self) -> Self {
        self.as_array().map_or(self, |(_, element)| element.innermost())
    }

    /// False only for numbers, and arrays and structures of them.
    pub fn may_hold_pointer(self) -> bool {
        // The limit ends the search in a structure that contains itself.
        fn search(ty: Type, depth: u32) -> bool {
            if ty.is_scalar_number() {
                return false;
            }
            depth == 0
                || match ty.as_array() {
                    Some((_, element)) => search(element, depth - 1),
                    None => ty.fields().is_none_or(|all| all.into_iter().any(|field| search(field, depth - 1))),
                }
        }
        search(self, 32)
    }
}

impl<'m> Types<'m> {
    /// `!llvm.ptr`, in the default address space.
    pub fn pointer_type(&self) -> Type<'m> {
        self.pointer_type_in(0)
    }

    pub(crate) fn pointer_type_in(&self, address_space: u32) -> Type<'m> {
        Type(r#type::pointer(self.context(), address_space))
    }

    pub fn vector_type(&self, element: Type<'m>, length: u64) -> Type<'m> {
        Type(melior::ir::Type::vector(&[length], element.0))
    }

    pub fn array_type(&self, element: Type<'m>, length: usize) -> Type<'m> {
        Type(r#type::array(element.0, length as u32))
    }
}
