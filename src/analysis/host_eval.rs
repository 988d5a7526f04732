//! What the host reads to compute a kernel's loop bounds, and its numbers of teams and threads.
//!
//! The host's copy of a kernel gets these values through `host_eval`, and has no code for them. The
//! device's copy computes them itself, from its maps. So a variable that feeds one is in use, though
//! the host's kernel never names it.
//!
//! Both the values and the addresses of maps are traced back to the variables that they start from.
//! The search errs towards "feeds": a trace that it cannot finish stands for every variable.

use super::{
    reach::{Indirection, Reach},
    solver::Solver,
};
use crate::{
    fortran::{dummy::Dummy, names::local_variable},
    model::{list::MapList, variable::Variable},
    program::{Program, address::Address},
};
use dialects::{
    ir::{Op, Value},
    llvm::{Alloca, Instruction},
    omp::{Target, Teams},
};
use rustc_hash::FxHashSet;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'m> {
    /// A local, a dummy or a private copy.
    At(Value<'m>),
    Global(&'m str),
    /// The variable of the host procedure that has this offset in an internal procedure's tuple.
    OfHost(i64),
}

/// The code behind some values, and the variables that it starts from.
#[derive(Default)]
struct Trace<'m> {
    values: FxHashSet<Value<'m>>,
    ops: FxHashSet<Op<'m>>,
    sources: FxHashSet<Source<'m>>,
    is_unfinished: bool,
}

pub struct HostEvaluation<'p, 'm> {
    program: &'p Program<'m>,
    trace: Trace<'m>,
}

impl<'p, 'm> HostEvaluation<'p, 'm> {
    pub fn of(program: &'p Program<'m>, target: Target<'m>) -> Self {
        // The host has a combined construct's `thread_limit` on the target, and a device has it on the `teams` too.
        let has_teams = || target.body().all_ops().into_iter().any(|op| Teams::cast(op).is_some());
        let mut values = target.host_evaluated();
        values.extend(target.thread_limit().filter(|_| has_teams()));
        Self { program, trace: Trace::of(program, values) }
    }

    /// The operations that the trace has passed, in no order.
    pub fn ops(&self) -> impl Iterator<Item = Op<'m>> {
        self.trace.ops.iter().copied()
    }

    /// Whether the values are all constants.
    pub fn is_empty(&self) -> bool {
        self.trace.sources.is_empty() && !self.trace.is_unfinished
    }

    /// Whether the device's kernel may call a function that the host's does not.
    pub fn may_call(&self) -> bool {
        self.trace.is_unfinished || self.trace.ops.iter().any(|&op| self.program.calls_own_function(op))
    }

    /// Whether the device computes the same values. It may not if one is from mapped data, as that may be resident.
    pub fn is_the_same_on_device(&self, list: &MapList<'m>) -> bool {
        let is_on_device =
            |source: &Source| matches!(source, Source::Global(symbol) if self.program.is_declare_target(symbol));
        let gives_no_data = |variable: &Variable<'m>| {
            !self.is_fed_by(variable)
                || (variable.is_lone_descriptor() && self.stays_within(variable, Indirection::Descriptor, &[]))
        };
        !self.may_call()
            && !self.trace.sources.iter().any(is_on_device)
            && list.variables.iter().filter(|variable| !variable.parent.info.is_by_copy()).all(gives_no_data)
    }

    /// Whether the values may depend on the variable, or on its shape.
    pub fn is_fed_by(&self, variable: &Variable<'m>) -> bool {
        if self.is_empty() {
            return false;
        }
        let mapped = Trace::of(self.program, vec![variable.parent.info.address()]);
        self.trace.is_unfinished || mapped.is_unfinished || !mapped.sources.is_disjoint(&self.trace.sources)
    }

    /// Whether the trace has come upon the variable. An unfinished one may have missed it.
    pub fn has_met(&self, variable: &Variable<'m>) -> bool {
        !Trace::of(self.program, vec![variable.parent.info.address()]).sources.is_disjoint(&self.trace.sources)
    }

    /// Whether the values depend on no bytes of the variable's data but the `allowed` ones. The
    /// variable's parent is that data or a descriptor of it, as `role` says.
    pub fn stays_within(&self, variable: &Variable<'m>, role: Indirection, allowed: &[Range<i64>]) -> bool {
        if !self.is_fed_by(variable) {
            return true;
        }
        let own = Address::of(self.program, self.program.original(variable.parent.info.var_ptr()));
        let mut starts = self.trace.values.clone();
        starts.retain(|&value| Address::of(self.program, value) == own);
        let stays = |&start| Reach::new(self.program, allowed).among(&self.trace.ops).check(start, role).is_ok();
        !self.trace.is_unfinished && !starts.is_empty() && starts.iter().all(stays)
    }
}

impl<'m> Trace<'m> {
    fn of(program: &Program<'m>, values: Vec<Value<'m>>) -> Self {
        let (mut trace, mut solver) = (Self::default(), Solver::starting_at(values));
        while let Some((value, ())) = solver.next() {
            trace.values.insert(value);
            match value.definition() {
                Some(op) => trace.visit(program, op, &mut solver),
                None => trace.visit_argument(value),
            }
        }
        trace
    }

    fn visit_argument(&mut self, argument: Value<'m>) {
        let (block, _) = argument.as_argument().expect("a value without a definition is an argument");
        // A branch picks this value, on a condition that may depend on anything.
        let is_picked = block.region().and_then(|region| region.entry()) != Some(block);
        self.is_unfinished |= is_picked || is_host_tuple(argument);
        self.sources.insert(Source::At(argument));
    }

    fn visit(&mut self, program: &Program<'m>, op: Op<'m>, solver: &mut Solver<Value<'m>>) {
        self.ops.insert(op);
        match Instruction::of(op) {
            Instruction::AddressOf(symbol) => {
                if program.global(symbol).is_some() {
                    self.sources.insert(Source::Global(symbol));
                }
            }
            Instruction::Alloca(alloca) => {
                self.sources.insert(Source::At(op.result()));
                if local_variable(alloca).is_none() {
                    self.visit_writers(alloca, solver);
                }
            }
            Instruction::Gep(gep) if is_host_tuple(gep.base()) => match gep.constant_offset(&program.layout) {
                Some(offset) => _ = self.sources.insert(Source::OfHost(offset)),
                None => self.is_unfinished = true,
            },
            kind => {
                // A call may return a temporary array, which a loop then fills.
                let returns_memory = op.is_any_call() && op.results().any(|result| result.ty().is_pointer());
                let is_known = kind.is_pure() || matches!(kind, Instruction::Load { .. } | Instruction::Call(_));
                self.is_unfinished |= returns_memory || !is_known;
                solver.reach(op.operands());
            }
        }
    }

    /// A temporary holds whatever is written to it.
    fn visit_writers(&mut self, temporary: Alloca<'m>, solver: &mut Solver<Value<'m>>) {
        let (mut addresses, mut stores) = (vec![temporary.op().result()], 0);
        while let Some(address) = addresses.pop() {
            for user in address.uses().into_iter().map(|one| one.op) {
                match Instruction::of(user) {
                    Instruction::Gep(_) | Instruction::PointerCast(_) => addresses.push(user.result()),
                    Instruction::Copy { to, .. } if to != address => {}
                    kind @ (Instruction::Store { .. } | Instruction::Copy { .. } | Instruction::Call(_)) => {
                        stores += usize::from(matches!(kind, Instruction::Store { .. }));
                        self.ops.insert(user);
                        solver.reach(user.operands());
                    }
                    // A loop may fill it through a descriptor.
                    Instruction::Pure | Instruction::Branch => self.is_unfinished = true,
                    _ => {}
                }
            }
        }
        // Which of several stores comes last may depend on anything.
        self.is_unfinished |= stores > 1;
    }
}

fn is_host_tuple(value: Value) -> bool {
    Dummy::of(value).is_some_and(Dummy::is_host_tuple)
}
