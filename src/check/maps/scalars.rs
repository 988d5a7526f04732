//! A scalar that is in no map clause is firstprivate, so what a kernel writes to it is lost.

use super::{scope::Scope, touches::Touch};
use crate::{
    check::{events::Event, paths::Step},
    diagnostic::Diagnostic,
    fortran::{directive::Directive, names::is_do_concurrent},
    model::{list::MapList, variable::Variable},
    program::{
        Program,
        place::{Place, Root},
    },
};
use dialects::{
    ir::{Op, Value},
    llvm::Instruction,
    omp::{self, Construct, ConstructKind, MapInfo},
};

enum Reader<'m> {
    Host(Op<'m>),
    Caller(Op<'m>),
}

pub fn check<'m>(scope: &Scope<'_, 'm>, list: &MapList<'m>) -> Vec<Diagnostic> {
    let is_copied =
        |variable: &&Variable<'m>| variable.parent.info.is_by_copy() && list.construct.as_target().is_some();
    // A repair maps a string that is in no clause.
    let is_string = |variable: &&Variable<'m>| {
        variable.parent.is_array() || variable.privatizers.iter().any(|one| one.ty().as_array().is_some())
    };
    list.variables
        .iter()
        .filter(|variable| is_copied(variable) && !is_string(variable))
        .filter_map(|variable| check_scalar(scope, list, variable))
        .collect()
}

fn check_scalar<'m>(scope: &Scope<'_, 'm>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Diagnostic> {
    let (facts, launch, name) = (scope.facts, list.construct.op(), variable.name(scope.facts));
    let copy = match variable.privatizers.first() {
        Some(privatizer) => privatizer.copy().and(list.private_copy(variable))?,
        // A repair brings back the results of a `do concurrent`.
        None => variable.parent.argument.filter(|_| !is_do_concurrent(list.target()))?,
    };
    let is_reduced = omp::is_reduced(copy);
    let write = copy.uses().into_iter().map(|one| one.op).find(|&op| is_reduced || gives_result(op, copy))?;
    let object = variable.parent.place(facts).object();
    // flang copies some scalars that the user has mapped, which a repair fixes.
    if list.variables.iter().any(|other| other.is_shared() && other.parent.place(facts).root == object.root) {
        return None;
    }
    let may_be_declared = matches!(object.root, Root::Global(symbol) if facts.may_be_declare_target(symbol));
    if may_be_declared && is_updated(facts, object.root) {
        return None;
    }
    let reader = first_reader(scope, launch, &object, is_reduced)?;
    let is_firstprivate = launch
        .location()
        .position()
        .and_then(|at| Directive::in_file(&at))
        .map(|directive| directive.firstprivates().any(|item| item == name));
    if !is_reduced && is_firstprivate != Some(false) {
        return None;
    }

    let (cause, help) = match is_firstprivate {
        Some(true) => ("is firstprivate", format!("write map(tofrom: {name}) in place of firstprivate({name})")),
        _ if may_be_declared => (
            "is not mapped",
            format!("add map(tofrom: {name}) to the target, unless its own file makes it declare target"),
        ),
        _ => ("is not mapped", format!("add map(tofrom: {name}) to the target")),
    };
    let what = if is_reduced { "the reduction into" } else { "what the kernel writes to" };
    let mut warning = Diagnostic::warning(launch.location(), format!("{what} '{name}' is lost, as '{name}' {cause}"));
    if !is_reduced {
        warning = warning.note(write.location(), "the kernel writes to its own copy here");
    }
    warning = match reader {
        Reader::Host(op) => warning.note(op.location(), format!("the host reads the old '{name}' here")),
        Reader::Caller(op) => warning.note(op.location(), format!("the caller gets the old '{name}'")),
    };
    Some(warning.help(help))
}

/// An update of another file's scalar is a sign that it is `declare target` there.
fn is_updated<'m>(program: &Program<'m>, variable: Root<'m>) -> bool {
    let updates = program.host_constructs().into_iter().filter(|one| one.kind() == ConstructKind::Update);
    let mut maps = updates.flat_map(Construct::map_operands).filter_map(MapInfo::defining);
    maps.any(|info| program.place(info.var_ptr()).root == variable)
}

/// Whether `op` changes the variable, and not as the index of a loop. An atomic is no load or store.
fn gives_result<'m>(op: Op<'m>, variable: Value<'m>) -> bool {
    let is_index =
        |op: Op<'m>| matches!(Instruction::of(op), Instruction::Store { value, .. } if value.as_argument().is_some());
    let is_private_inside = |op: Op<'m>| omp::private_arguments(op).iter().any(|private| private.1 == variable);
    let mut users = variable.uses().into_iter().map(|one| one.op);
    let writes =
        matches!(Instruction::of(op), Instruction::Store { .. }) || omp::atomic_destination(op) == Some(variable);
    writes && !users.any(|user| is_index(user) || is_private_inside(user))
}

fn first_reader<'m>(scope: &Scope<'_, 'm>, launch: Op<'m>, object: &Place<'m>, is_reduced: bool) -> Option<Reader<'m>> {
    let is_dummy = matches!(object.root, Root::Parameter(_)) && object.is_direct();
    let outlives_routine = is_dummy || (is_reduced && matches!(object.root, Root::Parameter(_)));
    scope.paths(launch).search(*scope.graph.after.get(&launch)?, |op, event, _| match scope.touch(object, op, event) {
        None => Step::Safe,
        Some(touch) if touch.intersects(Touch::HOST_WRITES | Touch::KERNEL_WRITES) => Step::Safe,
        Some(touch) if touch.contains(Touch::HOST_READS) => Step::Found(Reader::Host(op)),
        _ if matches!(event, Event::Return) && outlives_routine => Step::Found(Reader::Caller(op)),
        _ => Step::Continue(false),
    })
}
