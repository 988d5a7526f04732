//! Builders for the instructions of the `llvm` dialect.

use super::{Function, Layout, Signature};
use crate::ir::{Block, Builder, Op, Type, Value};
use crate::schema::{Segment, attr, op, spelling};

impl<'m> Builder<'_, 'm> {
    pub fn constant(self, width: u32, value: i64) -> Value<'m> {
        let ty = self.rewriter.integer_type(width);
        self.op(op::LLVM_MLIR_CONSTANT).attribute(attr::VALUE, self.rewriter.integer(ty, value)).yielding(ty)
    }

    pub fn null(self) -> Value<'m> {
        self.op(op::LLVM_MLIR_ZERO).yielding(self.rewriter.pointer_type())
    }

    pub fn undefined(self, ty: Type<'m>) -> Value<'m> {
        self.op(op::LLVM_MLIR_UNDEF).yielding(ty)
    }

    pub fn address_of(self, symbol: &str) -> Value<'m> {
        let draft = self.op(op::LLVM_MLIR_ADDRESSOF).attribute(attr::GLOBAL_NAME, self.rewriter.symbol(symbol));
        draft.yielding(self.rewriter.pointer_type())
    }

    /// Room for one object, until the function returns.
    pub fn alloca(self, ty: Type<'m>) -> Value<'m> {
        self.alloca_as(ty, self.rewriter.pointer_type())
    }

    /// [`alloca`](Self::alloca), for a target that may keep its stack in an address space of its own.
    pub fn local(self, layout: &Layout<'m>, ty: Type<'m>) -> Value<'m> {
        self.in_default_space(self.alloca_as(ty, self.rewriter.pointer_type_in(layout.stack_address_space())))
    }

    /// The same for `count` objects. It lasts until the stack is [restored](Self::restore_stack).
    pub fn local_array(self, layout: &Layout<'m>, ty: Type<'m>, count: Value<'m>) -> Value<'m> {
        let draft =
            self.op(op::LLVM_ALLOCA).operands(&[count]).attribute(attr::ELEM_TYPE, self.rewriter.type_attribute(ty));
        self.in_default_space(draft.yielding(self.rewriter.pointer_type_in(layout.stack_address_space())))
    }

    pub fn save_stack(self, layout: &Layout<'m>) -> Value<'m> {
        self.op(op::LLVM_INTR_STACKSAVE).yielding(self.rewriter.pointer_type_in(layout.stack_address_space()))
    }

    pub fn restore_stack(self, saved: Value<'m>) {
        self.op(op::LLVM_INTR_STACKRESTORE).operands(&[saved]).build();
    }

    pub(super) fn in_default_space(self, address: Value<'m>) -> Value<'m> {
        if address.ty().is_default_pointer() {
            return address;
        }
        self.op(op::LLVM_ADDRSPACECAST).operands(&[address]).yielding(self.rewriter.pointer_type())
    }

    fn alloca_as(self, ty: Type<'m>, pointer: Type<'m>) -> Value<'m> {
        let (count, ty) = (self.constant(64, 1), self.rewriter.type_attribute(ty));
        self.op(op::LLVM_ALLOCA).operands(&[count]).attribute(attr::ELEM_TYPE, ty).yielding(pointer)
    }

    pub fn load(self, ty: Type<'m>, address: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_LOAD).operands(&[address]).yielding(ty)
    }

    pub fn store(self, value: Value<'m>, address: Value<'m>) {
        self.op(op::LLVM_STORE).operands(&[value, address]).build();
    }

    /// The address so many `bytes` after `base`.
    pub fn offset(self, base: Value<'m>, bytes: Value<'m>) -> Value<'m> {
        let rewriter = self.rewriter;
        self.op(op::LLVM_GETELEMENTPTR)
            .operands(&[base, bytes])
            .attribute(attr::RAW_CONSTANT_INDICES, rewriter.i32_array(&[spelling::DYNAMIC_INDEX]))
            .attribute(attr::ELEM_TYPE, rewriter.type_attribute(rewriter.integer_type(8)))
            .yielding(base.ty())
    }

    /// The first address at or after `pointer` that is a multiple of `alignment`, a power of two.
    pub fn align_up(self, pointer: Value<'m>, alignment: u64) -> Value<'m> {
        let wide = self.rewriter.integer_type(64);
        let address = self.op(op::LLVM_PTRTOINT).operands(&[pointer]).yielding(wide);
        let (zero, mask) = (self.constant(64, 0), self.constant(64, alignment as i64 - 1));
        let negated = self.subtract(zero, address);
        self.offset(pointer, self.op(op::LLVM_AND).operands(&[negated, mask]).yielding(wide))
    }

    /// The address of a part of the object of type `ty` at `base`. `path` numbers its fields and elements.
    pub fn field_address(self, base: Value<'m>, ty: Type<'m>, path: &[i32]) -> Value<'m> {
        self.op(op::LLVM_GETELEMENTPTR)
            .operands(&[base])
            .attribute(attr::RAW_CONSTANT_INDICES, self.rewriter.i32_array(&[&[0], path].concat()))
            .attribute(attr::ELEM_TYPE, self.rewriter.type_attribute(ty))
            .yielding(base.ty())
    }

    pub fn multiply(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_MUL).operands(&[left, right]).yielding(left.ty())
    }

    pub fn subtract(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_SUB).operands(&[left, right]).yielding(left.ty())
    }

    pub fn is_null(self, pointer: Value<'m>) -> Value<'m> {
        self.equal(pointer, self.null())
    }

    pub fn equal(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.compare(spelling::EQUAL, left, right)
    }

    pub(super) fn compare(self, predicate: i64, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        let predicate = self.rewriter.integer(self.rewriter.integer_type(64), predicate);
        let draft = self.op(op::LLVM_ICMP).operands(&[left, right]).attribute(attr::PREDICATE, predicate);
        draft.yielding(self.rewriter.integer_type(1))
    }

    pub fn select(self, condition: Value<'m>, then: Value<'m>, otherwise: Value<'m>) -> Value<'m> {
        self.op(op::LLVM_SELECT).operands(&[condition, then, otherwise]).yielding(then.ty())
    }

    /// Panics if the structure has no such field.
    pub fn extract_element(self, vector: Value<'m>, index: usize, ty: Type<'m>) -> Value<'m> {
        self.op(op::LLVM_EXTRACTELEMENT).operands(&[vector, self.constant(32, index as i64)]).yielding(ty)
    }

    /// Of a structure or an array.
    pub fn extract_field(self, structure: Value<'m>, field: usize) -> Value<'m> {
        let element = structure.ty().as_array().map(|(_, element)| element);
        let ty = element.unwrap_or_else(|| structure.ty().fields().expect("a structure")[field]);
        let position = self.rewriter.i64_array(&[field as i64]);
        self.op(op::LLVM_EXTRACTVALUE).operands(&[structure]).attribute(attr::POSITION, position).yielding(ty)
    }

    pub fn insert_field(self, structure: Value<'m>, value: Value<'m>, field: usize) -> Value<'m> {
        let position = self.rewriter.i64_array(&[field as i64]);
        self.op(op::LLVM_INSERTVALUE)
            .operands(&[structure, value])
            .attribute(attr::POSITION, position)
            .yielding(structure.ty())
    }

    pub fn copy_bytes(self, to: Value<'m>, from: Value<'m>, bytes: u64) {
        self.copy(to, from, self.constant(64, bytes as i64));
    }

    pub fn copy(self, to: Value<'m>, from: Value<'m>, length: Value<'m>) -> Op<'m> {
        let no = self.rewriter.integer(self.rewriter.integer_type(1), 0);
        self.op(op::LLVM_INTR_MEMCPY).operands(&[to, from, length]).attribute(attr::IS_VOLATILE, no).build()
    }

    /// Calls `function` as one of type `signature`: through its address, if it is declared otherwise.
    pub fn call(self, function: Function<'m>, signature: &Signature<'m>, arguments: &[Value<'m>]) -> Option<Value<'m>> {
        let rewriter = self.rewriter;
        let draft = if function.ty() == signature.ty(rewriter) {
            self.op(op::LLVM_CALL)
                .attribute(attr::CALLEE, rewriter.symbol(function.name()))
                .segments(&[(Segment::CalleeOperands, arguments)])
        } else {
            let operands = [&[self.address_of(function.name())], arguments].concat();
            self.op(op::LLVM_CALL).segments(&[(Segment::CalleeOperands, &operands)])
        };
        let draft = draft.attribute(attr::OP_BUNDLE_SIZES, rewriter.i32_array(&[]));
        match signature.result {
            Some(ty) => Some(draft.yielding(ty)),
            None => {
                draft.build();
                None
            }
        }
    }

    pub fn branch(self, to: Block<'m>) {
        self.op(op::LLVM_BR).successor(to).build();
    }

    pub fn branch_if(self, condition: Value<'m>, then: Block<'m>, otherwise: Block<'m>) {
        self.op(op::LLVM_COND_BR)
            .segments(&[(Segment::Condition, &[condition])])
            .successor(then)
            .successor(otherwise)
            .build();
    }

    pub fn ret(self, value: Option<Value<'m>>) {
        self.op(op::LLVM_RETURN).operands(value.as_slice()).build();
    }

    pub fn unreachable(self) {
        self.op(op::LLVM_UNREACHABLE).build();
    }
}
