//! Whether two values are the same, though computed twice.

use super::{Program, place::Content};
use dialects::{
    ir::{Op, Value},
    llvm::{Instruction, constant_integer},
};
use rustc_hash::FxHashMap;

const DEEPEST: u32 = 48;

/// What may be assumed of two loads from one address.
#[derive(Clone, Copy)]
pub enum Loads<'m> {
    /// Both stand for one expression of one directive, so they agree, and so do like calls.
    OneExpression,
    /// They agree if both lie in the run of code before this operation that writes to no variable.
    JustBefore(Op<'m>),
    /// They agree. This may be false, so it serves only to hold back a warning.
    Unchanged,
}

pub struct Comparison<'p, 'm> {
    program: &'p Program<'m>,
    loads: Loads<'m>,
    known: FxHashMap<(Value<'m>, Value<'m>), bool>,
}

impl<'p, 'm> Comparison<'p, 'm> {
    pub fn new(program: &'p Program<'m>, loads: Loads<'m>) -> Self {
        Self { program, loads, known: FxHashMap::default() }
    }

    pub fn same(&mut self, left: Value<'m>, right: Value<'m>) -> bool {
        self.values(left, right, DEEPEST)
    }

    pub fn same_if_given(&mut self, left: Option<Value<'m>>, right: Option<Value<'m>>) -> bool {
        left == right || left.zip(right).is_some_and(|(left, right)| self.same(left, right))
    }

    fn values(&mut self, left: Value<'m>, right: Value<'m>, depth: u32) -> bool {
        if left == right || depth == 0 || left.ty() != right.ty() {
            return left == right;
        }
        if let Some(&known) = self.known.get(&(left, right)) {
            return known;
        }
        let same = self.definitions(left, right, depth - 1);
        self.known.insert((left, right), same);
        same
    }

    fn definitions(&mut self, left: Value<'m>, right: Value<'m>, depth: u32) -> bool {
        if let (Some(left), Some(right)) = (constant_integer(left), constant_integer(right)) {
            return left == right;
        }
        let one_expression = matches!(self.loads, Loads::OneExpression);
        let (Some(first), Some(second)) = (left.definition(), right.definition()) else {
            // flang picks the bounds of an optional argument by a branch.
            let is_picked = |value: Value| {
                value.as_argument().is_some_and(|(block, _)| block.region().and_then(|all| all.entry()) != Some(block))
            };
            return one_expression && is_picked(left) && is_picked(right);
        };
        match (Instruction::of(first), Instruction::of(second)) {
            (Instruction::Load { address: here }, Instruction::Load { address: there }) => {
                self.memory((first, here), (second, there), depth)
            }
            (kind, _) if kind.is_pure() || one_expression && first.is_any_call() => {
                first.results().position(|result| result == left) == second.results().position(|result| result == right)
                    && first.is_like(second)
                    && first.operands().zip(second.operands()).all(|(left, right)| self.values(left, right, depth))
            }
            _ => false,
        }
    }

    /// Compares what two operations read, each at its address.
    fn memory(&mut self, left: (Op<'m>, Value<'m>), right: (Op<'m>, Value<'m>), depth: u32) -> bool {
        let (Some((here, near)), Some((there, far))) = (self.source(left), self.source(right)) else {
            return false;
        };
        self.values(left.1, right.1, depth) || near.is_some() && near == far && self.values(here, there, depth)
    }

    /// The base and offset that a read really takes its bytes from, past temporary copies. None if
    /// they may have changed since.
    fn source(&self, (mut reader, mut address): (Op<'m>, Value<'m>)) -> Option<(Value<'m>, Option<i64>)> {
        let mut total = Some(0_i64);
        for _ in 0..DEEPEST {
            if let Loads::JustBefore(end) = self.loads {
                self.quiet_run(end).find(|&op| op == reader)?;
            }
            let (base, offset) = self.program.strip(address);
            total = total.zip(offset).and_then(|(total, offset)| total.checked_add(offset));
            let Some(Content::CopyOf(original)) = self.program.content(base) else {
                return Some((base, total));
            };
            if let Loads::JustBefore(_) = self.loads {
                let fills = |op: &Op<'m>| matches!(Instruction::of(*op), Instruction::Copy { to, .. } if to == base);
                reader = self.quiet_run(reader).find(fills)?;
            }
            address = original;
        }
        None
    }

    /// The operations before `end`, nearest first, back to one that may write to a variable.
    fn quiet_run(&self, end: Op<'m>) -> impl Iterator<Item = Op<'m>> {
        const LONGEST: usize = 2000;
        std::iter::successors(end.previous(), |op| op.previous()).take(LONGEST).take_while(|&op| match Instruction::of(
            op,
        ) {
            Instruction::Copy { to: address, .. } | Instruction::Store { address, .. } => {
                self.program.content(address).is_some()
            }
            Instruction::Load { .. } | Instruction::Debug | Instruction::Alloca(_) => true,
            other => other.is_pure() || dialects::omp::describes_map(op),
        })
    }
}
