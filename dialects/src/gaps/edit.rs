//! Gaps in making and changing IR.

use super::native;
use melior::{
    Context,
    ir::{
        Attribute, Block, BlockRef, Operation, OperationRef, RegionLike, RegionRef, Value, ValueLike,
        block::BlockArgument,
        operation::{OperationMutLike, OperationRefMut},
    },
};
use mlir_sys::*;

/// melior edits through a reference of another type, which only a walk from the top gives.
pub fn mutable<'m>(op: OperationRef<'m, 'm>) -> OperationRefMut<'m, 'm> {
    unsafe { OperationRefMut::from_raw(op.to_raw()) }
}

/// melior's `erase_op` frees at once, and its `remove_from_parent` leaks. The operation must be in a block.
pub fn take<'m>(op: OperationRef<'m, 'm>) -> Operation<'m> {
    mutable(op).remove_from_parent();
    unsafe { Operation::from_raw(op.to_raw()) }
}

/// MLIR frees an argument as it leaves its block. This frees it with `keeper`. It must still be in its block.
pub fn take_argument(argument: BlockArgument, keeper: &Block) {
    unsafe { native::offloadTakeArgument(argument.to_raw(), keeper.to_raw()) }
}

/// melior has no use lists.
pub fn replace_uses(old: Value, new: Value) {
    unsafe { mlirValueReplaceAllUsesOfWith(old.to_raw(), new.to_raw()) }
}

/// melior clones a region only to the place before a block, and ours go into empty regions.
pub fn clone_region(source: RegionRef, target: RegionRef) {
    unsafe { native::offloadCloneRegion(source.to_raw(), target.to_raw()) }
}

/// The C API cannot split a block. The operation must have a region, and must not be last in its block.
pub fn splice_region<'m>(op: OperationRef<'m, 'm>) -> BlockRef<'m, 'm> {
    unsafe { BlockRef::from_raw(native::offloadSpliceRegion(op.to_raw())) }
}

/// melior keeps the null attribute to itself, and a fused location without metadata needs it.
pub fn no_metadata<'m>() -> Attribute<'m> {
    unsafe { Attribute::from_raw(mlirAttributeGetNull()) }
}

/// The C API has no `omp` attributes, and text could not hold a flag whose name we do not know.
pub fn map_flags(context: &Context, bits: u32) -> Attribute<'_> {
    unsafe { Attribute::from_raw(native::offloadMapFlags(context.to_raw(), bits)) }
}
