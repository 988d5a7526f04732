//! SSA values and their uses.

use super::{Block, Op, Type, Value};
use crate::gaps;
use melior::ir::{ValueLike, block::BlockArgument, operation::OperationResult};

/// Operand number `index` of `op`.
#[derive(Clone, Copy, Debug)]
pub struct Use<'m> {
    pub op: Op<'m>,
    pub index: usize,
}

impl<'m> Value<'m> {
    pub fn ty(self) -> Type<'m> {
        Type(self.0.r#type())
    }

    /// None for a block argument.
    pub fn definition(self) -> Option<Op<'m>> {
        // A cast that fails would print the value into its error.
        if !self.0.is_operation_result() {
            return None;
        }
        Some(Op(OperationResult::try_from(self.0).ok()?.owner()))
    }

    /// The block and the position of a block argument that has not been erased.
    pub fn as_argument(self) -> Option<(Block<'m>, usize)> {
        if !self.0.is_block_argument() {
            return None;
        }
        let argument = BlockArgument::try_from(self.0).ok()?;
        let (block, index) = (Block(gaps::argument_owner(argument)), argument.argument_number());
        (block.argument(index) == Some(self)).then_some((block, index))
    }

    /// The block of an argument, or of the operation that defines a result.
    pub(crate) fn block(self) -> Option<Block<'m>> {
        match self.definition() {
            Some(op) => op.block(),
            None => Some(self.as_argument()?.0),
        }
    }

    pub fn is_used(self) -> bool {
        gaps::uses(self.0).next().is_some()
    }

    /// A copy of the use list, so that edits cannot disturb it.
    pub fn uses(self) -> Vec<Use<'m>> {
        gaps::uses(self.0).map(|(op, index)| Use { op: Op(op), index }).collect()
    }
}
