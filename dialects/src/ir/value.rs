//! SSA values and their uses.

use super::{Block, Op, Type};
use mlir_sys::*;

handle!(Value(MlirValue));

/// Operand number `index` of `op`.
#[derive(Clone, Copy)]
pub struct Use<'m> {
    pub op: Op<'m>,
    pub index: usize,
}

impl<'m> Value<'m> {
    pub fn ty(self) -> Type<'m> {
        Type::from_raw(unsafe { mlirValueGetType(self.0) })
    }

    /// None for a block argument.
    pub fn definition(self) -> Option<Op<'m>> {
        unsafe { mlirValueIsAOpResult(self.0).then(|| Op::from_raw(mlirOpResultGetOwner(self.0))) }
    }

    /// The block and the position of a block argument.
    pub fn as_argument(self) -> Option<(Block<'m>, usize)> {
        unsafe {
            mlirValueIsABlockArgument(self.0).then(|| {
                (Block::from_raw(mlirBlockArgumentGetOwner(self.0)), mlirBlockArgumentGetArgNumber(self.0) as usize)
            })
        }
    }

    pub fn is_used(self) -> bool {
        unsafe { !mlirOpOperandIsNull(mlirValueGetFirstUse(self.0)) }
    }

    /// A copy of the use list, so that edits cannot disturb it.
    pub fn uses(self) -> Vec<Use<'m>> {
        let mut uses = Vec::new();
        unsafe {
            let mut operand = mlirValueGetFirstUse(self.0);
            while !mlirOpOperandIsNull(operand) {
                let op = Op::from_raw(mlirOpOperandGetOwner(operand));
                uses.push(Use { op, index: mlirOpOperandGetOperandNumber(operand) as usize });
                operand = mlirOpOperandGetNextUse(operand);
            }
        }
        uses
    }
}
