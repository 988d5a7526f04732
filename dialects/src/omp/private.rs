//! Privatizers, and the `private` clauses that name them.

use crate::ir::{Attribute, Op, Region, Rewriter, Type, Use, Value, view};
use crate::schema::{Segment, attr, op};

/// One item of a target's `private` clause, as written. The verifier checks neither the symbol
/// nor the index.
#[derive(Clone, Copy, Debug)]
pub struct Private<'m> {
    pub original: Value<'m>,
    pub symbol: &'m str,
    /// The position among the map operands of the entry that brings the original to the kernel.
    pub map_index: Option<i64>,
}

view!(
    /// How to make a private copy. `init` and `copy` take the original and the new variable, and
    /// `dealloc` the new one. All pass either addresses or values.
    Privatizer = op::OMP_PRIVATE
);

impl<'m> Privatizer<'m> {
    pub fn name(self) -> &'m str {
        self.0.string(attr::SYM_NAME).unwrap_or_default()
    }

    /// The type of the variable.
    pub fn ty(self) -> Type<'m> {
        self.0.attribute(attr::TYPE).and_then(Attribute::as_type).expect("the verifier requires the type")
    }

    pub fn set_type(self, rewriter: &Rewriter<'m>, ty: Type<'m>) {
        rewriter.set_attribute(self.0, attr::TYPE, rewriter.type_attribute(ty));
    }

    pub fn init(self) -> Option<Region<'m>> {
        self.0.filled_region(0)
    }

    /// Exactly the `firstprivate` privatizers have this region.
    pub fn copy(self) -> Option<Region<'m>> {
        self.0.filled_region(1)
    }

    pub fn dealloc(self) -> Option<Region<'m>> {
        self.0.filled_region(2)
    }

    /// Gives a privatizer of addresses that has no `dealloc` one that does nothing.
    pub fn add_dealloc(self, rewriter: &Rewriter<'m>) -> Region<'m> {
        let (region, at) = (self.0.region(2), self.0.location());
        let block = rewriter.append_block(region, &[rewriter.pointer_type()], at);
        rewriter.at_end(block, at).op(op::OMP_YIELD).build();
        region
    }

    /// The type of what the regions take: a pointer, or a value. None if there are no regions.
    pub fn argument_type(self) -> Option<Type<'m>> {
        self.0.regions().find_map(|region| region.entry()?.arguments().next()).map(Value::ty)
    }

    /// Whether making a copy reads the original.
    pub fn reads_original(self) -> bool {
        self.copy().is_some() || self.mold().is_some_and(Value::is_used)
    }

    /// What `init` calls the original.
    pub fn mold(self) -> Option<Value<'m>> {
        self.init()?.entry()?.arguments().next()
    }
}

/// What the construct's body calls its own copy, if `item` is in a `private` or `reduction` clause.
pub fn inner_copy(item: Use<'_>) -> Option<Value<'_>> {
    let op = item.op;
    let (privates, reductions) = (op.segment_range(Segment::PrivateVars), op.segment_range(Segment::ReductionVars));
    // The arguments of the reductions follow those of the privates.
    let position = privates.chain(reductions).position(|index| index == item.index)?;
    op.region(0).entry()?.arguments().nth(op.argument_range(Segment::PrivateVars).start + position)
}

/// The block arguments of a construct that stand for its private variables, each with its original
/// and the name of its privatizer.
pub fn private_arguments(op: Op<'_>) -> Vec<(Value<'_>, Value<'_>, &str)> {
    if op.segment_range(Segment::PrivateVars).is_empty() {
        return Vec::new();
    }
    let arguments = op.segment_arguments(Segment::PrivateVars).into_iter();
    let symbols = op.attribute(attr::PRIVATE_SYMS).into_iter().flat_map(Attribute::elements);
    let named = |((argument, original), symbol)| (argument, original, Attribute::as_str(symbol).unwrap_or_default());
    arguments.zip(op.segment(Segment::PrivateVars)).zip(symbols).map(named).collect()
}
