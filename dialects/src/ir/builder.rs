//! Creates operations at a chosen place. The dialect modules add a method for each kind.

use super::{Attribute, Block, Location, Op, Rewriter, Type, Value, rewriter::check_successors};
use crate::schema::{Segment, attr, op};
use melior::ir::{self, BlockLike, Identifier, operation::OperationBuilder};

/// Inserts operations one after another, all with one location.
#[derive(Clone, Copy)]
pub struct Builder<'r, 'm> {
    pub(crate) rewriter: &'r Rewriter<'m>,
    block: Block<'m>,
    /// None for the end of the block.
    before: Option<Op<'m>>,
    pub(crate) location: Location<'m>,
}

impl<'m> Rewriter<'m> {
    /// Builds just before `op`, with its location.
    pub fn before(&self, op: Op<'m>) -> Builder<'_, 'm> {
        let block = op.block().expect("the operation is in a block");
        // The debug scope on a target is its kernel's, and holds only inside it.
        let location = if op.has_regions() { op.location().without_scope() } else { op.location() };
        Builder { rewriter: self, block, before: Some(op), location }
    }

    /// Builds just after `op`, with its location.
    pub fn after(&self, op: Op<'m>) -> Builder<'_, 'm> {
        Builder { before: op.next(), ..self.before(op) }
    }

    pub fn at_end(&self, block: Block<'m>, location: Location<'m>) -> Builder<'_, 'm> {
        Builder { rewriter: self, block, before: None, location }
    }

    /// Builds after the last symbol of the module.
    pub fn at_module_end(&self, location: Location<'m>) -> Builder<'_, 'm> {
        self.at_end(self.module().region(0).entry().expect("a module has a block"), location)
    }
}

impl<'r, 'm> Builder<'r, 'm> {
    pub fn rewriter(self) -> &'r Rewriter<'m> {
        self.rewriter
    }

    pub fn located(self, location: Location<'m>) -> Self {
        Self { location, ..self }
    }

    /// Inserts a copy of `op` that has the same operands and location.
    pub fn clone_op(self, op: Op<'m>) -> Op<'m> {
        self.rewriter.check_op(op);
        check_successors(op.successors(), self.block);
        self.insert(|| ir::Operation::clone(&op.0))
    }

    /// A copy of an operation with one result, which has other operands and this builder's location.
    pub fn clone_with(self, op: Op<'m>, operands: &[Value<'m>]) -> Value<'m> {
        let copy = self.clone_op(op);
        for (index, &operand) in operands.iter().enumerate() {
            self.rewriter.set_operand(copy, index, operand);
        }
        self.rewriter.set_location(copy, self.location);
        copy.result()
    }

    pub(crate) fn op(self, name: op::Name) -> Draft<'r, 'm> {
        Draft { builder: self, name, state: OperationBuilder::new(op::text(name), self.location.0) }
    }

    fn insert(self, make: impl FnOnce() -> ir::Operation<'m>) -> Op<'m> {
        self.rewriter.check_block(self.block);
        assert!(self.before.is_none_or(|anchor| anchor.block() == Some(self.block)), "the builder's anchor has moved");
        self.rewriter.has_edited.set(true);
        Op(match self.before {
            Some(anchor) => self.block.0.insert_operation_before(anchor.0, make()),
            None => self.block.0.append_operation(make()),
        })
    }
}

/// An operation that is being described.
#[must_use]
pub(crate) struct Draft<'r, 'm> {
    builder: Builder<'r, 'm>,
    name: op::Name,
    state: OperationBuilder<'m>,
}

impl<'m> Draft<'_, 'm> {
    pub fn operands(mut self, values: &[Value<'m>]) -> Self {
        for &value in values {
            self.builder.rewriter.check_value(value);
            self.state = self.state.add_operands(&[value.0]);
        }
        self
    }

    /// Adds all operands, by their groups. A group that is not named is empty.
    pub fn segments(mut self, groups: &[(Segment, &[Value<'m>])]) -> Self {
        let segments = Segment::all_of(self.name);
        assert!(groups.iter().all(|(segment, _)| segments.contains(segment)));
        let mut sizes = Vec::with_capacity(segments.len());
        for segment in segments {
            let values = groups.iter().find(|group| group.0 == *segment).map_or(&[][..], |group| group.1);
            sizes.push(values.len() as i32);
            self = self.operands(values);
        }
        let sizes = self.builder.rewriter.i32_array(&sizes);
        self.attribute(attr::OPERAND_SEGMENT_SIZES, sizes)
    }

    pub fn attribute(self, name: &str, value: Attribute<'m>) -> Self {
        let name = Identifier::new(self.builder.rewriter.context(), name);
        Self { state: self.state.add_attributes(&[(name, value.0)]), ..self }
    }

    pub fn successor(self, block: Block<'m>) -> Self {
        check_successors(std::iter::once(block), self.builder.block);
        Self { state: self.state.add_successors(&[&block.0]), ..self }
    }

    /// Adds an empty region.
    pub fn region(self) -> Self {
        Self { state: self.state.add_regions([ir::Region::new()]), ..self }
    }

    pub fn build(self) -> Op<'m> {
        let op = self.builder.insert(|| self.state.build().expect("no type is left to infer"));
        // MLIR drops sizes of the wrong number without a word.
        if !Segment::all_of(self.name).is_empty() {
            assert_eq!(op.segment_sizes().sum::<usize>(), op.operands().len());
        }
        op
    }

    /// Builds an operation with one result, and returns that.
    pub fn yielding(self, ty: Type<'m>) -> Value<'m> {
        Self { state: self.state.add_results(&[ty.0]), ..self }.build().result()
    }
}
