//! Makes types, which needs no right to edit.

use super::{Op, Type};
use mlir_sys::*;
use std::marker::PhantomData;

/// The maker of types for one module.
#[derive(Clone, Copy)]
pub struct Types<'m> {
    pub(crate) context: MlirContext,
    module: PhantomData<Op<'m>>,
}

impl<'m> Types<'m> {
    pub fn of(module: Op<'m>) -> Self {
        Self { context: unsafe { mlirOperationGetContext(module.raw()) }, module: PhantomData }
    }

    pub fn integer_type(&self, width: u32) -> Type<'m> {
        Type::from_raw(unsafe { mlirIntegerTypeGet(self.context, width) })
    }
}
