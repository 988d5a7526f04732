//! `omp-offload-privatization-prepare`: a deferred target's data outlives its launcher.
//!
//! `omp.target nowait` may run after the code that launched it has changed its variables or
//! returned. So what the task would read from that frame is copied to the heap at the launch:
//!
//! ```text
//! %block = llvm.call @malloc(%size)
//! llvm.call @p_init(%original, %block)
//! llvm.call @p_copy(%original, %block)
//! %map = omp.map.info var_ptr(%block)
//! omp.target nowait depend(out %block) map_entries(%map) private(@p %block) { ... }
//! omp.task depend(in %block) { llvm.call @p_dealloc(%block); llvm.call @free(%block) }
//! ```
//!
//! Three things are copied: the originals of privatizers, captures by copy, and descriptors that are
//! temporaries of the compiler. The descriptor of an allocatable or pointer that is shared is not:
//! it is the user's variable, and an earlier task may still change it.
//!
//! All targets are planned before any is edited, so an error leaves the module as it was. Device
//! modules, synchronous targets and targets that the pass has marked are left alone.

mod apply;
mod outline;
mod plan;
mod privatizer;
mod route;

use super::{Log, PREPARED, runtime::Runtime};
use crate::analysis::Program;
use dialects::{ir::Rewriter, omp::Construct};

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let wanted = |construct: Construct| {
        construct.as_target().is_some() && construct.is_nowait() && !construct.op().is_marked(PREPARED)
    };
    let lists = log.map_lists(program, wanted);
    let mut planner = plan::Planner::new(program, rewriter);
    let (mut plans, mut errors) = (Vec::new(), Vec::new());
    for list in lists {
        match planner.plan(list, log) {
            Ok(plan) => plans.extend(plan),
            Err(error) => errors.push(*error),
        }
    }
    if !plans.is_empty() {
        let called = [Runtime::Malloc, Runtime::Free, Runtime::Perror, Runtime::Abort, Runtime::Destroy];
        errors.extend(called.into_iter().filter_map(|function| function.clash(program, rewriter)));
    }
    if !errors.is_empty() {
        return errors.into_iter().for_each(|error| log.say(error));
    }
    let mut outliner = outline::Outliner::new(rewriter);
    plans.into_iter().for_each(|plan| apply::apply(program, &mut outliner, rewriter, plan));
}
