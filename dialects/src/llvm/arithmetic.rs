//! Builders for the arithmetic and the loops of the functions that we write whole.

use super::{Function, Signature};
use crate::ir::{Block, Builder, Value};
use crate::schema::{attr, op, spelling};

impl<'m> Builder<'_, 'm> {
    pub fn sum(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_ADD).operands(&[left, right]).yielding(left.ty())
    }

    /// The signed quotient.
    pub fn quotient(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_SDIV).operands(&[left, right]).yielding(left.ty())
    }

    pub fn bit_and(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_AND).operands(&[left, right]).yielding(left.ty())
    }

    pub fn bit_or(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_OR).operands(&[left, right]).yielding(left.ty())
    }

    /// The signed comparison.
    pub fn less_than(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.compare(spelling::SIGNED_LESS, left, right)
    }

    /// The same signed integer in `width` bits.
    pub fn resize(self, value: Value<'m>, width: u32) -> Value<'m> {
        let name = match value.ty().integer_width().expect("an integer") {
            own if own < width => op::LLVM_SEXT,
            own if own > width => op::LLVM_TRUNC,
            _ => return value,
        };
        self.op(name).operands(&[value]).yielding(self.rewriter.integer_type(width))
    }

    /// The value of any type whose bits are all zero.
    pub fn zeroed(self, ty: crate::ir::Type<'m>) -> Value<'m> {
        self.op(op::LLVM_MLIR_ZERO).yielding(ty)
    }

    /// How many bytes `to` lies after `from`, in 64 bits.
    pub fn distance(self, from: Value<'m>, to: Value<'m>) -> Value<'m> {
        let number = |pointer| self.op(op::LLVM_PTRTOINT).operands(&[pointer]).yielding(self.rewriter.integer_type(64));
        self.subtract(number(to), number(from))
    }

    /// A signed integer of at most 64 bits, in 64.
    pub fn widen(self, number: Value<'m>) -> Value<'m> {
        self.resize(number, 64)
    }

    pub fn branch_with(self, to: Block<'m>, arguments: &[Value<'m>]) {
        self.op(op::LLVM_BR).operands(arguments).successor(to).build();
    }

    /// Starts a function that no other module can name. The caller gives it a body.
    pub fn internal_function(self, name: &str, signature: &Signature<'m>) -> Function<'m> {
        let function = self.declare_function(name, signature);
        let internal = self.rewriter.parse_attribute(spelling::INTERNAL_LINKAGE);
        self.rewriter.set_attribute(function.op(), attr::LINKAGE, internal);
        function
    }
}
