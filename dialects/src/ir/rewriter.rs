//! Edits of existing IR.
//!
//! What is erased stays in memory until the pass is over, so every handle stays readable. The module
//! must not refer to it by then, so each edit panics, before it changes anything, unless all that it
//! touches is still in the module.

use super::{Attribute, Block, Location, Op, Region, Type, Types, Value};
use crate::{
    gaps,
    schema::{Segment, attr},
};
use melior::ir::{
    self, BlockLike, RegionLike,
    operation::{OperationMutLike, OperationRefMut},
};
use std::cell::{Cell, RefCell};

/// The right to edit one module, for the length of one pass.
pub struct Rewriter<'m> {
    module: Op<'m>,
    types: Types<'m>,
    /// Freed in this order, as a branch must go before the block that it names.
    erased: RefCell<Vec<ir::Operation<'m>>>,
    erased_arguments: ir::Block<'m>,
    /// Set by every edit. A module that no pass has changed need not be verified again.
    pub(crate) has_edited: Cell<bool>,
}

impl<'m> Rewriter<'m> {
    pub(crate) fn new(module: Op<'m>) -> Self {
        Self {
            module,
            types: Types::of(module),
            erased: RefCell::default(),
            erased_arguments: ir::Block::new(&[]),
            has_edited: Cell::new(false),
        }
    }

    pub fn module(&self) -> Op<'m> {
        self.module
    }

    pub fn has_edited(&self) -> bool {
        self.has_edited.get()
    }

    /// Takes an operation out of the module. Its results must be unused, and no value may cross the
    /// edge of its regions.
    pub fn erase(&self, op: Op<'m>) {
        self.check_inner(op);
        assert!(!op.results().any(Value::is_used), "{op:?} is in use");
        check_regions_are_closed(op);
        self.edit(op).set_operands(&[]);
        self.erased.borrow_mut().push(gaps::take(op.0));
    }

    /// Removes an unused block argument.
    pub(crate) fn erase_argument(&self, argument: Value<'m>) {
        self.check_value(argument);
        assert!(!argument.is_used(), "{argument:?} is in use");
        self.has_edited.set(true);
        gaps::take_argument(argument.0.try_into().expect("a block argument"), &self.erased_arguments);
    }

    pub(crate) fn insert_argument(&self, block: Block<'m>, index: usize, ty: Type<'m>, at: Location<'m>) -> Value<'m> {
        self.check_block(block);
        assert!(index <= block.arguments().len());
        self.has_edited.set(true);
        Value(block.0.insert_argument(index, ty.0, at.0))
    }

    pub fn move_before(&self, op: Op<'m>, anchor: Op<'m>) {
        self.check_inner(op);
        self.check_inner(anchor);
        assert!(!anchor.is_inside(op), "{op:?} cannot move into itself");
        check_successors(op.successors(), anchor.block().expect("it is in the module"));
        if op != anchor {
            self.edit(op).move_before(anchor.0);
        }
    }

    pub fn replace_uses(&self, old: Value<'m>, new: Value<'m>) {
        self.check_value(old);
        self.check_value(new);
        if old != new {
            self.has_edited.set(true);
            gaps::replace_uses(old.0, new.0);
        }
    }

    pub fn set_operand(&self, op: Op<'m>, index: usize, value: Value<'m>) {
        self.check_value(value);
        assert!(index < op.operands().len());
        self.edit(op).set_operand(index, value.0);
    }

    pub(crate) fn set_location(&self, op: Op<'m>, location: Location<'m>) {
        self.edit(op).set_location(location.0);
    }

    /// Sets a discardable unit attribute.
    pub fn mark(&self, op: Op<'m>, name: &str) {
        self.set_attribute(op, name, self.unit());
    }

    /// Sets a discardable attribute that holds a number.
    pub fn mark_with(&self, op: Op<'m>, name: &str, number: i64) {
        self.set_attribute(op, name, self.integer(self.integer_type(64), number));
    }

    /// Sets a discardable attribute that holds a string.
    pub fn mark_with_text(&self, op: Op<'m>, name: &str, text: &str) {
        self.set_attribute(op, name, self.string(text));
    }

    /// Appends copies of the blocks of `source` to `target`.
    pub fn clone_region(&self, source: Region<'m>, target: Region<'m>) {
        self.check_op(source.parent());
        self.check_op(target.parent());
        let holders = std::iter::once(target.parent()).chain(target.parent().ancestors());
        let is_nested = holders.filter_map(Op::block).any(|block| block.region() == Some(source));
        assert!(source != target && !is_nested, "{source:?} cannot be copied into itself");
        self.has_edited.set(true);
        gaps::clone_region(source.0, target.0);
    }

    /// Adds a block to the end of a region.
    pub fn append_block(&self, region: Region<'m>, arguments: &[Type<'m>], at: Location<'m>) -> Block<'m> {
        self.check_op(region.parent());
        let arguments: Vec<_> = arguments.iter().map(|ty| (ty.0, at.0)).collect();
        self.has_edited.set(true);
        Block(region.0.append_block(ir::Block::new(&arguments)))
    }

    /// Moves the operations after `op` into a new block, and the blocks of `op`'s region between
    /// the two. Returns the new block. The old one is left without a terminator.
    pub(crate) fn splice_region(&self, op: Op<'m>) -> Block<'m> {
        self.check_inner(op);
        assert!(op.next().is_some() && op.has_regions());
        self.has_edited.set(true);
        Block(gaps::splice_region(op.0))
    }

    /// Replaces one group of operands, and its size with it.
    pub(crate) fn set_segment(&self, op: Op<'m>, segment: Segment, values: &[Value<'m>]) {
        for &value in values {
            self.check_value(value);
        }
        let position = op.segment_position(segment).expect("the operation has this segment");
        let mut operands: Vec<_> = op.operands().map(|value| value.0).collect();
        let mut sizes: Vec<_> = op.segment_sizes().map(|size| size as i32).collect();
        let start = sizes[..position].iter().sum::<i32>() as usize;
        operands.splice(start..start + sizes[position] as usize, values.iter().map(|value| value.0));
        sizes[position] = values.len() as i32;
        let mut op = self.edit(op);
        op.set_operands(&operands);
        op.set_attribute(attr::OPERAND_SEGMENT_SIZES, self.i32_array(&sizes).0);
    }

    /// Gives the operation the location `name(position)`.
    pub fn set_named_location(&self, op: Op<'m>, name: &str, position: &super::Position) {
        let (context, file) = (self.context(), position.file.to_string_lossy());
        let place = melior::ir::Location::new(context, &file, position.line as usize, position.column as usize);
        self.edit(op).set_location(melior::ir::Location::name(context, name, place));
    }

    pub(crate) fn set_attribute(&self, op: Op<'m>, name: &str, value: Attribute<'m>) {
        self.edit(op).set_attribute(name, value.0);
    }

    pub(crate) fn remove_attribute(&self, op: Op<'m>, name: &str) {
        // It is no fault if the attribute is absent.
        let _ = self.edit(op).remove_attribute(name);
    }

    fn edit(&self, op: Op<'m>) -> OperationRefMut<'m, 'm> {
        self.check_op(op);
        self.has_edited.set(true);
        gaps::mutable(op.0)
    }

    pub(crate) fn check_op(&self, op: Op<'m>) {
        if op != self.module {
            self.check_inner(op);
        }
    }

    fn check_inner(&self, op: Op<'m>) {
        assert!(op.is_inside(self.module), "{op:?} is erased, or is not inside the module");
    }

    pub(crate) fn check_block(&self, block: Block<'m>) {
        self.check_op(block.parent().expect("every block has an operation"));
    }

    pub(crate) fn check_value(&self, value: Value<'m>) {
        match value.definition() {
            Some(op) => self.check_inner(op),
            None => self.check_block(value.as_argument().expect("the argument is erased").0),
        }
    }
}

/// A branch stays within its region, so that no block is erased while a branch names it.
pub(super) fn check_successors<'m>(mut successors: impl Iterator<Item = Block<'m>>, home: Block<'m>) {
    assert!(successors.all(|successor| successor.region() == home.region()), "a branch cannot leave its region");
}

fn check_regions_are_closed(op: Op) {
    let check_users = |value: Value| {
        assert!(value.uses().iter().all(|one| one.op.is_inside(op)), "{value:?} is used outside {op:?}");
    };
    let inner = op.descendants();
    for holder in inner.iter().chain([&op]) {
        holder.regions().flat_map(Region::blocks).flat_map(Block::arguments).for_each(check_users);
    }
    for user in inner {
        user.results().for_each(check_users);
        for value in user.operands() {
            let holder = value.block().and_then(Block::parent).expect("a used value is in a block");
            assert!(holder == op || holder.is_inside(op), "{op:?} uses {value:?} from outside");
        }
    }
}

impl<'m> std::ops::Deref for Rewriter<'m> {
    type Target = Types<'m>;

    fn deref(&self) -> &Types<'m> {
        &self.types
    }
}
