//! `omp-gpu-output`: a kernel's `print` goes to our library, which has the host run it.
//!
//! ```text
//! %io = llvm.call @_FortranAioBeginExternalListOutput(...)  =>  @offload_opt_gpu_ioBeginExternalListOutput(...)
//! llvm.call @_FortranAioEndIoStatement(%io)                 =>  @offload_opt_gpu_ioEndIoStatement(%io)
//! ```
//!
//! A statement changes as a whole or not at all. One that the library cannot do is left to flang's runtime for the
//! GPU, if there is one.

use crate::{
    analysis::Facts,
    fortran::gpu_library::Statement,
    program::Program,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::Signature,
    omp,
};

pub static PASS: Definition = Definition {
    name: "omp-gpu-output",
    summary: "Let the host run the print, write and flush statements of a GPU's module",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Output, rewriter, log)),
};

struct Output;

impl<'m> Pass<'m> for Output {
    /// A call, and the function that it is to call.
    type Plan = (Op<'m>, String);

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<Self::Plan> {
        if !omp::is_gpu_module(facts.module) {
            return Vec::new();
        }
        let statements = facts.module.descendants().into_iter().filter_map(Statement::begun_by);
        let calls = |statement: Statement<'m>| {
            let functions = statement.functions().ok()?;
            Some(statement.0.into_iter().zip(functions))
        };
        statements.filter_map(calls).flatten().collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (call, name): Self::Plan) {
        let parameters = call.operands().map(|argument| argument.ty()).collect();
        let signature = Signature { parameters, result: Some(call.result().ty()) };
        rewriter.set_callee(call, program.declare(rewriter, &name, &signature));
    }
}
