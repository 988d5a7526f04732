//! Edits of existing IR, and the attributes that edits need.

use super::{Attribute, Block, Location, Op, Region, Type, Types, Value, op::SEGMENT_SIZES};
use crate::ffi;
use mlir_sys::*;
use std::cell::{Cell, RefCell};

/// The right to edit one module, for the length of one pass.
pub struct Rewriter<'m> {
    module: Op<'m>,
    types: Types<'m>,
    erased: RefCell<Vec<Op<'m>>>,
    /// Set by every edit. A module that no pass has changed need not be verified again.
    pub(crate) has_edited: Cell<bool>,
}

impl<'m> Rewriter<'m> {
    pub(crate) fn new(module: Op<'m>) -> Self {
        Self { module, types: Types::of(module), erased: RefCell::default(), has_edited: Cell::new(false) }
    }

    pub fn module(&self) -> Op<'m> {
        self.module
    }

    pub fn has_edited(&self) -> bool {
        self.has_edited.get()
    }

    /// Takes an operation out of the module. Its results must be unused, and its regions must use
    /// no value from outside.
    pub fn erase(&self, op: Op<'m>) {
        assert!(op.block().is_some() && !op.results().any(Value::is_used), "{} is erased or in use", op.name());
        self.set_operands(op, &[]);
        unsafe { mlirOperationRemoveFromParent(op.raw()) };
        self.erased.borrow_mut().push(op);
    }

    /// Removes an unused block argument. MLIR frees it at once: its handle must not be read again.
    pub(crate) fn erase_argument(&self, argument: Value<'m>) {
        assert!(!argument.is_used(), "the block argument is in use");
        let (block, index) = argument.as_argument().expect("a block argument");
        self.has_edited.set(true);
        unsafe { mlirBlockEraseArgument(block.raw(), index as u32) }
    }

    pub(crate) fn insert_argument(&self, block: Block<'m>, index: usize, ty: Type<'m>, at: Location<'m>) -> Value<'m> {
        assert!(index <= block.arguments().len());
        self.has_edited.set(true);
        Value::from_raw(unsafe { mlirBlockInsertArgument(block.raw(), index as isize, ty.raw(), at.raw()) })
    }

    pub fn move_before(&self, op: Op<'m>, anchor: Op<'m>) {
        assert!(op.block().is_some() && anchor.block().is_some(), "an erased operation cannot move");
        if op != anchor {
            self.has_edited.set(true);
            unsafe { mlirOperationMoveBefore(op.raw(), anchor.raw()) }
        }
    }

    pub fn replace_uses(&self, old: Value<'m>, new: Value<'m>) {
        self.has_edited.set(true);
        unsafe { mlirValueReplaceAllUsesOfWith(old.raw(), new.raw()) }
    }

    pub fn set_operand(&self, op: Op<'m>, index: usize, value: Value<'m>) {
        assert!(index < op.operands().len());
        self.has_edited.set(true);
        unsafe { mlirOperationSetOperand(op.raw(), index as isize, value.raw()) }
    }

    /// Sets a discardable unit attribute.
    pub fn mark(&self, op: Op<'m>, name: &str) {
        self.set_attribute(op, name, self.unit());
    }

    /// Appends copies of the blocks of `source` to `target`.
    pub fn clone_region(&self, source: Region<'m>, target: Region<'m>) {
        assert!(source != target);
        self.has_edited.set(true);
        unsafe { ffi::offloadCloneRegion(source.raw(), target.raw()) }
    }

    /// Adds a block to the end of a region.
    pub fn append_block(&self, region: Region<'m>, arguments: &[Type<'m>], at: Location<'m>) -> Block<'m> {
        let block = self.detached_block();
        self.has_edited.set(true);
        unsafe { mlirRegionAppendOwnedBlock(region.raw(), block.raw()) };
        for (index, &ty) in arguments.iter().enumerate() {
            self.insert_argument(block, index, ty, at);
        }
        block
    }

    /// Moves the operations after `op` into a new block, and the blocks of `op`'s region between
    /// the two. Returns the new block. The old one is left without a terminator.
    pub(crate) fn splice_region(&self, op: Op<'m>) -> Block<'m> {
        assert!(op.next().is_some() && op.has_regions());
        self.has_edited.set(true);
        Block::from_raw(unsafe { ffi::offloadSpliceRegion(op.raw()) })
    }

    fn detached_block(&self) -> Block<'m> {
        Block::from_raw(unsafe { mlirBlockCreate(0, std::ptr::null(), std::ptr::null()) })
    }

    fn set_operands(&self, op: Op<'m>, values: &[Value<'m>]) {
        let raw: Vec<_> = values.iter().map(|value| value.raw()).collect();
        self.has_edited.set(true);
        unsafe { mlirOperationSetOperands(op.raw(), raw.len() as isize, raw.as_ptr()) }
    }

    /// Replaces one group of operands, and its size with it.
    pub(crate) fn set_segment(&self, op: Op<'m>, segment: usize, values: &[Value<'m>]) {
        let mut operands: Vec<_> = op.operands().collect();
        operands.splice(op.segment_range(segment), values.iter().copied());
        let sizes = op.attribute(SEGMENT_SIZES).expect("the operation has segments");
        let mut sizes: Vec<_> = sizes.dense_elements().map(|size| size as i32).collect();
        sizes[segment] = values.len() as i32;
        self.set_operands(op, &operands);
        self.set_attribute(op, SEGMENT_SIZES, self.i32_array(&sizes));
    }

    pub(crate) fn set_attribute(&self, op: Op<'m>, name: &str, value: Attribute<'m>) {
        self.has_edited.set(true);
        unsafe { mlirOperationSetAttributeByName(op.raw(), ffi::lend(name), value.raw()) }
    }

    pub(crate) fn remove_attribute(&self, op: Op<'m>, name: &str) {
        self.has_edited.set(true);
        unsafe { mlirOperationRemoveAttributeByName(op.raw(), ffi::lend(name)) };
    }

    /// For the enums and types of `omp` and `llvm`, which the C API cannot build.
    pub(crate) fn parse_attribute(&self, text: &str) -> Attribute<'m> {
        let text = format!("{text}\0");
        let raw = unsafe { mlirAttributeParseGet(self.context, ffi::lend(&text[..text.len() - 1])) };
        Attribute::non_null(raw).expect("our attributes are well formed")
    }

    pub(crate) fn unit(&self) -> Attribute<'m> {
        Attribute::from_raw(unsafe { mlirUnitAttrGet(self.context) })
    }

    pub(crate) fn integer(&self, ty: Type<'m>, value: i64) -> Attribute<'m> {
        assert!(ty.integer_width().is_some());
        Attribute::from_raw(unsafe { mlirIntegerAttrGet(ty.raw(), value) })
    }

    pub(crate) fn string(&self, text: &str) -> Attribute<'m> {
        Attribute::from_raw(unsafe { mlirStringAttrGet(self.context, ffi::lend(text)) })
    }

    pub(crate) fn symbol(&self, name: &str) -> Attribute<'m> {
        Attribute::from_raw(unsafe { mlirFlatSymbolRefAttrGet(self.context, ffi::lend(name)) })
    }

    pub(crate) fn type_attribute(&self, ty: Type<'m>) -> Attribute<'m> {
        Attribute::from_raw(unsafe { mlirTypeAttrGet(ty.raw()) })
    }

    pub(crate) fn array(&self, elements: impl IntoIterator<Item = Attribute<'m>>) -> Attribute<'m> {
        let raw: Vec<_> = elements.into_iter().map(Attribute::raw).collect();
        Attribute::from_raw(unsafe { mlirArrayAttrGet(self.context, raw.len() as isize, raw.as_ptr()) })
    }

    pub(crate) fn i32_array(&self, values: &[i32]) -> Attribute<'m> {
        Attribute::from_raw(unsafe { mlirDenseI32ArrayGet(self.context, values.len() as isize, values.as_ptr()) })
    }

    pub(crate) fn i64_array(&self, values: &[i64]) -> Attribute<'m> {
        Attribute::from_raw(unsafe { mlirDenseI64ArrayGet(self.context, values.len() as isize, values.as_ptr()) })
    }
}

impl<'m> std::ops::Deref for Rewriter<'m> {
    type Target = Types<'m>;

    fn deref(&self) -> &Types<'m> {
        &self.types
    }
}

impl Drop for Rewriter<'_> {
    fn drop(&mut self) {
        for op in self.erased.get_mut() {
            unsafe { mlirOperationDestroy(op.raw()) }
        }
    }
}
