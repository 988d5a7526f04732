//! Creates operations at a chosen place. The dialect modules add a method for each kind.

use super::{Attribute, Block, Location, Op, Rewriter, Type, Value, op::SEGMENT_SIZES};
use crate::ffi;
use mlir_sys::*;

/// Inserts operations one after another, all with one location.
#[derive(Clone, Copy)]
pub struct Builder<'r, 'm> {
    pub(crate) rewriter: &'r Rewriter<'m>,
    block: Block<'m>,
    /// None for the end of the block.
    before: Option<Op<'m>>,
    pub(crate) location: Location<'m>,
}

impl<'m> Rewriter<'m> {
    /// Builds just before `op`, with its location.
    pub fn before(&self, op: Op<'m>) -> Builder<'_, 'm> {
        let block = op.block().expect("the operation is in a block");
        // The debug scope on a target is its kernel's, and holds only inside it.
        let location = if op.has_regions() { op.location().without_scope() } else { op.location() };
        Builder { rewriter: self, block, before: Some(op), location }
    }

    /// Builds just after `op`, with its location.
    pub fn after(&self, op: Op<'m>) -> Builder<'_, 'm> {
        Builder { before: op.next(), ..self.before(op) }
    }

    pub fn at_end(&self, block: Block<'m>, location: Location<'m>) -> Builder<'_, 'm> {
        Builder { rewriter: self, block, before: None, location }
    }

    /// Builds after the last symbol of the module.
    pub fn at_module_end(&self, location: Location<'m>) -> Builder<'_, 'm> {
        self.at_end(self.module().region(0).entry().expect("a module has a block"), location)
    }
}

impl<'r, 'm> Builder<'r, 'm> {
    pub fn rewriter(self) -> &'r Rewriter<'m> {
        self.rewriter
    }

    pub fn located(self, location: Location<'m>) -> Self {
        Self { location, ..self }
    }

    /// Inserts a copy of `op` that has the same operands and location.
    pub fn clone_op(self, op: Op<'m>) -> Op<'m> {
        self.insert(unsafe { mlirOperationClone(op.raw()) })
    }

    pub(crate) fn op(self, name: &'static str) -> Draft<'r, 'm> {
        Draft { builder: self, state: unsafe { mlirOperationStateGet(ffi::lend(name), self.location.raw()) } }
    }

    fn insert(self, op: MlirOperation) -> Op<'m> {
        self.rewriter.has_edited.set(true);
        match self.before {
            Some(anchor) => {
                assert!(anchor.block() == Some(self.block), "the builder's anchor has moved");
                unsafe { mlirBlockInsertOwnedOperationBefore(self.block.raw(), anchor.raw(), op) }
            }
            None => unsafe { mlirBlockAppendOwnedOperation(self.block.raw(), op) },
        }
        Op::from_raw(op)
    }
}

/// An operation that is being described.
#[must_use]
pub(crate) struct Draft<'r, 'm> {
    builder: Builder<'r, 'm>,
    state: MlirOperationState,
}

impl<'m> Draft<'_, 'm> {
    pub fn operands(mut self, values: &[Value<'m>]) -> Self {
        for value in values {
            unsafe { mlirOperationStateAddOperands(&mut self.state, 1, &value.raw()) }
        }
        self
    }

    /// Adds groups of operands, and their sizes.
    pub fn segments(self, groups: &[&[Value<'m>]]) -> Self {
        let sizes: Vec<_> = groups.iter().map(|group| group.len() as i32).collect();
        let sizes = self.builder.rewriter.i32_array(&sizes);
        self.operands(&groups.concat()).attribute(SEGMENT_SIZES, sizes)
    }

    pub fn attribute(mut self, name: &str, value: Attribute<'m>) -> Self {
        unsafe {
            let name = mlirIdentifierGet(self.builder.rewriter.context, ffi::lend(name));
            mlirOperationStateAddAttributes(&mut self.state, 1, &mlirNamedAttributeGet(name, value.raw()));
        }
        self
    }

    pub fn successor(mut self, block: Block<'m>) -> Self {
        unsafe { mlirOperationStateAddSuccessors(&mut self.state, 1, &block.raw()) };
        self
    }

    /// Adds an empty region.
    pub fn region(mut self) -> Self {
        unsafe { mlirOperationStateAddOwnedRegions(&mut self.state, 1, &mlirRegionCreate()) };
        self
    }

    pub fn build(mut self) -> Op<'m> {
        self.builder.insert(unsafe { mlirOperationCreate(&mut self.state) })
    }

    /// Builds an operation with one result, and returns that.
    pub fn yielding(mut self, ty: Type<'m>) -> Value<'m> {
        unsafe { mlirOperationStateAddResults(&mut self.state, 1, &ty.raw()) };
        self.build().result()
    }
}
