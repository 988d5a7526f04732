//! What is known to hold after a launch, so that the search takes no path that cannot happen.
//!
//! In `if (async) launch ... if (async) taskwait`, no run launches and then skips the wait.

use crate::{
    analysis::{
        Facts,
        slice::{is_picked_by_branch, pure_slice},
    },
    fortran::{functions::Role, names::is_temporary},
    program::{Program, place::Place},
};
use dialects::{
    ir::{Op, Value},
    llvm::{Instruction, constant_integer, negated, tested_for_address, tested_for_null},
    omp::Construct,
};

/// How many blocks above a launch are searched for the branches that lead to it.
const FARTHEST: usize = 64;

/// How many operations deep two conditions are compared.
const DEEPEST: u32 = 12;

pub struct Guards<'m> {
    /// The conditions under which the launch runs, each with its value.
    conditions: Vec<(Value<'m>, bool)>,
    /// The addresses that are stored to beside a launch that may not happen, as in `pending = .true.`.
    flags: Vec<Value<'m>>,
    /// Storage that is known to be allocated.
    allocated: Option<Place<'m>>,
}

pub enum Verdict {
    Open,
    Decided(bool),
    /// The condition may tell whether the launch happened, in a way that we cannot follow.
    Related,
}

impl<'m> Guards<'m> {
    pub fn of(facts: &Facts<'m>, launch: Op<'m>) -> Self {
        // With a false `if`, a data directive does nothing. A target still runs, on the host.
        let directive = Construct::cast(launch).filter(|construct| construct.as_target().is_none());
        let mut conditions: Vec<_> =
            directive.and_then(Construct::condition).map(|on| (on, true)).into_iter().collect();
        for home in std::iter::once(launch).chain(launch.ancestors()).filter_map(Op::block) {
            if home.parent().is_none_or(Op::is_module) {
                break;
            }
            let flow = facts.flow_around(home);
            for block in std::iter::successors(Some(home), |&block| flow.dominator(block)).take(FARTHEST) {
                let [from] = flow.predecessors(block).collect::<Vec<_>>()[..] else { continue };
                // The test of a loop has another value each time round.
                let is_loop_test = flow.predecessors(from).any(|latch| flow.dominates(from, latch));
                let branch = from.terminator().filter(|_| !is_loop_test);
                conditions.extend(
                    branch.and_then(|branch| {
                        Some((branch.branch_condition()?, branch.successors().next() == Some(block)))
                    }),
                );
            }
        }
        let near = |step: fn(Op<'m>) -> Option<Op<'m>>| {
            std::iter::successors(Some(launch), move |&op| step(op)).take(4 * FARTHEST)
        };
        let stored = near(Op::next).chain(near(Op::previous)).filter_map(|op| match Instruction::of(op) {
            Instruction::Store { value, address } if value.ty().integer_width().is_some() => Some(address),
            _ => None,
        });
        // A routine may count its entries and deferred launches. flang counts the trips of some loops in temporaries.
        let must_be_undone = directive.is_some() || Construct::cast(launch).is_some_and(Construct::is_nowait);
        let is_counter = |&address: &Value<'m>| must_be_undone && facts.is_in_loop(launch) && !is_temporary(address);
        let flags = stored.filter(|address| !conditions.is_empty() || is_counter(address)).collect();
        Self { conditions, flags, allocated: None }
    }

    pub fn knowing_allocated(self, object: Place<'m>) -> Self {
        Self { allocated: Some(object).filter(|object| !object.is_direct()), ..self }
    }

    /// Whether these make the tests of `other` over again, and so hold only where those do.
    pub fn repeat(&self, program: &Program<'m>, other: &Self) -> bool {
        let is_repeated = |&(theirs, side): &(Value<'m>, bool)| {
            self.conditions.iter().any(|&(own, own_side)| own_side == side && looks_same(program, own, theirs, DEEPEST))
        };
        other.conditions.iter().all(is_repeated) && other.conditions.iter().any(|test| !self.conditions.contains(test))
    }

    pub fn judge(&self, program: &Program<'m>, branch: Op<'m>) -> Verdict {
        let Some(condition) = branch.branch_condition() else { return Verdict::Open };
        for (tested, side) in [(tested_for_address(condition), true), (tested_for_null(condition), false)] {
            if self.allocated.is_some() && tested.map(|pointer| program.place(pointer)) == self.allocated {
                return Verdict::Decided(side);
            }
        }
        if self.conditions.is_empty() && self.flags.is_empty() {
            return Verdict::Open;
        }
        let (test, is_negated) = without_negation(condition);
        for &(known, side) in &self.conditions {
            let (known, was_negated) = without_negation(known);
            if looks_same(program, known, test, DEEPEST) {
                return Verdict::Decided(side == (is_negated == was_negated));
            }
        }
        let read = loaded(condition);
        let is_flag = |address| self.flags.contains(address);
        let is_negation = || self.conditions.iter().any(|&(known, _)| loaded(known) == read && is_logical(known));
        if !read.is_empty() && (read.iter().all(is_flag) || is_negation()) { Verdict::Related } else { Verdict::Open }
    }
}

fn without_negation(condition: Value<'_>) -> (Value<'_>, bool) {
    negated(condition).map_or((condition, false), |inner| (inner, true))
}

/// Whether two values are computed alike from the same variables. We take it that none has changed.
fn looks_same<'m>(program: &Program<'m>, left: Value<'m>, right: Value<'m>, depth: u32) -> bool {
    if left == right {
        return true;
    }
    if let (Some(left), Some(right)) = (constant_integer(left), constant_integer(right)) {
        return left == right;
    }
    // When it optimises, flang compares strings in loops, whose results we do not follow.
    if is_picked_by_branch(left) && is_picked_by_branch(right) {
        return left.ty() == right.ty();
    }
    let (Some(first), Some(second), Some(depth)) = (left.definition(), right.definition(), depth.checked_sub(1)) else {
        return false;
    };
    match (Instruction::of(first), Instruction::of(second)) {
        (Instruction::Load { address: here }, Instruction::Load { address: there }) => {
            // flang reads a descriptor through a fresh copy each time.
            let source = |address| {
                let (base, offset) = program.strip(address);
                Some(program.place(program.original(base))).filter(Place::is_exact).zip(offset)
            };
            looks_same(program, here, there, depth) || (source(here).is_some() && source(here) == source(there))
        }
        (kind, _) => {
            let mut operands = first.operands().zip(second.operands());
            (kind.is_pure() || program.library_role(first) == Some(Role::Reads))
                && first.is_like(second)
                && operands.all(|(left, right)| looks_same(program, left, right, depth))
        }
    }
}

/// The addresses of the variables that a condition is computed from.
fn loaded(condition: Value<'_>) -> Vec<Value<'_>> {
    let address = |input| match Instruction::defining(input) {
        Instruction::Load { address } => Some(address),
        _ => None,
    };
    pure_slice(condition).1.into_iter().filter_map(address).collect()
}

/// Whether a condition only tests one variable against zero, as that of a `logical` does.
fn is_logical(condition: Value) -> bool {
    let (ops, inputs) = pure_slice(condition);
    let is_truth = |op: &Op| op.results().filter_map(constant_integer).all(|value| (-1..=1).contains(&value));
    inputs.len() == 1 && ops.iter().all(is_truth)
}
