//! Blocks and regions.

use super::{Block, Op, Region, Value, Walk};
use crate::gaps;
use melior::ir::{BlockLike, RegionLike, operation::OperationLike};

impl<'m> Block<'m> {
    pub fn ops(self) -> impl Iterator<Item = Op<'m>> {
        std::iter::successors(self.first(), |op| op.0.next_in_block().map(Op))
    }

    pub fn first(self) -> Option<Op<'m>> {
        self.0.first_operation().map(Op)
    }

    pub fn terminator(self) -> Option<Op<'m>> {
        self.0.terminator().map(Op)
    }

    pub fn successors(self) -> impl Iterator<Item = Self> {
        self.terminator().into_iter().flat_map(Op::successors)
    }

    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        (0..self.0.argument_count()).map(move |index| self.argument(index).expect("no argument goes meanwhile"))
    }

    pub(crate) fn argument(self, index: usize) -> Option<Value<'m>> {
        // melior would print the block into its error.
        if index >= self.0.argument_count() {
            return None;
        }
        self.0.argument(index).ok().map(|argument| Value(argument.into()))
    }

    pub fn region(self) -> Option<Region<'m>> {
        self.0.parent_region().map(Region)
    }

    pub fn parent(self) -> Option<Op<'m>> {
        self.0.parent_operation().map(Op)
    }
}

impl<'m> Region<'m> {
    pub(crate) fn parent(self) -> Op<'m> {
        Op(gaps::region_parent(self.0))
    }

    pub fn entry(self) -> Option<Block<'m>> {
        self.0.first_block().map(Block)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        std::iter::successors(self.entry(), |block| block.0.next_in_region().map(Block))
    }

    /// Visits the operations in the region, each before those that it holds.
    pub fn walk(self, visit: &mut impl FnMut(Op<'m>) -> Walk) {
        for op in self.blocks().flat_map(Block::ops) {
            if visit(op) == Walk::Enter {
                op.walk(visit);
            }
        }
    }

    /// Every operation in the region, at any depth, in the order of the text.
    pub fn all_ops(self) -> Vec<Op<'m>> {
        let mut all = Vec::new();
        self.walk(&mut |op| {
            all.push(op);
            Walk::Enter
        });
        all
    }

    pub fn shape(self) -> RegionShape<'m> {
        RegionShape { region: self, hash: gaps::region_hash(self.0) }
    }
}

/// A key under which regions that differ only in their locations are equal.
#[derive(Clone, Copy, Debug)]
pub struct RegionShape<'m> {
    region: Region<'m>,
    hash: usize,
}

impl PartialEq for RegionShape<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && gaps::are_equivalent(self.region.0, other.region.0)
    }
}

impl Eq for RegionShape<'_> {}

impl std::hash::Hash for RegionShape<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}
