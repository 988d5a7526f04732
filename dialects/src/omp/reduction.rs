//! Reductions, and the declarations that their clauses name.

use crate::ir::{Attribute, Builder, Op, Region, Type, Use, Value, view};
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

    /// One block, which yields room in the frame.
    pub fn alloc(self) -> Option<Region<'m>> {
        self.filled(0)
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
        self.filled(4)
    }

    fn filled(self, index: usize) -> Option<Region<'m>> {
        Some(self.0.region(index)).filter(|region| region.entry().is_some())
    }
}

/// Whether `variable` is an item of the `reduction` clause of some construct.
pub fn is_reduced(variable: Value) -> bool {
    variable.uses().iter().any(|one| one.op.segment_range(Segment::ReductionVars).contains(&one.index))
}

/// What the body of a construct calls each item of its `reduction` clause, with the name of the [`Reducer`].
pub fn reductions(op: Op<'_>) -> Vec<(Value<'_>, &str)> {
    let copies =
        op.segment_range(Segment::ReductionVars).filter_map(|index| super::private::inner_copy(Use { op, index }));
    let symbols = op.attribute(attr::REDUCTION_SYMS).into_iter().flat_map(Attribute::elements);
    copies.zip(symbols.map(|symbol| symbol.as_str().unwrap_or_default())).collect()
}

impl<'m> Builder<'_, 'm> {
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
