//! The shapes that the quick share must contain, so that the generator cannot lose one unnoticed.

use crate::{
    generate,
    jobs::JOBS,
    syntax::{Statement::*, *},
};
use libtest_mimic::Failed;
use std::ops::Range;

type Test = fn(&Routine) -> bool;

const SHAPES: &[(&str, Test)] = &[
    (
        "a local that is read straight after its loop",
        |r| matches!(r.body[..], [.., Loop { is_constant: false, .. }, Read(a, _)] if r.kinds[a] == Kind::Fixed),
    ),
    (
        "a dummy that is read straight after its loop",
        |r| matches!(r.body[..], [.., Loop { .. }, Read(array, _)] if r.kinds[array] == Kind::ExplicitShape),
    ),
    ("a loop that ends a routine with a local", |r| {
        r.number > 0 && r.kinds.contains(&Kind::Fixed) && matches!(r.body.last(), Some(Loop { .. }))
    }),
    ("a chain of three routines", |r| r.callees().iter().any(|callee| !callee.callees().is_empty())),
    ("a callee in another file", |r| r.callees().iter().any(|callee| callee.file != r.file)),
    ("a routine of stock flang's between two of ours", |r| {
        r.file == MAIN_FILE && r.callees().iter().any(|one| one.file == STOCK_FILE && has(one, is_launch_in_callee))
    }),
    ("a kernel of stock flang's", |r| r.file == STOCK_FILE && has(r, |s| matches!(s, Kernel(k) if !k.is_in_callee()))),
    ("a kernel in the shared library", |r| {
        r.file == SHARED_FILE && has(r, |s| matches!(s, Kernel(k) if !k.is_in_callee()))
    }),
    ("a job of stock flang's", |r| r.job_calls().iter().any(|call| call.home == Home::Stock)),
    ("a job in the shared library", |r| r.job_calls().iter().any(|call| call.home == Home::Shared)),
    ("a job that stock flang's code relays", |r| {
        r.job_calls().iter().any(|call| call.way == Way::Relayed(Home::Stock))
    }),
    ("a job behind a binding", |r| r.job_calls().iter().any(|call| call.way == Way::Bound)),
    ("scratch in a block", |r| has(r, |s| matches!(s, Scratch { .. }))),
    ("a reallocation by assignment", |r| has(r, |s| matches!(s, Regrow(_)))),
    ("an automatic array", |r| r.kinds.contains(&Kind::Automatic)),
    ("a binding of a plain object", |r| {
        r.object.is_some_and(|o| !o.is_polymorphic) && has(r, |s| matches!(s, Advance { is_staged: false }))
    }),
    ("a binding of a polymorphic object", |r| {
        r.object.is_some_and(|o| o.is_polymorphic) && has(r, |s| matches!(s, Advance { is_staged: false }))
    }),
    ("an object that changes between launches", |r| has(r, |s| matches!(s, Tune))),
    ("a component that kernels leave alone", |r| has(r, |s| matches!(s, Log))),
    ("a scalar under a pointer", |r| has(r, |s| matches!(s, BumpScalar { is_in_callee: false }))),
    ("a scalar for an array dummy", |r| has(r, |s| matches!(s, BumpScalar { is_in_callee: true }))),
    ("records that enter and exit in two files", |r| has(r, |s| matches!(s, BumpAsPatch { is_by_hand: false, .. }))),
    ("a deep copy by hand", |r| has(r, |s| matches!(s, BumpAsPatch { is_by_hand: true, .. }))),
    ("an object that is listed beside its component", |r| has(r, |s| matches!(s, Advance { is_staged: true }))),
    ("an array that enters and exits in two files", |r| {
        has(r, |s| matches!(s, Resident { holder: Holder::Callees, .. }))
    }),
    ("a data region", |r| has(r, |s| matches!(s, Resident { holder: Holder::Region, .. }))),
    ("stop in a callee", |r| has(r, |s| matches!(s, BumpGlobalOrStop { .. }))),
    ("merge beside a resident part", |r| has(r, |s| matches!(s, AddNeighbours { merges: true, .. }))),
    ("an overwritten load beside a resident part", |r| has(r, |s| matches!(s, AddNeighbours { merges: false, .. }))),
    ("a team's scalar that one iteration sets", |r| {
        has(r, |s| matches!(s, Kernel(k) if k.launch == Launch::InCallee(Callee::Totalling)))
    }),
    ("chunks at two levels", |r| has(r, |s| matches!(s, Kernel(k) if k.launch == Launch::Chunked))),
    ("a reduction of an element", |r| has(r, |s| matches!(s, Sum { reduction: Reduction::IntoElement, .. }))),
    ("a resident string", |r| has(r, |s| matches!(s, Kernel(k) if k.launch == Launch::InCallee(Callee::Tagged)))),
    ("serial code beside a parallel loop", |r| {
        has(r, |s| matches!(s, Kernel(k) if k.launch == Launch::InCallee(Callee::Bracketed)))
    }),
    ("two parallel loops in a team", |r| {
        has(r, |s| matches!(s, Kernel(k) if k.launch == Launch::InCallee(Callee::Tiled)))
    }),
    ("the user's flush", |r| has(r, |s| matches!(s, Read(_, Route::Lookalike)))),
    ("the user's sleep", |r| has(r, |s| matches!(s, Write(_, Route::Lookalike)))),
    ("an inner loop with exit", |r| {
        has(r, |s| matches!(s, Kernel(k) if k.launch == Launch::InCallee(Callee::Searching)))
    }),
    ("a swap", |r| has(r, |s| matches!(s, Swap(..)))),
    ("a reallocation", |r| has(r, |s| matches!(s, Reallocate(_)))),
    ("threads", |r| has(r, |s| matches!(s, Threads(_)))),
    ("an early exit", |r| has(r, |s| matches!(s, Leave { .. }))),
];

pub fn check(seeds: Range<u64>) -> Result<(), Failed> {
    let solvers: Vec<_> = seeds.map(generate::solver).collect();
    let routines: Vec<_> = solvers.iter().flat_map(Solver::routines).collect();
    let missing = SHAPES.iter().filter(|(_, test)| !routines.iter().copied().any(test));
    let called: Vec<_> = routines.iter().flat_map(|routine| routine.job_calls()).map(|call| call.job.name).collect();
    let idle = JOBS.iter().map(|job| job.name).filter(|name| !called.contains(name));
    let names: Vec<_> = missing.map(|&(name, _)| name).chain(idle).collect();
    if names.is_empty() { Ok(()) } else { Err(format!("no solver has: {}", names.join("; ")).into()) }
}

fn is_launch_in_callee(statement: &Statement) -> bool {
    matches!(statement, Kernel(kernel) if kernel.is_in_callee())
}

fn has(routine: &Routine, test: fn(&Statement) -> bool) -> bool {
    routine.statements().into_iter().any(test)
}
