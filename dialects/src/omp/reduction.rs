//! Reductions, and the declarations that their clauses name.

use crate::ir::{Attribute, Builder, Op, Region, Rewriter, Type, Use, Value, view};
use crate::schema::{Segment, attr, op, spelling};

view!(
    /// How to start and to combine partial results. The regions pass addresses if there is an `alloc`, and else values.
    Reducer = op::OMP_DECLARE_REDUCTION
);

impl<'m> Reducer<'m> {
    /// What the regions pass.
    pub fn ty(self) -> Type<'m> {
        self.0.attribute(attr::TYPE).and_then(Attribute::as_type).expect("the verifier requires the type")
    }

    /// The type of the data, if the regions pass the address of a descriptor.
    pub fn data_type(self) -> Option<Type<'m>> {
        self.0.attribute(attr::BYREF_ELEMENT_TYPE).and_then(Attribute::as_type)
    }

    /// One block, which yields room in the frame.
    pub fn alloc(self) -> Option<Region<'m>> {
        self.0.filled_region(0)
    }

    /// Takes the original, and that room if there is any. Yields a partial result that changes nothing.
    pub fn init(self) -> Region<'m> {
        self.0.region(1)
    }

    /// Takes two partial results. With addresses, it leaves their combination in the first.
    pub fn combiner(self) -> Region<'m> {
        self.0.region(2)
    }

    pub fn cleanup(self) -> Option<Region<'m>> {
        self.0.filled_region(4)
    }
}

/// Whether `variable` is an item of the `reduction` clause of some construct.
pub fn is_reduced(variable: Value) -> bool {
    variable.uses().into_iter().any(is_reduction_item)
}

/// What the body of a construct calls each item of its `reduction` clause, with the name of the [`Reducer`].
pub fn reductions(op: Op<'_>) -> Vec<(Value<'_>, &str)> {
    let copies =
        op.segment_range(Segment::ReductionVars).filter_map(|index| super::private::inner_copy(Use { op, index }));
    let symbols = op.attribute(attr::REDUCTION_SYMS).into_iter().flat_map(Attribute::elements);
    copies.zip(symbols.map(|symbol| symbol.as_str().unwrap_or_default())).collect()
}

/// Takes an item out of a `reduction` clause. The body must no longer use its `copy`.
pub fn remove_reduction<'m>(rewriter: &Rewriter<'m>, op: Op<'m>, copy: Value<'m>) {
    let mut all = reductions(op);
    let position = all.iter().position(|&(one, _)| one == copy).expect("the construct reduces it");
    let mut items = op.segment(Segment::ReductionVars);
    // It prints as `array<i1: true, false>`.
    let passing = op.attribute(attr::REDUCTION_BYREF).map(|list| list.to_string()).unwrap_or_default();
    let mut by_reference: Vec<_> = passing.split([':', ',', '>']).skip(1).take(all.len()).collect();
    all.remove(position);
    items.remove(position);
    rewriter.erase_argument(copy);
    rewriter.set_segment(op, Segment::ReductionVars, &items);
    rewriter.remove_attribute(op, attr::REDUCTION_SYMS);
    rewriter.remove_attribute(op, attr::REDUCTION_BYREF);
    if all.is_empty() {
        return;
    }
    rewriter.set_attribute(
        op,
        attr::REDUCTION_SYMS,
        rewriter.array(all.iter().map(|&(_, name)| rewriter.symbol(name))),
    );
    if position < by_reference.len() {
        by_reference.remove(position);
        let list = rewriter.parse_attribute(&format!("array<i1:{}>", by_reference.join(",")));
        rewriter.set_attribute(op, attr::REDUCTION_BYREF, list);
    }
}

/// The item of a `reduction` clause of `op` that its body calls `copy`.
pub fn reduced_original<'m>(op: Op<'m>, copy: Value<'m>) -> Option<Value<'m>> {
    let mut indices = op.segment_range(Segment::ReductionVars);
    indices.find(|&index| super::private::inner_copy(Use { op, index }) == Some(copy)).map(|index| op.operand(index))
}

/// Whether the use is an item of a `reduction` clause.
pub fn is_reduction_item(used: Use) -> bool {
    used.op.segment_range(Segment::ReductionVars).contains(&used.index)
}

impl<'m> Builder<'_, 'm> {
    /// Replaces the `ty` at `address`, atomically, by what `update` builds of it.
    pub fn atomic_update(
        self,
        address: Value<'m>,
        ty: Type<'m>,
        update: impl FnOnce(Builder<'_, 'm>, Value<'m>) -> Value<'m>,
    ) {
        let op = self.op(op::OMP_ATOMIC_UPDATE).operands(&[address]).region().build();
        let block = self.rewriter.append_block(op.region(0), &[ty], self.location);
        let inside = self.rewriter.at_end(block, self.location);
        let new = update(inside, block.arguments().next().expect("it has been given one"));
        inside.op(op::OMP_YIELD).operands(&[new]).build();
    }

    /// Whether two partial results are equal. They are integers, reals, or structures of those.
    pub fn same_number(self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        if let Some(fields) = left.ty().fields() {
            let same = |field| self.same_number(self.extract_field(left, field), self.extract_field(right, field));
            return (0..fields.len()).map(same).fold(self.constant(1, 1), |all, one| self.bit_and(all, one));
        }
        if left.ty().integer_width().is_some() {
            return self.equal(left, right);
        }
        let predicate = self.rewriter.integer(self.rewriter.integer_type(64), spelling::ORDERED_EQUAL);
        let draft = self.op(op::LLVM_FCMP).operands(&[left, right]).attribute(attr::PREDICATE, predicate);
        draft.yielding(self.rewriter.integer_type(1))
    }
}
