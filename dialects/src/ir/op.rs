//! Reading an operation of any kind.

use super::{Attribute, Block, Location, Region, Value};
use crate::ffi;
use mlir_sys::*;
use std::ops::Range;

handle!(Op(MlirOperation));

pub(crate) const SEGMENT_SIZES: &str = "operandSegmentSizes";

/// Whether a walk enters the regions of the operation that it has just visited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Walk {
    Enter,
    Skip,
}

impl<'m> Op<'m> {
    pub(crate) fn name_bytes(self) -> &'m [u8] {
        unsafe { ffi::borrow(mlirIdentifierStr(mlirOperationGetName(self.0))) }
    }

    /// Empty for a name that is not UTF-8.
    pub fn name(self) -> &'m str {
        std::str::from_utf8(self.name_bytes()).unwrap_or_default()
    }

    pub(crate) fn is(self, name: &str) -> bool {
        self.name_bytes() == name.as_bytes()
    }

    pub fn is_module(self) -> bool {
        self.is("builtin.module")
    }

    /// This module, and those nested in it.
    pub fn modules(self) -> Vec<Self> {
        let inner = self.regions().flat_map(Region::blocks).flat_map(Block::ops).filter(|op| op.is_module());
        std::iter::once(self).chain(inner.flat_map(Self::modules)).collect()
    }

    pub fn location(self) -> Location<'m> {
        Location::from_raw(unsafe { mlirOperationGetLocation(self.0) })
    }

    /// None for the top module, and for an erased operation.
    pub fn block(self) -> Option<Block<'m>> {
        Block::non_null(unsafe { mlirOperationGetBlock(self.0) })
    }

    pub fn parent(self) -> Option<Self> {
        Self::non_null(unsafe { mlirOperationGetParentOperation(self.0) })
    }

    /// The operations around this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    pub fn next(self) -> Option<Self> {
        self.block()?;
        Self::non_null(unsafe { mlirOperationGetNextInBlock(self.0) })
    }

    pub fn previous(self) -> Option<Self> {
        self.block()?;
        Self::non_null(unsafe { ffi::offloadPreviousInBlock(self.0) })
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator {
        (0..unsafe { mlirOperationGetNumOperands(self.0) } as usize).map(move |index| self.operand(index))
    }

    /// Panics past the last operand.
    pub fn operand(self, index: usize) -> Value<'m> {
        assert!(index < unsafe { mlirOperationGetNumOperands(self.0) } as usize);
        Value::from_raw(unsafe { mlirOperationGetOperand(self.0, index as isize) })
    }

    pub fn results(self) -> impl Iterator<Item = Value<'m>> {
        (0..unsafe { mlirOperationGetNumResults(self.0) })
            .map(move |index| Value::from_raw(unsafe { mlirOperationGetResult(self.0, index) }))
    }

    /// The first result. Panics when there is none.
    pub fn result(self) -> Value<'m> {
        self.results().next().expect("the operation has a result")
    }

    pub fn regions(self) -> impl DoubleEndedIterator<Item = Region<'m>> {
        (0..unsafe { mlirOperationGetNumRegions(self.0) })
            .map(move |index| Region::from_raw(unsafe { mlirOperationGetRegion(self.0, index) }))
    }

    pub fn has_regions(self) -> bool {
        unsafe { mlirOperationGetNumRegions(self.0) > 0 }
    }

    pub(crate) fn region(self, index: usize) -> Region<'m> {
        self.regions().nth(index).expect("the verifier has counted the regions")
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'m>> {
        (0..unsafe { mlirOperationGetNumSuccessors(self.0) })
            .map(move |index| Block::from_raw(unsafe { mlirOperationGetSuccessor(self.0, index) }))
    }

    /// An inherent or discardable attribute.
    pub(crate) fn attribute(self, name: &str) -> Option<Attribute<'m>> {
        Attribute::non_null(unsafe { mlirOperationGetAttributeByName(self.0, ffi::lend(name)) })
    }

    /// The text of a string attribute, or the name in a symbol reference.
    pub fn string(self, name: &str) -> Option<&'m str> {
        self.attribute(name)?.as_str()
    }

    /// Whether [`Rewriter::mark`](super::Rewriter::mark) has set `name`.
    pub fn is_marked(self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    /// Whether the two compute the same from the same operands, as far as their kind, attributes
    /// and result types tell.
    pub fn is_like(self, other: Self) -> bool {
        unsafe { ffi::offloadOperationsAlike(self.0, other.0) }
    }

    /// The positions of one group among the operands.
    pub(crate) fn segment_range(self, segment: usize) -> Range<usize> {
        let sizes = self.attribute(SEGMENT_SIZES).expect("the operation has segments");
        let mut sizes = sizes.dense_elements().map(|size| size as usize);
        let start = sizes.by_ref().take(segment).sum();
        start..start + sizes.next().expect("the segment exists")
    }

    pub(crate) fn segment(self, segment: usize) -> Vec<Value<'m>> {
        self.segment_range(segment).map(|index| self.operand(index)).collect()
    }

    /// Visits the operations inside this one, each before those that it holds.
    pub fn walk(self, visit: &mut impl FnMut(Self) -> Walk) {
        self.regions().for_each(|region| region.walk(visit));
    }

    /// Every operation inside this one, in the order of the text.
    pub fn descendants(self) -> Vec<Self> {
        self.regions().flat_map(Region::all_ops).collect()
    }
}
