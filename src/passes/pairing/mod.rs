//! The two ends of the [kernel plan](crate::kernel_plan): the host opens it before its passes run, and
//! each device follows it.

mod assumption;

use super::{Log, change};
use crate::{
    analysis::{Program, entries::MapList},
    diagnostic::{Diagnostic, Severity},
    kernel_plan::{Kernel, Step},
};
use dialects::{
    ir::{Position, Rewriter},
    omp::{self, Target},
};
use rustc_hash::FxHashMap;

const HELP: &str = "the host and the device seem to compile different code for this construct; \
    give both the same code, or switch off the pass that --offload-report names for it";

/// Lists the host's kernels in the plan.
pub fn open<'m>(program: &mut Program<'m>, _: &Rewriter<'m>, log: &mut Log) {
    if program.module.parent().is_some() {
        return;
    }
    if omp::is_device_module(program.module) {
        let error = Diagnostic::error(program.module.location(), "a kernel plan is written from the host's module");
        return log.say(error.help("this is a device's; give it the plan with --offload-read-plan"));
    }
    for (target, id) in program.kernels() {
        let parameters = match MapList::read(program, target.construct()) {
            Ok(list) => list.groups.len(),
            Err(error) => return log.say(*error),
        };
        let file = target.op().location().position().map(|at| at.file.display().to_string()).unwrap_or_default();
        let plan = log.record.plan.as_mut().expect("the driver has begun a plan");
        plan.kernels.push(Kernel { id, file, parameters, steps: Vec::new() });
    }
}

/// Checks the plan's assumptions against the device's kernels, and makes its changes.
pub fn follow<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    if program.module.parent().is_some() {
        return;
    }
    if !omp::is_device_module(program.module) {
        let error = Diagnostic::error(program.module.location(), "a kernel plan is applied to a device's module");
        return log.say(error.help("this is the host's; write the plan from it with --offload-write-plan"));
    }
    let plan = log.record.plan.take().expect("the driver has read a plan");
    let targets: FxHashMap<_, _> = program.kernels().into_iter().map(|(target, id)| (id, target)).collect();
    for kernel in &plan.kernels {
        let outcome = match targets.get(&kernel.id) {
            Some(&target) => follow_kernel(program, rewriter, kernel, target),
            None if kernel.steps.is_empty() => Ok(()),
            None => {
                let at = Position { file: kernel.file.clone().into(), line: kernel.id.line, column: 1 };
                let text = format!("the device's module has no kernel for this target of {}", kernel.id.function);
                Err(Diagnostic::new(Severity::Error, Some(at), text).help(HELP).into())
            }
        };
        if let Err(error) = outcome {
            log.say(*error);
        }
    }
}

fn follow_kernel<'m>(
    program: &Program<'m>,
    rewriter: &Rewriter<'m>,
    kernel: &Kernel,
    target: Target<'m>,
) -> Result<(), Box<Diagnostic>> {
    let error = |text: String| Diagnostic::error(target.op().location(), text).help(HELP);
    let mut list = MapList::read(program, target.construct())?;
    if list.groups.len() != kernel.parameters {
        let (own, passed) = (list.groups.len(), kernel.parameters);
        return Err(error(format!("the device's kernel takes {own} parameters, and the host passes {passed}")).into());
    }
    for step in &kernel.steps {
        match step {
            Step::Assume(assumed) => {
                if let Err(breach) = assumption::check(program, &list, assumed) {
                    let error = error(breach.text);
                    // flang gives a loop bound the place of the statement before the directive.
                    let start = target.op().location().position();
                    return Err(match breach.witness.filter(|op| op.location().position() >= start) {
                        Some(op) => error.note(op.location(), "the device's kernel does so here").into(),
                        None => error.into(),
                    });
                }
            }
            Step::Change(wanted) => {
                change::make(program, rewriter, &list, wanted)
                    .map_err(|why| error(format!("the device's kernel cannot be changed as the host's was: {why}")))?;
                list = MapList::read(program, target.construct())?;
            }
        }
    }
    Ok(())
}
