//! Blocks and regions.

use super::{Op, Value, Walk};
use crate::ffi;
use mlir_sys::*;

handle!(Block(MlirBlock));
handle!(Region(MlirRegion));

impl<'m> Block<'m> {
    pub fn ops(self) -> impl Iterator<Item = Op<'m>> {
        std::iter::successors(self.first(), |op| Op::non_null(unsafe { mlirOperationGetNextInBlock(op.raw()) }))
    }

    pub fn first(self) -> Option<Op<'m>> {
        Op::non_null(unsafe { mlirBlockGetFirstOperation(self.0) })
    }

    pub fn terminator(self) -> Option<Op<'m>> {
        Op::non_null(unsafe { mlirBlockGetTerminator(self.0) })
    }

    pub fn successors(self) -> impl Iterator<Item = Self> {
        self.terminator().into_iter().flat_map(Op::successors)
    }

    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        (0..unsafe { mlirBlockGetNumArguments(self.0) })
            .map(move |index| Value::from_raw(unsafe { mlirBlockGetArgument(self.0, index) }))
    }

    pub fn region(self) -> Option<Region<'m>> {
        Region::non_null(unsafe { mlirBlockGetParentRegion(self.0) })
    }

    pub fn parent(self) -> Option<Op<'m>> {
        Op::non_null(unsafe { mlirBlockGetParentOperation(self.0) })
    }
}

impl<'m> Region<'m> {
    pub fn entry(self) -> Option<Block<'m>> {
        Block::non_null(unsafe { mlirRegionGetFirstBlock(self.0) })
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        std::iter::successors(self.entry(), |block| Block::non_null(unsafe { mlirBlockGetNextInRegion(block.0) }))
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
        RegionShape { region: self, hash: unsafe { ffi::offloadRegionHash(self.0) } }
    }
}

/// A key under which regions that differ only in their locations are equal.
#[derive(Clone, Copy)]
pub struct RegionShape<'m> {
    region: Region<'m>,
    hash: usize,
}

impl PartialEq for RegionShape<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && unsafe { ffi::offloadRegionsEquivalent(self.region.0, other.region.0) }
    }
}

impl Eq for RegionShape<'_> {}

impl std::hash::Hash for RegionShape<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}
