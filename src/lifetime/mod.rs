//! The checker behind `omp-check-lifetimes`. It edits nothing, and warns of what no rewrite can mend:
//!
//! - a local that deferred work maps, when its routine or region can end before any wait;
//! - data that can be deallocated before a wait for the deferred work that maps it;
//! - a local that `target enter data` has mapped, and that is still mapped when it dies.
//!
//! It warns only when it finds a path. A call that it cannot see into, or anything else that might
//! wait or unmap, ends the search in silence.

mod callees;
mod events;
mod guards;
mod search;

use crate::fortran::names::is_main_program;
use crate::{
    analysis::{
        Program,
        alias::Aliases,
        entries::{Entry, Group, MapList},
        kernel::{self, Names},
        place::{Place, Root},
    },
    diagnostic::Diagnostic,
};
use dialects::{
    ir::{Location, Op},
    llvm::{Function, Instruction},
    omp::{Construct, ConstructKind, MapFlags, Tasking},
};
use events::Graph;
use indexmap::IndexMap;
use search::{Death, Search};
use std::cell::LazyCell;

pub fn check<'m>(program: &Program<'m>, lists: &[MapList<'m>]) -> Vec<Diagnostic> {
    let mut by_function = IndexMap::<_, Vec<_>>::new();
    for list in lists {
        if let Some(function) = Function::around(list.construct.op()) {
            by_function.entry(function).or_default().push(list);
        }
    }
    let callees = LazyCell::new(|| callees::Callees::of(program));
    let aliases = LazyCell::new(|| Aliases::new(program));
    let mut findings = Vec::new();
    for (function, lists) in by_function {
        let is_entry = |construct: Construct| construct.kind() == ConstructKind::EnterData;
        if !lists.iter().any(|list| is_entry(list.construct) || deferred_start(list.construct).is_some()) {
            continue;
        }
        let graph = Graph::of(program, &callees, function, &lists);
        let mut search = Search::new(program, &graph);
        for list in lists {
            let (construct, mut named) = (list.construct, Vec::new());
            let names = construct
                .as_target()
                .filter(|_| deferred_start(construct).is_some())
                .map(|target| Names::of(program, target));
            let shared = list.groups.iter().filter(|group| is_shared(program, names.as_ref(), group));
            for variable in shared.flat_map(|group| Variable::all_in(program, group, function)) {
                if named.contains(&variable.root) {
                    continue;
                }
                let in_flight = deferred_start(construct).and_then(|start| search.before_wait(start, &variable));
                let finding = in_flight.map(|death| in_flight_warning(construct, &variable, death)).or_else(|| {
                    let end =
                        is_entry(construct).then(|| search.still_mapped(construct.op(), &variable, &aliases))??;
                    Some(left_mapped_warning(construct, &variable, end))
                });
                named.extend(finding.is_some().then_some(variable.root));
                findings.extend(finding);
            }
        }
    }
    findings
}

/// flang also maps what is private on a construct inside a target. OpenMP does not, and nor do we.
fn is_shared<'m>(program: &Program<'m>, names: Option<&Names<'m>>, group: &Group<'m>) -> bool {
    if !group.privatizers.is_empty() || group.parent.info.is_by_copy() || group.parent.flags.contains(MapFlags::PRIV) {
        return false;
    }
    let is_implicit = group.parent.flags.contains(MapFlags::IMPLICIT);
    !(is_implicit && names.is_some_and(|names| kernel::has_private_copy(program, names, group)))
}

/// The operation after which a construct may still be running: itself, or the task around it.
fn deferred_start(construct: Construct<'_>) -> Option<Op<'_>> {
    if construct.is_nowait() {
        return Some(construct.op());
    }
    let spawner =
        construct.op().ancestors().find(|&op| matches!(Tasking::of(op), Some(Tasking::Task | Tasking::Team)))?;
    (Tasking::of(spawner) == Some(Tasking::Task) && !spawner.is_conditional_task()).then_some(spawner)
}

/// Mapped storage that belongs to a variable with a name.
struct Variable<'m> {
    name: &'m str,
    root: Root<'m>,
    /// The start of the object that the entry maps.
    object: Place<'m>,
    entry: Entry<'m>,
    /// The function or construct at whose end the root dies. None if it outlives the function.
    owner: Option<Op<'m>>,
}

impl<'m> Variable<'m> {
    /// The data comes before its descriptor, as the loss of the data is the graver fault.
    fn all_in(program: &Program<'m>, group: &Group<'m>, function: Function<'m>) -> Vec<Self> {
        let variable = |entry: &Entry<'m>| {
            let place = entry.place(program);
            let home = match place.root {
                Root::Alloca(alloca) => alloca.op().parent(),
                Root::Private(argument) => argument.as_argument()?.0.parent(),
                _ => None,
            };
            let has_frame =
                |&op: &Op| op == function.op() || matches!(Tasking::of(op), Some(Tasking::Team | Tasking::Task));
            let owner = home.and_then(|home| std::iter::once(home).chain(home.ancestors()).find(has_frame));
            let owner = owner.filter(|&owner| owner != function.op() || !is_main_program(function));
            Some(Self {
                name: program.variable(place.root)?,
                root: place.root,
                object: place.object(),
                entry: entry.clone(),
                owner,
            })
        };
        group.members.iter().chain([&group.parent]).filter_map(variable).collect()
    }
}

fn in_flight_warning(construct: Construct, variable: &Variable, death: Death) -> Diagnostic {
    let (name, directive) = (variable.name, construct.kind().directive());
    let at = construct.op().location();
    match death {
        Death::Freed(op) => Diagnostic::warning(
            at,
            format!("'{name}' may be deallocated while this deferred {directive} still uses it"),
        )
        .note(freeing_line(op), format!("'{name}' is deallocated here, with no wait in between"))
        .help("put `!$omp taskwait` before that line, or remove nowait"),
        Death::OutOfScope(op) => {
            Diagnostic::warning(at, format!("the local '{name}' may die while this deferred {directive} still uses it"))
                .note(
                    op.location(),
                    format!("'{name}' dies {}, with no taskwait, taskgroup end or barrier in between", moment(op)),
                )
                .help(format!(
                    "put `!$omp taskwait` before that point, or make '{name}' firstprivate if the kernel only reads it"
                ))
        }
    }
}

fn left_mapped_warning(construct: Construct, variable: &Variable, end: Op) -> Diagnostic {
    let name = variable.name;
    Diagnostic::warning(construct.op().location(), format!("the local '{name}' may still be mapped when it dies"))
        .note(
            end.location(),
            format!(
                "'{name}' dies {}, and a later variable at its address would seem to be on the device",
                moment(end)
            ),
        )
        .help(format!("put `!$omp target exit data map(delete: {name})` before that point"))
}

/// flang gives the end of a construct the location of its directive.
fn moment(end: Op) -> &'static str {
    if matches!(Instruction::of(end), Instruction::Return) { "here" } else { "at the end of this construct" }
}

/// flang gives the deallocation of a routine's locals the location of the routine's first line.
fn freeing_line(free: Op<'_>) -> Location<'_> {
    let routine =
        Function::around(free).filter(|routine| routine.op().location().position() == free.location().position());
    let ends = routine.into_iter().flat_map(|routine| routine.body().blocks()).filter_map(|block| block.terminator());
    ends.filter(|&end| matches!(Instruction::of(end), Instruction::Return)).last().unwrap_or(free).location()
}
