//! Privatizers, and the `private` clauses that name them.

use crate::ir::{Attribute, Op, Region, Rewriter, Type, Value, view};

/// One item of a target's `private` clause, as written. The verifier checks neither the symbol
/// nor the index.
#[derive(Clone, Copy)]
pub struct Private<'m> {
    pub original: Value<'m>,
    pub symbol: &'m str,
    /// The position among the map operands of the entry that brings the original to the kernel.
    pub map_index: Option<i64>,
}

view!(
    /// How to make a private copy. `init` and `copy` take the original and the new variable, and
    /// `dealloc` the new one. All pass either addresses or values.
    Privatizer = "omp.private"
);

impl<'m> Privatizer<'m> {
    pub fn name(self) -> &'m str {
        self.0.string("sym_name").unwrap_or_default()
    }

    /// The type of the variable.
    pub fn ty(self) -> Type<'m> {
        self.0.attribute("type").and_then(Attribute::as_type).expect("the verifier requires the type")
    }

    pub fn set_type(self, rewriter: &Rewriter<'m>, ty: Type<'m>) {
        rewriter.set_attribute(self.0, "type", rewriter.type_attribute(ty));
    }

    pub fn init(self) -> Option<Region<'m>> {
        self.filled(0)
    }

    /// Exactly the `firstprivate` privatizers have this region.
    pub fn copy(self) -> Option<Region<'m>> {
        self.filled(1)
    }

    pub fn dealloc(self) -> Option<Region<'m>> {
        self.filled(2)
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

    fn filled(self, index: usize) -> Option<Region<'m>> {
        Some(self.0.region(index)).filter(|region| region.entry().is_some())
    }
}

/// The block arguments of a construct that stand for its private variables, each with its original
/// and the name of its privatizer.
pub fn private_arguments(op: Op<'_>) -> Vec<(Value<'_>, Value<'_>, &str)> {
    // The segment of `private`, and those whose block arguments come before its own.
    let (segment, earlier): (_, &[usize]) = match op.name_bytes() {
        b"omp.target" => (10, &[4, 5, 7, 9]),
        b"omp.task" => (7, &[5]),
        b"omp.taskloop" => (8, &[5]),
        b"omp.sections" => (2, &[]),
        b"omp.distribute" | b"omp.single" => (3, &[]),
        b"omp.parallel" | b"omp.wsloop" => (4, &[]),
        b"omp.teams" | b"omp.simd" => (5, &[]),
        _ => return Vec::new(),
    };
    let skipped = earlier.iter().map(|&segment| op.segment_range(segment).len()).sum();
    let arguments = op.region(0).entry().into_iter().flat_map(|block| block.arguments()).skip(skipped);
    let symbols = op.attribute("private_syms").into_iter().flat_map(Attribute::elements);
    let named = |((argument, original), symbol)| (argument, original, Attribute::as_str(symbol).unwrap_or_default());
    arguments.zip(op.segment(segment)).zip(symbols).map(named).collect()
}
