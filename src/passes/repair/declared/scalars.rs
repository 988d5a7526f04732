//! `omp-repair-declared-scalars`: a kernel uses the device's copy of a `declare target` scalar of another file.
//!
//! A module file does not say which variables are `declare target`. So flang makes such a scalar firstprivate: the
//! kernel reads the host's value, and its writes are lost. Only the link can tell, so the launch [asks](super::entries)
//! about each scalar of another file that is in no clause. For one that is not declared, all stays as it was.
//!
//! | While the kernel runs, the scalar | If it is declared |
//! | --- | --- |
//! | Cannot change | The launch [reads](super::reads) the device's value, and passes that. The kernel stays as it is. |
//! | May change, or the launch waits for dependences | A new parameter has its address, and the kernel uses that. |

use super::{bounds, entries};
use crate::{
    analysis::{Facts, clauses, host_eval::HostEvaluation, kernel::Names, uses::Depth},
    fortran::{descriptor::Described, names::name_slot},
    kernel_edit::{change::Edit, copied::Copied},
    kernel_plan::{Capture, Change},
    model::{list::MapList, variable::Sharing},
    program::{Program, place::Root},
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        marks::{BYTES, DECLARED_SCALAR, DEVICE_VALUE},
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Builder, Op, Rewriter, Value},
    llvm::{Global, Instruction},
    omp::{self, MapInfo, Target},
};
use rustc_hash::FxHashMap;

pub static PASS: Definition = Definition {
    name: "omp-repair-declared-scalars",
    summary: "Let a kernel use the device's copy of a declare target scalar of another file",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Scalars, rewriter, log)),
};

/// The attribute on a target that this pass has repaired.
const LOOKS_UP: &str = "offload_opt.looks_up";

struct Scalars;

struct Scalar<'m> {
    copied: Copied<'m>,
    global: Global<'m>,
    name: &'m str,
}

enum Passing<'m> {
    /// With the loads of it for the loop bounds.
    Value(Vec<Op<'m>>),
    Address(Edit<'m>),
}

impl<'m> Pass<'m> for Scalars {
    type Plan = (Target<'m>, Vec<(Scalar<'m>, Passing<'m>)>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let lists = log.repairable_targets(facts, |target| !target.op().is_marked(LOOKS_UP));
        let plans = lists.iter().map(|list| (list.target(), plan(facts, list, log)));
        plans.filter(|(_, scalars)| !scalars.is_empty()).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (target, scalars): Self::Plan) {
        let (launch, mut values) = (rewriter.before(target.op()), FxHashMap::default());
        for (scalar, passing) in scalars {
            match passing {
                Passing::Value(loads) => {
                    let value = scalar.pass_value(launch);
                    values.extend(loads.into_iter().map(|load| (load.result(), value)));
                }
                Passing::Address(edit) => scalar.pass_address(program, launch, edit),
            }
        }
        bounds::recompute(launch, target, values);
        rewriter.mark(target.op(), LOOKS_UP);
    }
}

impl<'m> Scalar<'m> {
    /// Returns the value, as loaded from the launch's copy: by that address the analyses see that it feeds a bound.
    fn pass_value(&self, launch: Builder<'_, 'm>) -> Value<'m> {
        let (rewriter, copied) = (launch.rewriter(), &self.copied);
        let (value, slot) =
            (launch.load(copied.ty, copied.original), rewriter.frame_slot(copied.target.op(), copied.ty));
        rewriter.mark(value.definition().expect("it is a load"), DEVICE_VALUE);
        name_slot(rewriter, slot, self.name);
        launch.store(value, slot);
        copied.redirect(rewriter, slot);
        launch.load(copied.ty, slot)
    }

    fn pass_address(&self, program: &mut Program<'m>, launch: Builder<'_, 'm>, edit: Edit<'m>) {
        let (rewriter, is_declared) = (launch.rewriter(), entries::is_declared(program, launch, self.global));
        let address = launch.select(is_declared, self.copied.original, launch.null());
        let (none, one) = (launch.constant(64, 0), launch.constant(64, 1));
        let count = launch.bounds(none, launch.select(is_declared, one, none));
        edit.apply(program, rewriter);
        let added =
            self.copied.target.construct().map_operands().pop().and_then(MapInfo::defining).expect("just added");
        added.set_addresses(rewriter, address, None);
        added.set_bounds(rewriter, &[count]);
        added.set_name(rewriter, self.name);
        rewriter.mark(added.op(), DECLARED_SCALAR);
        rewriter.mark_with(added.op(), BYTES, 0);
    }
}

fn plan<'m>(facts: &Facts<'m>, list: &MapList<'m>, log: &mut Log) -> Vec<(Scalar<'m>, Passing<'m>)> {
    let mut scalars = Vec::new();
    for (position, variable) in list.variables.iter().enumerate() {
        let place = variable.parent.place(facts);
        let (Root::Global(symbol), true) = (place.root, place.is_direct() && variable.is_one_entry()) else { continue };
        let Some(global) = facts.global(symbol).filter(|&global| entries::may_be_declared(global)) else { continue };
        let Some(capture) = implicit_capture(facts, list, position, log) else { continue };
        let Some(copied) = Copied::find(facts, list, capture).ok().filter(|copied| is_needed(facts, copied)) else {
            continue;
        };
        let name = variable.name(facts);
        match passing(facts, list, &copied, capture, log) {
            // With no device, the host's value is the right one.
            Ok(Passing::Value(_)) if !omp::has_offload_targets(facts.module) => {}
            Ok(passing) => {
                log.did(list.construct, Some(name), Action::DeclaredLookedUp);
                scalars.push((Scalar { copied, global, name }, passing));
            }
            Err(reason) => log.declined(list.construct, Some(name), reason),
        }
    }
    scalars
}

/// How the kernel has its copy of a parameter, if it has one that no clause has asked for.
fn implicit_capture<'m>(program: &Program<'m>, list: &MapList<'m>, parameter: usize, log: &Log) -> Option<Capture> {
    let variable = &list.variables[parameter];
    match variable.sharing() {
        Sharing::ByValue => Some(Capture::Parameter(parameter)),
        Sharing::Privatized => {
            variable.privatizers[0].copy()?;
            let index = variable.parent.index.map(|index| index as i64);
            let private = list.target().privates().iter().position(|private| private.map_index == index)?;
            let directives = clauses::candidates(program, list.target(), log.journal.directives.as_ref()?);
            let lists_it = |directive| private < clauses::listed_privates(program, list.target(), directive);
            (!directives.into_iter().all(lists_it)).then_some(Capture::Private(private))
        }
        Sharing::Shared | Sharing::Buffer => None,
    }
}

/// Whether it is a scalar that the kernel reads or writes. A loop's index is only the mold of private copies.
fn is_needed<'m>(program: &Program<'m>, copied: &Copied<'m>) -> bool {
    let is_mold = |user: Op<'m>| {
        omp::private_arguments(user).into_iter().any(|(_, original, symbol)| {
            original == copied.argument && program.privatizer(symbol).is_some_and(|inner| inner.copy().is_none())
        })
    };
    let is_access = |user| !is_mold(user) && !matches!(Instruction::of(user), Instruction::Debug);
    let is_in_bounds = |variable| HostEvaluation::of(program, copied.target).is_fed_by(variable);
    copied.original.ty().is_pointer()
        && !copied.ty.is_descriptor()
        && copied.ty.as_array().is_none()
        && (copied.argument.uses().iter().any(|one| is_access(one.op)) || copied.variable.iter().any(is_in_bounds))
}

fn passing<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    copied: &Copied<'m>,
    of: Capture,
    log: &mut Log,
) -> Result<Passing<'m>, Reason> {
    let target = list.target();
    let may_change = list.construct.op().has_dependences()
        || Names::of(program, target).first_route.is_some()
        || program.may_write_through(copied.argument, Depth::Shallow);
    if !may_change && let Some(loads) = bounds::loads_of(program, target, copied.original, copied.ty) {
        return Ok(Passing::Value(loads));
    }
    if !log.can_change_kernels(program) {
        return Err(Reason::NoPlan);
    }
    log.changed(program, target, Change::LookUp { of });
    Edit::plan(program, list, &Change::LookUp { of }).map(Passing::Address)
}
