//! Reading an operation of any kind.

use super::{Attribute, Block, Location, Op, Region, Value, Walk};
use crate::{
    gaps,
    schema::{Segment, attr, op},
};
use melior::ir::operation::OperationLike;
use std::ops::Range;

impl<'m> Op<'m> {
    pub(crate) fn name_bytes(self) -> &'m [u8] {
        gaps::identifier_bytes(self.0.name())
    }

    /// Empty for a name that is not UTF-8.
    pub fn name(self) -> &'m str {
        std::str::from_utf8(self.name_bytes()).unwrap_or_default()
    }

    pub(crate) fn is(self, name: op::Name) -> bool {
        self.name_bytes() == name
    }

    /// The address of MLIR's `Operation`, for C++.
    pub fn as_ptr(self) -> *mut std::ffi::c_void {
        self.0.to_raw().ptr
    }

    pub fn is_module(self) -> bool {
        self.is(op::BUILTIN_MODULE)
    }

    /// This module, and those nested in it.
    pub fn modules(self) -> Vec<Self> {
        let inner = self.regions().flat_map(Region::blocks).flat_map(Block::ops).filter(|op| op.is_module());
        std::iter::once(self).chain(inner.flat_map(Self::modules)).collect()
    }

    pub fn location(self) -> Location<'m> {
        Location(self.0.location())
    }

    /// None for the top module, and for an erased operation.
    pub fn block(self) -> Option<Block<'m>> {
        self.0.block().map(Block)
    }

    pub fn parent(self) -> Option<Self> {
        self.0.parent_operation().map(Self)
    }

    /// The operations around this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    /// Whether `outer` is one of the operations around this one.
    pub fn is_inside(self, outer: Self) -> bool {
        self.ancestors().any(|op| op == outer)
    }

    pub fn next(self) -> Option<Self> {
        self.block()?;
        self.0.next_in_block().map(Self)
    }

    pub fn previous(self) -> Option<Self> {
        self.block()?;
        gaps::previous(self.0).map(Self)
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator {
        (0..self.0.operand_count()).map(move |index| self.operand(index))
    }

    /// Panics past the last operand.
    pub fn operand(self, index: usize) -> Value<'m> {
        // melior would print the operation into its error, which an erased one does not survive.
        assert!(index < self.0.operand_count(), "{self:?} has no operand {index}");
        Value(self.0.operand(index).expect("the operand exists"))
    }

    pub fn results(self) -> impl Iterator<Item = Value<'m>> {
        (0..self.0.result_count()).map(move |index| Value(self.0.result(index).expect("the result exists").into()))
    }

    /// The first result. Panics when there is none.
    pub fn result(self) -> Value<'m> {
        self.results().next().expect("the operation has a result")
    }

    pub fn regions(self) -> impl DoubleEndedIterator<Item = Region<'m>> {
        (0..self.0.region_count()).map(move |index| Region(self.0.region(index).expect("the region exists")))
    }

    pub fn has_regions(self) -> bool {
        self.0.region_count() > 0
    }

    pub(crate) fn region(self, index: usize) -> Region<'m> {
        self.regions().nth(index).expect("the verifier has counted the regions")
    }

    /// None if the region has no block.
    pub(crate) fn filled_region(self, index: usize) -> Option<Region<'m>> {
        Some(self.region(index)).filter(|region| region.entry().is_some())
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'m>> {
        (0..self.0.successor_count()).map(move |index| Block(self.0.successor(index).expect("the successor exists")))
    }

    /// An inherent or discardable attribute.
    pub(crate) fn attribute(self, name: &str) -> Option<Attribute<'m>> {
        gaps::attribute(self.0, name).map(Attribute)
    }

    /// The text of a string attribute, or the name in a symbol reference.
    pub fn string(self, name: &str) -> Option<&'m str> {
        self.attribute(name)?.as_str()
    }

    /// Whether [`Rewriter::mark`](super::Rewriter::mark) has set `name`.
    pub fn is_marked(self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    /// The number that [`Rewriter::mark_with`](super::Rewriter::mark_with) has set.
    pub fn mark_number(self, name: &str) -> Option<i64> {
        self.attribute(name)?.as_integer()
    }

    /// Whether the two compute the same from the same operands, as far as their kind, attributes
    /// and result types tell.
    pub fn is_like(self, other: Self) -> bool {
        gaps::are_alike(self.0, other.0)
    }

    /// Panics if MLIR gives the operation other segments than our schema does.
    pub(crate) fn segment_sizes(self) -> impl Iterator<Item = usize> {
        let sizes = self.attribute(attr::OPERAND_SEGMENT_SIZES).expect("the operation has segments").dense_elements();
        let expected = Segment::all_of(self.name_bytes()).len();
        assert!(sizes.len() == expected, "this MLIR gives {} {} segments, not {expected}", self.name(), sizes.len());
        sizes.map(|size| size as usize)
    }

    pub(crate) fn segment_position(self, segment: Segment) -> Option<usize> {
        Segment::all_of(self.name_bytes()).iter().position(|&other| other == segment)
    }

    /// The positions of one group among the operands. Empty if this kind of operation has no such group.
    pub(crate) fn segment_range(self, segment: Segment) -> Range<usize> {
        let Some(position) = self.segment_position(segment) else { return 0..0 };
        let mut sizes = self.segment_sizes();
        let start = sizes.by_ref().take(position).sum();
        start..start + sizes.next().expect("the segment exists")
    }

    pub(crate) fn segment(self, segment: Segment) -> Vec<Value<'m>> {
        self.segment_range(segment).map(|index| self.operand(index)).collect()
    }

    /// The positions of the block arguments that stand for one group of operands.
    pub(crate) fn argument_range(self, segment: Segment) -> Range<usize> {
        let sizes: Vec<_> = self.segment_sizes().collect();
        let count = |segment| self.segment_position(segment).map_or(0, |position| sizes[position]);
        let start = Segment::WITH_ARGUMENTS.into_iter().take_while(|&other| other != segment).map(count).sum();
        start..start + count(segment)
    }

    pub(crate) fn segment_arguments(self, segment: Segment) -> Vec<Value<'m>> {
        let (range, entry) = (self.argument_range(segment), self.region(0).entry());
        entry.into_iter().flat_map(Block::arguments).skip(range.start).take(range.len()).collect()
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
