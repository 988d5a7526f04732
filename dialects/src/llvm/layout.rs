//! Sizes, alignments and offsets under a module's data layout.

use crate::{
    ffi,
    ir::{Op, Type},
};
use mlir_sys::mlirLLVMPointerTypeGet;
use std::ffi::c_void;

/// For modules without a layout: 64-bit pointers, and each number aligned to its size. No target
/// that LLVM offloads from needs more room than this gives.
const NATURAL: &str = "e-i64:64-i128:128-f80:128";

/// The room that a type takes in an array, and the alignment that it needs, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

pub struct Layout<'m> {
    raw: *mut c_void,
    module: Op<'m>,
}

impl<'m> Layout<'m> {
    pub fn of(module: Op<'m>) -> Self {
        let stated = module.string("llvm.data_layout").filter(|text| !text.is_empty());
        let raw = unsafe { ffi::offloadLayoutCreate(ffi::lend(stated.unwrap_or(NATURAL))) };
        assert!(!raw.is_null(), "the verifier has checked the data layout");
        Self { raw, module }
    }

    /// None for a type that has no fixed size, or is not LLVM's.
    pub fn extent(&self, ty: Type<'m>) -> Option<Extent> {
        let (mut size, mut alignment) = (0, 0);
        unsafe { ffi::offloadLayoutOf(self.raw, ty.raw(), &mut size, &mut alignment) }
            .then_some(Extent { size, alignment })
    }

    pub fn size(&self, ty: Type<'m>) -> Option<u64> {
        Some(self.extent(ty)?.size)
    }

    pub fn pointer_size(&self) -> u64 {
        let pointer = unsafe { mlirLLVMPointerTypeGet(mlir_sys::mlirOperationGetContext(self.module.raw()), 0) };
        self.size(Type::from_raw(pointer)).expect("pointers have a size")
    }

    pub fn field_offset(&self, record: Type<'m>, field: usize) -> Option<u64> {
        u64::try_from(unsafe { ffi::offloadFieldOffset(self.raw, record.raw(), field) }).ok()
    }
}

impl Drop for Layout<'_> {
    fn drop(&mut self) {
        unsafe { ffi::offloadLayoutDestroy(self.raw) }
    }
}
