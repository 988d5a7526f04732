//! Which calls might wait for tasks, or unmap data.

use crate::analysis::{Program, is_fortran_runtime};
use dialects::{
    ir::Op,
    llvm::{Call, Function},
    omp::{Construct, ConstructKind, Tasking},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Functions outside flang's runtime that compiled Fortran calls, and that know nothing of tasks.
const LIBRARY: &str = "malloc free calloc realloc memcpy memmove memset abort perror sleep usleep sleep_ flush_ \
    sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp log log10 pow hypot fmod erf erfc tgamma lgamma";

pub struct Callees<'m> {
    /// The functions of the module that, with all that they call, never wait.
    never_wait: FxHashSet<&'m str>,
    never_unmap: FxHashSet<&'m str>,
}

impl<'m> Callees<'m> {
    pub fn of(program: &Program<'m>) -> Self {
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        let (mut defined, mut waiting, mut unmapping) = (FxHashSet::default(), Vec::new(), Vec::new());
        let top = program.module.regions().flat_map(|region| region.blocks()).flat_map(|block| block.ops());
        for function in top.filter_map(Function::cast) {
            let name = function.name();
            if function.body().entry().is_some() {
                defined.insert(name);
            } else if !is_library(name) {
                waiting.push(name);
                unmapping.push(name);
            }
            for op in function.op().descendants() {
                let callee = Call::cast(op).and_then(Call::callee);
                callee.into_iter().for_each(|callee| callers.entry(callee).or_default().push(name));
                let is_opaque = op.is_any_call() && callee.is_none();
                let waits =
                    matches!(Tasking::of(op), Some(Tasking::Taskwait | Tasking::Barrier | Tasking::EndsInBarrier));
                let exits = Construct::cast(op).is_some_and(|construct| construct.kind() == ConstructKind::ExitData);
                waiting.extend((is_opaque || waits || waits_for_dependences(op)).then_some(name));
                unmapping.extend((is_opaque || exits).then_some(name));
            }
        }
        let all_but_callers = |mut pending: Vec<&'m str>| {
            let (mut rest, mut seen) = (defined.clone(), FxHashSet::default());
            while let Some(name) = pending.pop() {
                if seen.insert(name) {
                    rest.remove(name);
                    pending.extend(callers.get(name).into_iter().flatten());
                }
            }
            rest
        };
        Self { never_wait: all_but_callers(waiting), never_unmap: all_but_callers(unmapping) }
    }

    pub fn may_wait(&self, call: Op<'m>) -> bool {
        !is_among(call, &self.never_wait)
    }

    pub fn may_unmap(&self, call: Op<'m>) -> bool {
        !is_among(call, &self.never_unmap)
    }
}

/// Whether the encountering task may stop at `op` until tasks that it depends on are done.
pub fn waits_for_dependences(op: Op) -> bool {
    op.has_dependences()
        && Construct::cast(op).map_or_else(|| op.is_conditional_task(), |construct| !construct.is_nowait())
}

fn is_among(call: Op, functions: &FxHashSet<&str>) -> bool {
    Call::cast(call).and_then(Call::callee).is_some_and(|name| functions.contains(name) || is_library(name))
}

fn is_library(name: &str) -> bool {
    let is_listed = |name| LIBRARY.split_whitespace().any(|known| known == name);
    is_fortran_runtime(name)
        || name.starts_with("omp_get_")
        || is_listed(name)
        || name.strip_suffix('f').is_some_and(is_listed)
}
