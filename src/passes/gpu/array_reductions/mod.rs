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
//! that has room for an address. flang takes only arrays of constant shape here, and those are contiguous.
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
    ir::{Op, Rewriter, Type, Use, Value},
    llvm::{Alloca, Function, Instruction},
    omp::{self, Reducer, SharedLoop, Target, Tasking},
};
use elements::Routines;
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
    reducer: &'m str,
    descriptor: Type<'m>,
    array: Type<'m>,
    update: ElementUpdate<'m>,
}

impl<'m> Pass<'m> for ArrayReductions<'m> {
    type Plan = Item<'m>;

    /// Outer constructs come first, while the inner ones still have their clauses.
    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Item<'m>> {
        let constructs = if omp::is_gpu_module(facts.module) { facts.module.descendants() } else { Vec::new() };
        let items =
            |construct| omp::reductions(construct).into_iter().filter_map(move |one| Item::of(facts, construct, one));
        let (items, others): (Vec<_>, Vec<_>) =
            constructs.into_iter().flat_map(items).partition(|item| omp::spreads_work(item.construct));
        for item in others {
            let error = Diagnostic::error(item.construct.location(), "on a GPU, this construct cannot reduce an array");
            log.say(error.help("reduce the array on the `parallel` around it"));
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
                .entry(item.reducer)
                .or_insert_with(|| Routines::define(program, rewriter, item.reducer, &item.update, item.array));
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

impl<'m> Item<'m> {
    fn of(facts: &Facts<'m>, construct: Op<'m>, (part, name): (Value<'m>, &'m str)) -> Option<Self> {
        let reducer = Reducer::cast(facts.symbols.get(name)?)?;
        let array = reducer.data_type().filter(|ty| ty.as_array().is_some())?;
        let room = reducer.alloc()?.all_ops().into_iter().find_map(Alloca::cast)?;
        let descriptor = room.single_type().filter(|ty| ty.is_descriptor())?;
        Some(Self { construct, part, reducer: name, descriptor, array, update: ElementUpdate::of(facts, reducer)? })
    }

    /// Returns the descriptor of the new part.
    fn reduce_by_hand(
        &self,
        program: &Program<'m>,
        rewriter: &Rewriter<'m>,
        routines: &Routines<'m>,
        original: Value<'m>,
    ) -> Value<'m> {
        let first_in =
            |op: Op<'m>| op.regions().next().and_then(|region| region.entry()?.first()).expect("it has a body");
        let around = || std::iter::once(self.construct).chain(self.construct.ancestors());
        let has_frame = |&op: &Op| {
            Tasking::of(op) == Some(Tasking::Team) || Target::cast(op).is_some() || Function::cast(op).is_some()
        };
        let shared = around().take_while(|op| !has_frame(op)).find_map(SharedLoop::cast);
        let first = first_in(around().find(has_frame).expect("code is in a function"));
        let [own, data] = [self.descriptor, self.array].map(|ty| rewriter.before(first).local(&program.layout, ty));

        let start = rewriter.before(shared.map_or(first, SharedLoop::op));
        start.copy_bytes(own, original, program.layout.size(self.descriptor).expect("a descriptor has a size"));
        let whole = Descriptor { address: original, ty: self.descriptor }.at(start).data();
        Descriptor { address: own, ty: self.descriptor }.at(start).set_data(data);
        routines.fill.call(start, &[data]);

        if let Some(shared) = shared {
            let end = rewriter.after(shared.op());
            let waits = !shared.is_combined() && !shared.is_nowait() && !shared.ends_parallel();
            routines.add.call(end, &[whole, data]);
            if waits {
                end.barrier();
            }
        } else {
            for end in self.construct.regions().flat_map(yields).collect::<Vec<_>>() {
                routines.add.call(rewriter.before(end), &[whole, data]);
            }
        }
        own
    }
}
