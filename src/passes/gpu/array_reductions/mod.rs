//! `omp-repair-gpu-array-reductions`: on a GPU, each thread adds its part of an array to the original atomically.
//!
//! ```text
//!                                          %own = llvm.alloca; fill %own with the identity
//! omp.wsloop reduction(%a -> %part) {      omp.wsloop {
//!   ... %part ...                      =>    ... %own ...
//! }                                        }
//!                                          for each element that has changed: omp.atomic.update %a
//! ```
//!
//! LLVM 22 passes such parts between threads and teams behind descriptors that it leaves unfilled, and through a buffer
//! that has room for an address. An array of constant shape is contiguous. One of run-time size may have gaps, and
//! `omp-repair-gpu-stack` moves its parts to the heap if they are large.
//!
//! A construct that only hands its part to inner reductions needs none, as they can add to its original. Nor does
//! a `simd` loop, which `omp-repair-simd-reductions` has left with one lane.

mod elements;

use crate::{
    analysis::{Facts, element_update::ElementUpdate},
    diagnostic::Diagnostic,
    fortran::descriptor::{Described, Descriptor},
    program::Program,
    rewrite::{
        log::Log,
        outline::yields,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Builder, Op, Rewriter, Type, Use, Value},
    llvm::{Alloca, Function, Instruction},
    omp::{self, Reducer, SharedLoop, Target, Tasking},
};
use elements::{Reduction, Routines};
use rustc_hash::FxHashMap;

pub static PASS: Definition = Definition {
    name: "omp-repair-gpu-array-reductions",
    summary: "Reduce an array on a GPU by atomic updates",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(ArrayReductions::default(), rewriter, log)),
};

/// It has the routines of each reducer that has needed them, by its name.
#[derive(Default)]
struct ArrayReductions<'m>(FxHashMap<&'m str, Routines<'m>>);

/// An item of a `reduction` clause.
struct Item<'m> {
    construct: Op<'m>,
    /// What the body calls the descriptor of its part.
    part: Value<'m>,
    reduction: Reduction<'m>,
}

impl<'m> Pass<'m> for ArrayReductions<'m> {
    type Plan = Item<'m>;

    /// Outer constructs come first, while the inner ones still have their clauses.
    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Item<'m>> {
        let constructs = if omp::is_gpu_module(facts.module) { facts.module.descendants() } else { Vec::new() };
        let mut items = Vec::new();
        for construct in constructs.into_iter().filter(|&op| op.has_regions() && omp::runs_on_device(op)) {
            for (part, name) in omp::reductions(construct) {
                let Some(reducer) = facts.symbols.get(name).and_then(Reducer::cast) else { continue };
                let Some(descriptor) = descriptor_of_array(reducer) else { continue };
                let array = reducer.data_type().filter(|&ty| rank_of(ty) == descriptor.rank());
                let mut refuse = |text, help| log.say(Diagnostic::error(construct.location(), text).help(help));
                match ElementUpdate::of(facts, reducer) {
                    None => refuse("on a GPU, this operator cannot reduce an array", "reduce each element by itself"),
                    Some(_) if !omp::spreads_work(construct) => refuse(
                        "on a GPU, this construct cannot reduce an array",
                        "reduce the array on the `parallel` around it",
                    ),
                    Some(update) => items.push(Item {
                        construct,
                        part,
                        reduction: Reduction { reducer: name, descriptor, array, update },
                    }),
                }
            }
        }
        items
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, item: Item<'m>) {
        let original = omp::reduced_original(item.construct, item.part).expect("the plan has found it");
        let hands_on = |used: Use| {
            (omp::is_reduction_item(used) && is_shared_out(used.op))
                || matches!(Instruction::of(used.op), Instruction::Debug)
        };
        let part = if item.construct.is_simd() || item.part.uses().into_iter().all(hands_on) {
            original
        } else {
            let routines = self
                .0
                .entry(item.reduction.reducer)
                .or_insert_with(|| Routines::define(program, rewriter, &item.reduction));
            item.reduce_by_hand(program, rewriter, routines, original)
        };
        rewriter.replace_uses(item.part, part);
        omp::remove_reduction(rewriter, item.construct, item.part);
    }
}

/// Whether teams or threads run the construct.
fn is_shared_out(op: Op) -> bool {
    omp::spreads_work(op) && !op.is_simd()
}

/// The type of the descriptors that the reducer takes, if they are of arrays.
fn descriptor_of_array(reducer: Reducer<'_>) -> Option<Type<'_>> {
    let room = reducer.alloc()?.all_ops().into_iter().find_map(Alloca::cast)?;
    room.single_type().filter(|ty| ty.is_descriptor() && ty.rank() > 0)
}

/// The type of an array's data has only its leading extents that are constant.
fn rank_of(ty: Type) -> u64 {
    ty.as_array().map_or(0, |(_, inner)| 1 + rank_of(inner))
}

impl<'m> Item<'m> {
    /// Returns the descriptor of the new part.
    fn reduce_by_hand(
        &self,
        program: &Program<'m>,
        rewriter: &Rewriter<'m>,
        routines: &Routines<'m>,
        original: Value<'m>,
    ) -> Value<'m> {
        let Reduction { descriptor, array, .. } = self.reduction;
        let first_in =
            |op: Op<'m>| op.regions().next().and_then(|region| region.entry()?.first()).expect("it has a body");
        let around = || std::iter::once(self.construct).chain(self.construct.ancestors());
        let has_frame = |&op: &Op| {
            Tasking::of(op) == Some(Tasking::Team) || Target::cast(op).is_some() || Function::cast(op).is_some()
        };
        let shared = around().take_while(|op| !has_frame(op)).find_map(SharedLoop::cast);
        let first = first_in(around().find(has_frame).expect("code is in a function"));
        let (layout, frame) = (&program.layout, rewriter.before(first));
        let (own, fixed) = (frame.local(layout, descriptor), array.map(|ty| (frame.local(layout, ty), ty)));

        let start = rewriter.before(shared.map_or(first, SharedLoop::op));
        let size = |ty| layout.size(ty).expect("its shape is constant");
        start.copy_bytes(own, original, size(descriptor));
        let fields = Descriptor { address: own, ty: descriptor }.at(start);
        let (data, bytes, stack) = match fixed {
            Some((data, ty)) => (data, start.constant(64, size(ty) as i64), None),
            None => {
                let (bytes, stack) = (fields.allocated_size(), start.save_stack(layout));
                let count = start.quotient(bytes, start.constant(64, size(self.reduction.element()) as i64));
                fields.make_contiguous();
                (start.local_array(layout, self.reduction.element(), count), bytes, Some(stack))
            }
        };
        fields.set_data(data);
        routines.fill.call(start, &[data, bytes]);

        let finish = |end: Builder<'_, 'm>| {
            routines.add.call(end, &[data, bytes, original]);
            stack.into_iter().for_each(|stack| end.restore_stack(stack));
        };
        if let Some(shared) = shared {
            let end = rewriter.after(shared.op());
            let waits = !shared.is_combined() && !shared.is_nowait() && !shared.ends_parallel();
            finish(end);
            if waits {
                end.barrier();
            }
        } else {
            for end in self.construct.regions().flat_map(yields).collect::<Vec<_>>() {
                finish(rewriter.before(end));
            }
        }
        own
    }
}
