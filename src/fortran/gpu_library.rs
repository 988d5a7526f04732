//! What `runtime/gpu/fortran.cpp` has of Fortran's runtime.

use super::functions::is_fortran_runtime;
use dialects::{ir::Op, llvm::Call};

/// The names of its functions, one on each line.
const FUNCTIONS: &str = include_str!(concat!(env!("OUT_DIR"), "/fortran.txt"));
/// How a name starts that is not flang's.
const PREFIX: &str = "offload_opt_gpu_";
const IO: &str = "_FortranAio";
/// What flang calls of the C library for the modes of `ieee_arithmetic`.
const FLOATING_ENVIRONMENT: [&str; 4] = ["fegetenv", "fesetenv", "fegetmode", "fesetmode"];
/// `omp-repair-dynamic-types` replaces the calls of these.
const TESTS_OF_TYPES: [&str; 3] = ["_FortranAClassIs", "_FortranAExtendsTypeOf", "_FortranASameTypeAs"];

pub fn has(function: &str) -> bool {
    FUNCTIONS.lines().any(|known| known == function)
}

/// The function that has this name after our prefix.
pub fn own_function(name: &str) -> Option<String> {
    Some([PREFIX, name].concat()).filter(|function| has(function))
}

/// A `print`, a `read` or the like: the call that begins it, and those that take what that returns.
pub struct Statement<'m>(pub Vec<Op<'m>>);

impl<'m> Statement<'m> {
    pub fn begun_by(op: Op<'m>) -> Option<Self> {
        callee(op)?.strip_prefix(IO).filter(|name| name.starts_with("Begin"))?;
        Some(Self(std::iter::once(op).chain(op.result().uses().into_iter().map(|one| one.op)).collect()))
    }

    /// The library's function for each call, or else the first function that it lacks.
    pub fn functions(&self) -> Result<Vec<String>, &'m str> {
        let function = |&op| {
            let name = callee(op).unwrap_or(IO);
            name.strip_prefix("_FortranA").and_then(own_function).ok_or(name)
        };
        self.0.iter().map(function).collect()
    }
}

/// The function of Fortran's runtime for want of which a GPU cannot run the call, or the statement that it begins.
pub fn lacked_by(op: Op<'_>) -> Option<&str> {
    if let Some(statement) = Statement::begun_by(op) {
        return statement.functions().err();
    }
    let name = callee(op).filter(|name| !is_io(name) || name.contains("CheckUnit"))?;
    let is_lacked = is_fortran_runtime(name) && !has(name) && !TESTS_OF_TYPES.contains(&name);
    (FLOATING_ENVIRONMENT.contains(&name) || is_lacked).then_some(name)
}

pub fn is_io(function: &str) -> bool {
    function.starts_with(IO)
}

/// What to do about a function that [`lacked_by`] has named.
pub fn advice(function: &str) -> &'static str {
    if is_io(function) {
        "a kernel can print, write and flush intrinsic types to an external unit, with no specifier but fmt= and advance="
    } else {
        "do this on the host: the manual's page on GPUs lists what a kernel may use"
    }
}

fn callee(op: Op<'_>) -> Option<&str> {
    Call::cast(op)?.callee()
}
