//! `omp-repair-do-concurrent`: what a `do concurrent` leaves in its scalars comes back.
//!
//! ```text
//! omp.map.info var_ptr(%sum) map_clauses(implicit) capture(ByCopy)
//!
//! omp.map.info var_ptr(%sum) map_clauses(always, implicit, tofrom) capture(ByRef)
//! ```
//!
//! flang passes each scalar of such a loop as one word, so the kernel reduces into a copy, and gets only
//! the start of a `complex(8)`. What one iteration assigns to a scalar is lost too. The threads cannot simply share
//! that one, as it may be a temporary of each iteration, so each [borrows](crate::kernel_edit::loan) it. A local
//! variable that nothing reads after the loop stays as it is.
//!
//! A `target` that the user has written is left alone. There OpenMP itself makes the scalar firstprivate.

use crate::{
    analysis::{Facts, uses::Depth},
    diagnostic::Diagnostic,
    fortran::names::{is_do_concurrent, scalar_of_do_concurrent},
    kernel_edit::change::Edit,
    kernel_plan::Change,
    model::variable::Variable,
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    omp::{self, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-do-concurrent",
    summary: "Bring back the scalars of a do concurrent loop that runs on a device",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Concurrent, rewriter, log)),
};

struct Concurrent;

impl<'m> Pass<'m> for Concurrent {
    type Plan = Edit<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Edit<'m>> {
        let mut edits = Vec::new();
        for list in log.repairable_targets(facts, is_do_concurrent) {
            for (parameter, variable) in list.variables.iter().enumerate() {
                let Some(name) = scalar_of_do_concurrent(variable.parent.info) else { continue };
                let Some((change, action)) = choose(facts, list.target(), parameter, variable) else { continue };
                let can_change = log.can_change_kernels(facts);
                match if can_change { Edit::plan(facts, &list, &change) } else { Err(Reason::NoPlan) } {
                    Ok(edit) => {
                        log.changed(facts, list.target(), change);
                        log.did(list.construct, Some(variable.name(facts)), action);
                        edits.push(edit);
                    }
                    Err(reason) => {
                        log.declined(list.construct, Some(variable.name(facts)), reason);
                        let text = format!("this loop gets '{name}' wrong on a device: {}", reason.text());
                        let help = "write the loop as `target teams distribute parallel do`";
                        log.say(Diagnostic::warning(list.construct.op().location(), text).help(help));
                    }
                }
            }
        }
        edits
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, edit: Edit<'m>) {
        edit.apply(program, rewriter);
    }
}

/// None if flang's way of passing the scalar is right.
fn choose<'m>(
    facts: &Facts<'m>,
    target: Target<'m>,
    parameter: usize,
    variable: &Variable<'m>,
) -> Option<(Change, Action)> {
    let (original, argument) = (variable.parent.info.var_ptr(), variable.parent.argument?);
    let is_wide = variable.parent.size(facts).is_some_and(|size| size > facts.layout.pointer_size());
    if omp::is_reduced(argument) {
        Some((Change::PassAddress { parameter, comes_back: true }, Action::ReductionReturned))
    } else if facts.may_write_through(argument, Depth::Shallow) {
        let is_lost = is_wide || facts.may_be_read_after(original, target.op());
        is_lost.then_some((Change::Lend { parameter }, Action::ScalarReturned))
    } else {
        is_wide.then_some((Change::PassAddress { parameter, comes_back: false }, Action::WholeScalar))
    }
}
