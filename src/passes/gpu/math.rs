//! `omp-gpu-math`: a kernel's mathematics goes to the library of its GPU's vendor.
//!
//! ```text
//! llvm.intr.exp(%x) : f64       =>      llvm.call @__nv_exp(%x)
//! llvm.call @erfcf(%y)          =>      llvm.call @__nv_erfcf(%y)
//! ```
//!
//! A GPU has no C library. LLVM's back end for NVIDIA fails on these operations, and a call of the C library's name
//! fails at the link. For AMD, flang replaces the operations itself, and only the calls are left.

use crate::{
    analysis::Facts,
    program::Program,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::{Call, Signature, constant_integer},
    omp,
};

pub static PASS: Definition = Definition {
    name: "omp-gpu-math",
    summary: "Send the mathematics of a GPU's module to the vendor's library",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Math, rewriter, log)),
};

/// The functions that both vendors have, by their names in C for `double`.
const OF_BOTH: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fmod hypot \
    j0 j1 ldexp lgamma log log10 log1p log2 pow sin sinh tan tanh tgamma y0 y1";
const OF_NVIDIA: &str = "jn llround powi yn";

struct Math;

struct Replacement<'m> {
    op: Op<'m>,
    function: String,
    /// Whether the function gives an integer of 64 bits, whatever the operation does.
    rounds: bool,
}

impl<'m> Pass<'m> for Math {
    type Plan = Replacement<'m>;

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<Replacement<'m>> {
        if !omp::is_gpu_module(facts.module) {
            return Vec::new();
        }
        let is_nvidia = omp::is_nvidia_module(facts.module);
        facts.module.descendants().into_iter().filter_map(|op| replacement(facts, op, is_nvidia)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Replacement<'m>) {
        let (arguments, old) = (Vec::from_iter(plan.op.operands()), plan.op.result());
        let result = Some(if plan.rounds { rewriter.integer_type(64) } else { old.ty() });
        let signature = Signature { parameters: arguments.iter().map(|argument| argument.ty()).collect(), result };
        let function = program.declare(rewriter, &plan.function, &signature);
        let builder = rewriter.before(plan.op);
        let new = builder.call(function, &signature, &arguments).expect("the signature has a result");
        rewriter.replace_uses(old, old.ty().integer_width().map_or(new, |width| builder.resize(new, width)));
        rewriter.erase(plan.op);
    }
}

fn replacement<'m>(program: &Program<'m>, op: Op<'m>, is_nvidia: bool) -> Option<Replacement<'m>> {
    let name = match Call::cast(op) {
        Some(call) => library_name(program, call)?,
        None => op.intrinsic_name().filter(|_| is_nvidia)?,
    };
    let width = op.operands().find_map(|operand| operand.ty().real_width())?;
    let is_in = |names: &str, name: &str| names.split_whitespace().any(|known| known == name);
    let is_there = |&name: &&str| is_in(OF_BOTH, name) || (is_nvidia && is_in(OF_NVIDIA, name));
    let name = if name == "lround" { "llround" } else { name };
    let name = Some(name).filter(is_there).or_else(|| name.strip_suffix('f').filter(is_there))?;
    // LLVM makes products of a constant power.
    if name == "powi" && (constant_integer(op.operand(1)).is_some() || op.operand(1).ty().integer_width() != Some(32)) {
        return None;
    }
    let function = match (is_nvidia, width) {
        (true, 32) => format!("__nv_{name}f"),
        (true, _) => format!("__nv_{name}"),
        (false, _) => format!("__ocml_{name}_f{width}"),
    };
    Some(Replacement { op, function, rounds: name == "llround" })
}

/// None for a call of the program's own function. flang calls some of LLVM's intrinsics by name.
fn library_name<'m>(program: &Program<'m>, call: Call<'m>) -> Option<&'m str> {
    let name = call.callee().filter(|_| !program.calls_own_function(call.op()))?;
    name.strip_prefix("llvm.").unwrap_or(name).split('.').next()
}
