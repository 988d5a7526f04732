//! `omp-repair-private-records`: a kernel's private structure starts whole, and its components are freed.
//!
//! ```text
//! omp.private @p : !cell init { omp.yield(%new) } copy { _FortranAAssign(%new, %original) }
//!
//! omp.private @p : !cell init { _FortranAInitialize(%new) } copy { _FortranAAssign(%new, %original) }
//!                        dealloc { _FortranADestroyWithoutFinalization(%new) }
//! ```
//!
//! flang frees no component of a private structure. For a device it also drops the calls that give those
//! components their first state, so the copy frees whatever the stack held. The host's privatizer shows
//! which structures are meant, and each side adds the calls that it lacks. The copy owns its allocatable
//! components and ends with its construct, so nothing can use them after they are freed.

use crate::{
    analysis::Facts,
    fortran::{
        derived_type::{holds_allocatables, is_table},
        descriptor::Described,
        names::variable_of_privatizer,
    },
    kernel_edit::derived_copy::{DEALLOCATE, DerivedCopy, calls},
    kernel_plan::Change,
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        marks::COMPLETED,
        pass::{Body, Definition, Pass, Stage, drive},
        runtime::Runtime,
    },
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::{Gep, Instruction},
    omp::{self, Privatizer},
};
use rustc_hash::FxHashSet;

pub static PASS: Definition = Definition {
    name: "omp-repair-private-records",
    summary: "Give a kernel's private structure its allocatable components, and free them",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(PrivateDerived, rewriter, log)),
};

struct PrivateDerived;

impl<'m> Pass<'m> for PrivateDerived {
    type Plan = (Privatizer<'m>, DerivedCopy<'m>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let (mut plans, mut planned) = (Vec::new(), FxHashSet::default());
        for list in log.repairable_targets(facts, |_| true) {
            let (construct, mut ops) = (list.construct, list.construct.op().descendants());
            ops.push(construct.op());
            let names = ops.iter().flat_map(|&op| omp::private_arguments(op)).map(|(_, _, name)| name);
            for privatizer in names.filter_map(|name| facts.privatizer(name)) {
                let Some(table) = table_of_copy(facts, privatizer) else { continue };
                // A kernel that uses no allocatable component can do without the calls that walk them.
                let is_needed = privatizer.copy().is_some()
                    || privatizer.ty().is_descriptor()
                    || !holds_allocatables(&facts.symbols, table)
                    || ops.iter().any(|&op| may_use_component(facts, op));
                if !is_needed || privatizer.op().is_marked(COMPLETED) || !planned.insert(privatizer) {
                    continue;
                }
                let name = variable_of_privatizer(privatizer.name());
                match DerivedCopy::plan(facts, privatizer.name(), table) {
                    Ok(_) if !log.can_change_kernels(facts) => log.declined(construct, name, Reason::NoPlan),
                    Ok(copy) => {
                        let (symbol, table) = (privatizer.name().to_owned(), table.to_owned());
                        log.changed(facts, list.target(), Change::OwnComponents { privatizer: symbol, table });
                        log.did(construct, name, Action::OwnsComponents);
                        plans.push((privatizer, copy));
                    }
                    Err(reason) => log.declined(construct, name, reason),
                }
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (privatizer, copy): Self::Plan) {
        copy.apply(program, rewriter);
        rewriter.mark(privatizer.op(), COMPLETED);
    }
}

/// The table of the structures that the privatizer makes and owns, if it needs the runtime to start or end them.
fn table_of_copy<'m>(program: &Program<'m>, privatizer: Privatizer<'m>) -> Option<&'m str> {
    let is_pointer = privatizer.ty().is_descriptor() && privatizer.dealloc().is_none();
    let (starts, ends) =
        (calls(privatizer.init(), Runtime::Initialize.name()), calls(privatizer.dealloc(), DEALLOCATE));
    if is_pointer || !(starts || ends) {
        return None;
    }
    let table = privatizer.init()?.all_ops().into_iter().find_map(|op| match Instruction::of(op) {
        Instruction::AddressOf(symbol) if is_table(symbol) => Some(symbol),
        _ => None,
    })?;
    // A copy of all its bytes leaves nothing of a structure's first values.
    (ends || privatizer.copy().is_none() || holds_allocatables(&program.symbols, table)).then_some(table)
}

fn may_use_component<'m>(program: &Program<'m>, op: Op<'m>) -> bool {
    let in_structure = Gep::cast(op).filter(|gep| gep.element_type().innermost().is_named_structure());
    let selected = in_structure.and_then(|gep| gep.constant_prefix(&program.layout));
    op.is_any_call() || selected.is_some_and(|(_, ty)| ty.is_descriptor())
}
