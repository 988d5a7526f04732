//! `omp-gpu-externals`: what a GPU cannot run is an error at its Fortran line.
//!
//! Only the link knows whether another file defines a function, or whether any kernel leads to its call. So the
//! declaration gets the lines of the calls, as a warning that LLVM prints if it has to emit one with no definition in
//! sight. `offload-flang` makes errors of those warnings if the link then fails.

use crate::{
    analysis::Facts,
    diagnostic::Diagnostic,
    fortran::{gpu_library, names::source_name},
    missing::Missing,
    program::Program,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::{Call, Function},
    omp::{self, Target},
};
use indexmap::IndexMap;

pub static PASS: Definition = Definition {
    name: "omp-gpu-externals",
    summary: "Let a GPU's link name the lines that call a function which it lacks",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Externals, rewriter, log)),
};

pub static REFUSE_IO: Definition = Definition {
    name: "omp-refuse-gpu-io",
    summary: "Stop at a kernel's input or output statement that a GPU cannot run",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Lint(refuse_io),
};

struct Externals;

enum Mark {
    InLibrary,
    Missing(Vec<Missing>),
}

impl<'m> Pass<'m> for Externals {
    type Plan = (Function<'m>, Mark);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        if !omp::is_gpu_module(facts.module) {
            return Vec::new();
        }
        let code = compiled_code(facts);
        if let Some(op) = code.iter().find(|op| op.operands().any(|operand| operand.ty().is_extended_real())) {
            log.say(Diagnostic::error(op.location(), "no GPU has real(10)").help("use real(8) in a kernel"));
        }
        let mut calls: IndexMap<&str, Vec<Missing>> = IndexMap::new();
        for op in code {
            if let Some((name, missing)) = missing(facts, op) {
                calls.entry(name).or_default().push(missing);
            }
        }
        let marked = calls.into_iter().filter_map(|(name, lines)| Some((facts.function(name)?, Mark::Missing(lines))));
        let ours = facts.functions().filter(|function| function.body().entry().is_none());
        let ours = ours.filter(|function| gpu_library::has(function.name()));
        marked.chain(ours.map(|function| (function, Mark::InLibrary))).collect()
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, (function, mark): Self::Plan) {
        match mark {
            // `native/fixes/gpu_heap.h` reads it.
            Mark::InLibrary => function.add_llvm_attribute(rewriter, "offload-opt-in-library", ""),
            Mark::Missing(lines) => function.add_llvm_attribute(rewriter, "dontcall-warn", &Missing::encode(&lines)),
        }
    }
}

/// A device's module still has the host's part of a routine with a target.
fn compiled_code<'m>(program: &Program<'m>) -> Vec<Op<'m>> {
    let routines = program.functions().map(Function::op).filter(|&op| !op.descendants().into_iter().any(is_target));
    let kernels = program.module.descendants().into_iter().filter(|&op| is_target(op));
    let mut ops: Vec<_> = routines.chain(kernels).flat_map(Op::descendants).collect();
    let names = ops.iter().flat_map(|&op| omp::private_arguments(op)).map(|(_, _, name)| name);
    let privatizers: Vec<_> = names.filter_map(|name| program.privatizer(name)).collect();
    ops.extend(privatizers.into_iter().flat_map(|privatizer| privatizer.op().descendants()));
    ops
}

/// The function that a call may lack at the link, and what to say then.
fn missing<'m>(program: &Program<'m>, op: Op<'m>) -> Option<(&'m str, Missing)> {
    let name = Call::cast(op)?.callee()?;
    let function = program.function(name).filter(|function| function.body().entry().is_none())?;
    let (text, help) = match gpu_library::lacked_by(op) {
        Some(lacked) => (lack(lacked), gpu_library::advice(lacked)),
        None if is_supplied(name) => return None,
        None => (
            format!("a kernel calls '{}', which no file has compiled for the GPU", source_name(function)),
            "give the procedure `!$omp declare target`, and compile its file with --offload-arch; a GPU has no C library",
        ),
    };
    Some((name, Missing::new(op.location().position(), text, help)))
}

/// By LLVM, the vendor or us.
fn is_supplied(name: &str) -> bool {
    let starts = ["llvm.", "__", "_Fortran", "offload_opt"];
    starts.iter().any(|start| name.starts_with(start)) || ["malloc", "free", "vprintf"].contains(&name)
}

fn lack(function: &str) -> String {
    format!("a GPU cannot run this: it needs {function} of Fortran's runtime")
}

/// A routine's statements are left to the link, as no kernel may call it.
fn refuse_io(facts: &Facts, log: &mut Log) {
    if !omp::is_gpu_module(facts.module) {
        return;
    }
    let kernels = facts.module.descendants().into_iter().filter(|&op| is_target(op));
    for op in kernels.flat_map(Op::descendants) {
        if let Some(function) = gpu_library::lacked_by(op).filter(|function| gpu_library::is_io(function)) {
            log.say(Diagnostic::error(op.location(), lack(function)).help(gpu_library::advice(function)));
        }
    }
}

fn is_target(op: Op) -> bool {
    Target::cast(op).is_some()
}
