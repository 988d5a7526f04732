//! Whether the body of a `target data` may change the descriptor of a pointer or an allocatable.
//!
//! Fortran has no pointer to a descriptor, so a callee keeps no way to one after it returns. It reaches a variable's
//! descriptor only as an argument, through its host's variables, or by the name of a global. That says more than
//! [`mod_ref`](super::mod_ref) can of other storage. The answer errs towards "may".

use super::{
    Facts,
    effects::{Callee, Effect},
    mod_ref::ModRef,
    solver::Solver,
};
use crate::fortran::{
    dummy::Dummy,
    names::{host_procedure, is_main_program},
};
use dialects::{
    ir::{Op, Value},
    llvm::{Function, Global, Instruction},
    omp::{self, Construct, Tasking},
};
use rustc_hash::FxHashMap;

/// The calls that reach a descriptor without being given it.
#[derive(Default)]
struct Namers<'m> {
    functions: Vec<Function<'m>>,
    has_unseen: bool,
}

impl<'m> Facts<'m> {
    pub fn body_may_change_descriptor(&self, region: Construct<'m>, descriptor: Value<'m>) -> bool {
        let (aliases, storage) = (self.aliases(), self.aliases().at(descriptor));
        if !self.body_may_change(region, storage) {
            return false;
        }
        let Some(namers) = self.namers(descriptor) else { return true };
        let is_internal = Function::around(region.op()).is_none_or(has_host_tuple);
        let may_be_it = |pointer: Value<'m>| {
            let is_data =
                matches!(Instruction::defining(self.strip(pointer).0), Instruction::Load { .. } | Instruction::Call(_));
            pointer.ty().may_hold_pointer()
                && (is_internal || !is_data)
                && aliases.may_alias(aliases.at(pointer), storage)
        };
        let changes = |op: Op<'m>| {
            let is_named = match self.callee(op) {
                None => return true,
                Some(Callee::Library(known)) => known.calls_back && namers.has_unseen,
                Some(Callee::Defined(function)) => namers.functions.contains(&function),
                Some(Callee::Unknown) => namers.has_unseen,
            };
            is_named || op.operands().any(may_be_it)
        };
        let acts_itself = |op: &Op| !op.has_regions() && Construct::cast(*op).is_none();
        let mut ops = region.op().descendants().into_iter().filter(acts_itself);
        ops.any(|op| self.mod_ref(op, storage).contains(ModRef::WRITES) && changes(op))
    }

    /// None if there may be other ways to it.
    fn namers(&self, descriptor: Value<'m>) -> Option<Namers<'m>> {
        match Instruction::defining(descriptor) {
            Instruction::AddressOf(symbol) => self.namers_of_global(self.global(symbol)?),
            Instruction::Alloca(_) => is_confined(descriptor).then(Namers::default),
            _ => (Dummy::of(descriptor)?.is_noalias() && is_confined(descriptor)).then(Namers::default),
        }
    }

    fn namers_of_global(&self, global: Global<'m>) -> Option<Namers<'m>> {
        // None stands for all the code that we cannot see.
        let mut callers = FxHashMap::<Option<Function<'m>>, Vec<_>>::default();
        let mut namers = Solver::starting_at((!global.is_internal()).then_some(None));
        for op in self.module.descendants() {
            let around = Function::around(op);
            let callee = match (Instruction::of(op), self.effect(op)) {
                (Instruction::AddressOf(symbol), _) if symbol == global.name() => {
                    namers.reach([Some(around.filter(|_| is_confined(op.result()))?)]);
                    continue;
                }
                (Instruction::AddressOf(symbol), _) => {
                    callers.entry(self.function(symbol)).or_default().push(None);
                    continue;
                }
                (_, Effect::Call(Callee::Defined(callee))) => Some(callee),
                (_, Effect::Call(Callee::Library(known))) if !known.calls_back => continue,
                (_, Effect::Call(_) | Effect::Unknown) => None,
                (_, Effect::Access(_) | Effect::Frame) => continue,
            };
            callers.entry(callee).or_default().push(around);
        }
        let mut functions = Vec::new();
        while let Some((namer, ())) = namers.next() {
            // Nothing calls the main program again.
            if namer.is_some_and(is_main_program) {
                continue;
            }
            namers.reach(callers.get(&namer).into_iter().flatten().copied());
            namers.reach(namer.filter(|&function| host_procedure(function).is_none()).map(|_| None));
            functions.extend(namer);
        }
        // An internal procedure may also have it as a dummy of its host's.
        functions.extend(self.functions().filter(|&function| has_host_tuple(function)));
        Some(Namers { functions, has_unseen: namers.has_reached(None) })
    }
}

fn has_host_tuple(function: Function) -> bool {
    Dummy::all_of(function).any(Dummy::is_host_tuple)
}

/// Whether the address goes to no other thread, and into no memory, as it does for a namelist or an internal procedure.
fn is_confined(address: Value) -> bool {
    let spawns = |op| matches!(Tasking::of(op), Some(Tasking::Task | Tasking::Team));
    address.uses().into_iter().all(|used| match Instruction::of(used.op) {
        _ if used.op.ancestors().any(spawns) => false,
        Instruction::Store { value, .. } => value != address,
        Instruction::Gep(_) => is_confined(used.op.result()),
        Instruction::Load { .. }
        | Instruction::Copy { .. }
        | Instruction::Fill { .. }
        | Instruction::Call(_)
        | Instruction::Debug
        | Instruction::Compare => true,
        _ => omp::describes_map(used.op),
    })
}
