//! `omp-repair-gpu-copyprivate`: the values of a `single copyprivate` reach a GPU's other threads.
//!
//! ```text
//! omp.single copyprivate(%x) { ... }   =>   omp.single { ... }
//!                                           llvm.call @offload_opt_gpu_broadcast(%x, bytes)
//! ```
//!
//! LLVM has each thread read the variable of the one that ran the construct. A GPU's runtime lacks that call, as no
//! thread can reach another's stack. `runtime/gpu/library.c` passes the bytes through the team's memory.

use crate::{
    analysis::Facts,
    diagnostic::Diagnostic,
    fortran::{
        descriptor::{Described, Descriptor},
        privatizer::{Privatized, has_plain_elements},
    },
    program::Program,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter, Value},
    llvm::{Alloca, Signature},
    omp,
};

pub static PASS: Definition = Definition {
    name: "omp-repair-gpu-copyprivate",
    summary: "Hand the values of a single with copyprivate to a GPU's other threads",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Copyprivate, rewriter, log)),
};

const BROADCAST: &str = "offload_opt_gpu_broadcast";

struct Copyprivate;

/// What an assignment of a variable copies.
enum Bytes<'m> {
    InPlace(Value<'m>, u64),
    /// A private array, which is contiguous.
    Described(Descriptor<'m>),
}

impl<'m> Pass<'m> for Copyprivate {
    type Plan = (Op<'m>, Vec<Bytes<'m>>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let mut plans = Vec::new();
        if !omp::is_gpu_module(facts.module) {
            return plans;
        }
        for single in facts.module.descendants().into_iter().filter(|op| !op.copyprivates().is_empty()) {
            match single.copyprivates().into_iter().map(|variable| bytes_of(facts, variable)).collect() {
                Some(all) => plans.push((single, all)),
                None => {
                    let text =
                        "on a GPU, `copyprivate` takes no dummy, no allocatable, and no structure with pointers in it";
                    let help = "let the `single` write to a shared variable, and read that after it";
                    log.say(Diagnostic::error(single.location(), text).help(help));
                }
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (single, all): Self::Plan) {
        single.remove_copyprivates(rewriter);
        let signature =
            Signature { parameters: vec![rewriter.pointer_type(), rewriter.integer_type(64)], result: None };
        let broadcast = program.function(BROADCAST).unwrap_or_else(|| {
            let broadcast = rewriter.at_module_end(program.module.location()).declare_function(BROADCAST, &signature);
            program.symbols.insert(broadcast.op());
            broadcast
        });
        let builder = rewriter.after(single);
        for bytes in all {
            let arguments = match bytes {
                Bytes::InPlace(address, count) => [address, builder.constant(64, count as i64)],
                Bytes::Described(array) => [array.at(builder).data(), array.at(builder).size()],
            };
            builder.call(broadcast, &signature, &arguments);
        }
    }
}

fn bytes_of<'m>(program: &Program<'m>, variable: Value<'m>) -> Option<Bytes<'m>> {
    let (storage, _) = program.strip(variable);
    let owner = storage.as_argument().and_then(|(block, _)| block.parent());
    let private = owner.into_iter().flat_map(omp::private_arguments).find(|&(copy, ..)| copy == storage);
    let ty = match private.and_then(|(.., name)| program.privatizer(name)) {
        None => Alloca::defining(storage)?.single_type()?,
        Some(privatizer) => match Privatized::of(privatizer) {
            Privatized::Array if has_plain_elements(privatizer) => {
                return Some(Bytes::Described(Descriptor { address: variable, ty: privatizer.ty() }));
            }
            Privatized::Pointer => return Some(Bytes::InPlace(variable, program.layout.size(privatizer.ty())?)),
            _ => privatizer.ty(),
        },
    };
    (!ty.is_descriptor() && !ty.may_hold_pointer()).then_some(Bytes::InPlace(variable, program.layout.size(ty)?))
}
