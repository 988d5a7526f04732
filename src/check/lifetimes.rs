//! The checker behind `omp-check-lifetimes`. It edits nothing, and warns of what no rewrite can fix:
//!
//! - a local that deferred work maps, when its routine or region can end before any wait;
//! - data that can be deallocated before a wait for the deferred work that maps it;
//! - a local that `target enter data` has mapped, and that is still mapped when it dies;
//! - an allocatable that gets other storage while it is mapped.
//!
//! It warns only when it finds a path. A call that it cannot see into, or anything else that might
//! wait or unmap, ends the search in silence. Only a local array is taken to stay mapped across such a call.

use super::{
    events::{Graph, Replacement},
    search::{Death, Search},
    variable::{Mapped, deferred_start},
};
use crate::{
    analysis::{
        Facts, kernel,
        needs::{Need, Needs},
        presence::Presence,
    },
    diagnostic::Diagnostic,
    model::{
        list::{MapList, by_function},
        variable::Variable,
    },
    program::Program,
};
use dialects::{
    ir::{Location, Op},
    llvm::{Function, Instruction},
    omp::{Construct, ConstructKind, MapFlags},
};

pub fn check_lifetimes<'m>(facts: &Facts<'m>, lists: &[MapList<'m>]) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (function, lists) in by_function(lists) {
        if !lists.iter().any(|list| is_entry(list.construct) || deferred_start(list.construct).is_some()) {
            continue;
        }
        let (graph, presence) = (Graph::of(facts, function, &lists), Presence::of(facts, function, &lists));
        let search = Search::new(facts, &graph, &presence);
        for list in lists {
            let mut reported = Vec::new();
            for variable in shared_groups(facts, list).flat_map(|variable| Mapped::all_in(facts, variable, function)) {
                if !reported.contains(&variable.root)
                    && let Some(finding) = check_variable(&search, list.construct, &variable)
                {
                    reported.push(variable.root);
                    findings.push(finding);
                }
            }
        }
    }
    findings
}

fn is_entry(construct: Construct) -> bool {
    construct.kind() == ConstructKind::EnterData
}

/// flang also maps what is private on a construct inside a target. OpenMP does not, and nor do we.
fn shared_groups<'l, 'm>(program: &'l Program<'m>, list: &'l MapList<'m>) -> impl Iterator<Item = &'l Variable<'m>> {
    let deferred_target = list.construct.as_target().filter(|_| deferred_start(list.construct).is_some());
    let needs = deferred_target.map(|_| Needs::of(program, list));
    list.variables.iter().filter(move |variable| {
        let is_private = |needs: &Needs<'_, 'm>| {
            kernel::has_private_copy(program, &needs.names, variable)
                || needs.of_group(variable) == Need::MoldForPrivate
        };
        let is_private_inside =
            variable.parent.flags.contains(MapFlags::IMPLICIT) && needs.as_ref().is_some_and(is_private);
        variable.is_shared() && !is_private_inside
    })
}

fn check_variable<'m>(search: &Search<'_, 'm>, construct: Construct<'m>, variable: &Mapped<'m>) -> Option<Diagnostic> {
    if let Some(death) = deferred_start(construct).and_then(|start| search.before_wait(start, variable)) {
        return Some(in_flight_warning(construct, variable, death));
    }
    if !is_entry(construct) {
        return None;
    }
    Some(left_mapped_warning(construct, variable, search.still_mapped(construct.op(), variable)?))
}

fn in_flight_warning(construct: Construct, variable: &Mapped, death: Death) -> Diagnostic {
    let (name, directive) = (variable.name, construct.kind().directive());
    let at = construct.op().location();
    let freed = |op, how: &str| {
        let undefer = if construct.is_nowait() { ", or remove nowait" } else { "" };
        Diagnostic::warning(at, format!("'{name}' may be deallocated while this deferred {directive} still uses it"))
            .note(freeing_line(op), format!("'{name}' {how} here, with no wait in between"))
            .help(format!("put `!$omp taskwait` before that line{undefer}"))
    };
    match death {
        Death::Freed(op) => freed(op, "is deallocated"),
        Death::Replaced(op, how) => freed(op, replaced(how)),
        Death::OutOfScope(op) => {
            let or_copy =
                if variable.can_be_firstprivate { format!(", or make '{name}' firstprivate") } else { String::new() };
            Diagnostic::warning(at, format!("the local '{name}' may die while this deferred {directive} still uses it"))
                .note(
                    op.location(),
                    format!("'{name}' dies {}, with no taskwait, taskgroup end or barrier in between", moment(op)),
                )
                .help(format!("put `!$omp taskwait` before that point{or_copy}"))
        }
    }
}

fn left_mapped_warning(construct: Construct, variable: &Mapped, death: Death) -> Diagnostic {
    let (name, item, at) = (variable.name, variable.item, construct.op().location());
    let exit = format!("`!$omp target exit data map(delete: {item})`");
    match death {
        Death::Replaced(op, how) => {
            Diagnostic::warning(at, format!("the storage of '{item}' may be freed while it is still mapped"))
                .note(
                    op.location(),
                    format!("'{item}' {} here, and its new storage is not on the device", replaced(how)),
                )
                .help(format!("put {exit} before that line, and enter '{item}' again after it"))
        }
        Death::Freed(end) | Death::OutOfScope(end) => {
            let risk = "a later variable at its address would seem to be on the device";
            Diagnostic::warning(at, format!("the local '{name}' may still be mapped when it dies"))
                .note(end.location(), format!("'{name}' dies {}, and {risk}", moment(end)))
                .help(format!("put {exit} before that point"))
        }
    }
}

fn replaced(how: Replacement) -> &'static str {
    match how {
        Replacement::MoveAlloc => "is deallocated by move_alloc",
        Replacement::Growth => "is reallocated by the assignment",
        Replacement::Assignment => "may be reallocated by the assignment",
    }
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
