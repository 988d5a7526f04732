//! `omp-gpu-complex`: a kernel's functions of complex numbers go to `runtime/gpu/fortran/complex.h`.
//!
//! ```text
//! llvm.call @cexpf(%z) : (!llvm.array<2 x f32>) -> !llvm.array<2 x f32>
//! llvm.call @offload_opt_gpu_cexp_f32(%re, %im) : (f32, f32) -> vector<2xf32>
//! ```
//!
//! flang calls the C library, the compiler's own or its runtime, none of which a GPU has. For AMD it calls some
//! functions of the vendor's, with other types than they have.

use crate::{
    analysis::Facts,
    fortran::gpu_library::own_function,
    program::Program,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter, Type, Value},
    llvm::{Call, Signature},
    omp,
};

pub static PASS: Definition = Definition {
    name: "omp-gpu-complex",
    summary: "Send the functions of complex numbers in a GPU's module to our library",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Complex, rewriter, log)),
};

struct Complex;

impl<'m> Pass<'m> for Complex {
    /// A call, and the function that takes its place.
    type Plan = (Op<'m>, String);

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<Self::Plan> {
        if !omp::is_gpu_module(facts.module) {
            return Vec::new();
        }
        facts.module.descendants().into_iter().filter_map(|op| Some((op, replacement(facts, op)?))).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (call, name): Self::Plan) {
        let (builder, old) = (rewriter.before(call), call.result());
        let split = |value: Value<'m>| match part_of(value.ty()) {
            Some(_) => vec![builder.extract_field(value, 0), builder.extract_field(value, 1)],
            None => vec![value],
        };
        let arguments: Vec<_> = call.operands().flat_map(split).collect();
        let part = part_of(old.ty());
        let result = Some(part.map_or(old.ty(), |part| rewriter.vector_type(part, 2)));
        let signature = Signature { parameters: arguments.iter().map(|argument| argument.ty()).collect(), result };
        let function = program.declare(rewriter, &name, &signature);
        let returned = builder.call(function, &signature, &arguments).expect("the signature has a result");
        let joined = part.map(|part| {
            let add = |whole, index| builder.insert_field(whole, builder.extract_element(returned, index, part), index);
            (0..2).fold(builder.undefined(old.ty()), add)
        });
        rewriter.replace_uses(old, joined.unwrap_or(returned));
        rewriter.erase(call);
    }
}

/// The type of each part of a complex number.
fn part_of(ty: Type<'_>) -> Option<Type<'_>> {
    ty.as_array().map(|(_, part)| part).or_else(|| ty.fields()?.first().copied())
}

fn replacement<'m>(program: &Program<'m>, op: Op<'m>) -> Option<String> {
    let name = Call::cast(op)?.callee().filter(|_| !program.calls_own_function(op))?;
    let first = op.operands().next()?.ty();
    let width = part_of(first).unwrap_or(first).real_width()?;
    let name = match name {
        "__divsc3" | "__divdc3" => "cdiv",
        "_FortranAcpowi" | "_FortranAzpowi" => "cpowi",
        "_FortranAcpowk" | "_FortranAzpowk" => "cpowk",
        _ if name.starts_with("__ocml_") => name["__ocml_".len()..].split('_').next()?,
        _ if width == 32 => name.strip_suffix('f')?,
        _ => name,
    };
    own_function(&format!("{name}_f{width}"))
}
