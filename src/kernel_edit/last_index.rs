//! The index of a shared loop, and the value in which the loop leaves it.

use crate::rewrite::outline::yields;
use dialects::{
    ir::{Builder, Op, Rewriter, Type, Value},
    llvm::Instruction,
    omp::{self, Dimension, LoopNest, MapFlags, Target},
};

/// A variable that counts one dimension of a loop, and is private on one of its constructs.
#[derive(Clone, Copy)]
pub struct Index<'m> {
    pub dimension: Dimension<'m>,
    pub ty: Type<'m>,
    /// The construct on which it is private, and its position among the privates there.
    pub construct: Op<'m>,
    pub position: usize,
    pub privatizer: &'m str,
    pub original: Value<'m>,
}

impl<'m> Index<'m> {
    pub fn all_of(nest: LoopNest<'m>) -> Vec<Self> {
        nest.dimensions().into_iter().flatten().filter_map(|dimension| Self::of(nest, dimension)).collect()
    }

    /// The body begins by storing the counter to the variable, which may be of another kind.
    fn of(nest: LoopNest<'m>, dimension: Dimension<'m>) -> Option<Self> {
        let is_counter = |value: Value<'m>| {
            value == dimension.index || value.definition().is_some_and(|op| op.operands().eq([dimension.index]))
        };
        let (block, _) = dimension.index.as_argument()?;
        let (value, copy) = block.ops().find_map(|op| match Instruction::of(op) {
            Instruction::Store { value, address } if is_counter(value) => Some((value, address)),
            _ => None,
        })?;
        nest.op().ancestors().take_while(|&op| omp::spreads_work(op)).find_map(|construct| {
            let mut privates = omp::private_arguments(construct).into_iter().enumerate();
            let (position, (_, original, privatizer)) = privates.find(|&(_, (argument, ..))| argument == copy)?;
            Some(Self { dimension, ty: value.ty(), construct, position, privatizer, original })
        })
    }

    /// The first value, the last, and the step.
    pub fn bounds(self) -> [Value<'m>; 3] {
        [self.dimension.first, self.dimension.last, self.dimension.step]
    }

    /// What a sequential loop with these bounds would leave in the variable.
    pub fn final_value(self, builder: Builder<'_, 'm>, bounds: [Value<'m>; 3]) -> Value<'m> {
        let width = self.ty.integer_width().expect("an index is an integer");
        let [first, last, step] = bounds.map(|bound| builder.resize(bound, width.max(64)));
        let zero = builder.zeroed(step.ty());
        let trips = builder.quotient(builder.sum(builder.subtract(last, first), step), step);
        let trips = builder.select(builder.less_than(trips, zero), zero, trips);
        builder.resize(builder.sum(first, builder.multiply(trips, step)), width)
    }
}

/// Carries out [`Change::PassLastIndex`](crate::kernel_plan::Change::PassLastIndex). Where the host computes the
/// bounds of a kernel's loop, MLIR lets nothing in the kernel but that loop use them.
pub struct LastIndex<'m> {
    target: Target<'m>,
    index: Index<'m>,
}

impl<'m> LastIndex<'m> {
    /// None unless the kernel's `variable` is the original of an index.
    pub fn plan(target: Target<'m>, variable: Value<'m>) -> Option<Self> {
        let mut indices = target.body().all_ops().into_iter().filter_map(LoopNest::cast).flat_map(Index::all_of);
        Some(Self { target, index: indices.find(|index| index.original == variable)? })
    }

    pub fn apply(self, rewriter: &Rewriter<'m>) {
        let Self { target, index } = self;
        let (launch, slot) = (rewriter.before(target.op()), rewriter.frame_slot(target.op(), index.ty));
        // A device's module has no launch that runs, and no such bounds.
        if let [Some(first), Some(last), Some(step)] = index.bounds().map(|bound| on_host(target, bound)) {
            launch.store(index.final_value(launch, [first, last, step]), slot);
        }
        let passed =
            target.construct().push_maps(rewriter, &[launch.map_info(slot, index.ty, MapFlags::IMPLICIT, true)]);
        for end in yields(target.body()).collect::<Vec<_>>() {
            let end = rewriter.before(end);
            end.store(end.load(index.ty, passed[0]), index.original);
        }
    }
}

/// The host's value, if `bound` is one that the host computes for the kernel.
pub fn on_host<'m>(target: Target<'m>, bound: Value<'m>) -> Option<Value<'m>> {
    let position = target.host_evaluated_arguments().into_iter().position(|argument| argument == bound)?;
    Some(target.host_evaluated()[position])
}
