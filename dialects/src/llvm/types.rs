//! The structure of LLVM's types.

use crate::{
    ffi,
    ir::{Type, Types},
};
use mlir_sys::*;

impl<'m> Type<'m> {
    /// Whether this is a pointer, in any address space.
    pub fn is_pointer(self) -> bool {
        unsafe { mlirTypeIsALLVMPointerType(self.raw()) }
    }

    /// Whether this is `!llvm.ptr`, in the default address space.
    pub fn is_default_pointer(self) -> bool {
        self.is_pointer() && unsafe { mlirLLVMPointerTypeGetAddressSpace(self.raw()) == 0 }
    }

    /// The length and element type of an array.
    pub fn as_array(self) -> Option<(u64, Self)> {
        let length = u64::try_from(unsafe { ffi::offloadArrayLength(self.raw()) }).ok()?;
        Some((length, Self::from_raw(unsafe { mlirLLVMArrayTypeGetElementType(self.raw()) })))
    }

    /// The fields of a structure that has a body.
    pub fn fields(self) -> Option<Vec<Self>> {
        let raw = self.raw();
        unsafe {
            (mlirTypeIsALLVMStructType(raw) && !mlirLLVMStructTypeIsOpaque(raw)).then(|| {
                (0..mlirLLVMStructTypeGetNumElementTypes(raw))
                    .map(|index| Self::from_raw(mlirLLVMStructTypeGetElementType(raw, index)))
                    .collect()
            })
        }
    }

    /// Whether this is a structure with a name.
    pub fn is_named_structure(self) -> bool {
        unsafe { mlirTypeIsALLVMStructType(self.raw()) && !mlirLLVMStructTypeIsLiteral(self.raw()) }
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
        Type::from_raw(unsafe { mlirLLVMPointerTypeGet(self.context, 0) })
    }

    pub fn array_type(&self, element: Type<'m>, length: usize) -> Type<'m> {
        Type::from_raw(unsafe { mlirLLVMArrayTypeGet(element.raw(), length as u32) })
    }
}
