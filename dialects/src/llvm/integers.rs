//! The integer arithmetic of subscripts and loops.

use crate::{
    ir::{Op, Value},
    schema::{attr, op, spelling},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Constant,
    Add,
    Subtract,
    Multiply,
    /// Signed.
    Divide,
    /// Signed.
    Widen,
    Narrow,
    Compare,
    Select,
}

impl Arithmetic {
    pub fn of(op: Op) -> Option<Self> {
        Some(match op.name_bytes() {
            op::LLVM_MLIR_CONSTANT => Self::Constant,
            op::LLVM_ADD => Self::Add,
            op::LLVM_SUB => Self::Subtract,
            op::LLVM_MUL => Self::Multiply,
            op::LLVM_SDIV => Self::Divide,
            op::LLVM_SEXT => Self::Widen,
            op::LLVM_TRUNC => Self::Narrow,
            op::LLVM_ICMP => Self::Compare,
            op::LLVM_SELECT => Self::Select,
            _ => return None,
        })
    }

    /// The two operands, if this kind of operation defines `value`.
    pub fn operands_of(self, value: Value<'_>) -> Option<(Value<'_>, Value<'_>)> {
        let op = value.definition().filter(|&op| Self::of(op) == Some(self) && op.operands().len() == 2)?;
        Some((op.operand(0), op.operand(1)))
    }
}

/// A constant, or the one that `value` cuts short. flang narrows only those that fit.
pub fn narrowed_constant(value: Value) -> Option<i64> {
    let narrowing = value.definition().filter(|&op| Arithmetic::of(op) == Some(Arithmetic::Narrow));
    super::constant_integer(narrowing.map_or(value, |op| op.operand(0)))
}

/// The number, if `condition` is true exactly when that is above zero.
pub fn tested_for_positive(condition: Value) -> Option<Value> {
    let (number, zero) = Arithmetic::Compare.operands_of(condition)?;
    let predicate = condition.definition()?.attribute(attr::PREDICATE)?.as_integer()?;
    (predicate == spelling::SIGNED_GREATER && super::constant_integer(zero) == Some(0)).then_some(number)
}

/// The condition that this one negates.
pub fn negated(condition: Value) -> Option<Value> {
    let xor = condition.definition().filter(|xor| xor.is(op::LLVM_XOR) && condition.ty().integer_width() == Some(1))?;
    (super::constant_integer(xor.operand(1))? != 0).then(|| xor.operand(0))
}
