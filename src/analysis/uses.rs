//! What code does through one pointer, and where the pointer goes.
//!
//! The walk follows the pointer forwards, through arithmetic, branches and the frame's own memory. It
//! leaves nothing out: a use that it does not know is [`Usage::Unknown`].

use super::solver::Solver;
use crate::{
    fortran::functions::Role,
    program::{Program, temporary::is_only_compared},
};
use dialects::{
    ir::{Op, Value},
    llvm::{Alloca, Call, Instruction},
    omp,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Read,
    Write,
    /// The pointer is stored outside the frame, or leaves the region.
    Escape,
    /// It goes to a call or an operation that may do any of the above.
    Unknown,
}

/// Which memory counts as the object's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// That at the pointer.
    Shallow,
    /// That too which pointers in the object lead to.
    Deep,
    /// Only that which pointers at the pointer lead to.
    Behind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'m> {
    /// A value that is, or holds, an address in the object.
    Pointer(Value<'m>),
    /// The address of memory in the frame that holds such a value.
    Holder(Value<'m>),
}

struct Walk<'p, 'm> {
    program: &'p Program<'m>,
    depth: Depth,
    /// Whether it goes on in the functions that the module defines.
    enters_calls: bool,
    solver: Solver<Node<'m>>,
    found: Vec<Usage>,
}

impl<'m> Program<'m> {
    /// Each thing that is done with the object at `pointer`, once.
    pub fn usages(&self, pointer: Value<'m>, depth: Depth) -> Vec<Usage> {
        self.walk_uses(pointer, depth, false)
    }

    fn walk_uses(&self, pointer: Value<'m>, depth: Depth, enters_calls: bool) -> Vec<Usage> {
        let start = if depth == Depth::Behind { Node::Holder(pointer) } else { Node::Pointer(pointer) };
        let mut walk =
            Walk { program: self, depth, enters_calls, solver: Solver::starting_at([start]), found: Vec::new() };
        while let Some((node, ())) = walk.solver.next() {
            let (Node::Pointer(value) | Node::Holder(value)) = node;
            for one in value.uses() {
                walk.visit(node, value, one.op);
            }
        }
        walk.found
    }

    pub fn may_write_through(&self, pointer: Value<'m>, depth: Depth) -> bool {
        self.usages(pointer, depth).iter().any(|&usage| usage != Usage::Read)
    }

    /// The same, but it looks into the callees whose bodies the module has.
    pub fn may_write_in_callees_too(&self, pointer: Value<'m>, depth: Depth) -> bool {
        self.walk_uses(pointer, depth, true).iter().any(|&usage| usage != Usage::Read)
    }
}

impl<'m> Walk<'_, 'm> {
    fn visit(&mut self, node: Node<'m>, value: Value<'m>, user: Op<'m>) {
        let is_holder = matches!(node, Node::Holder(_));
        let holds_pointers = is_holder || self.depth == Depth::Deep;
        let like = if is_holder { Node::Holder } else { Node::Pointer };
        let results = user.results().filter(|result| result.ty().may_hold_pointer());
        match Instruction::of(user) {
            Instruction::Debug | Instruction::Compare => {}
            Instruction::PointerToInteger(_) if is_only_compared(user) => {}
            Instruction::PointerToInteger(_) => self.note(Usage::Unknown),
            Instruction::Load { .. } => {
                self.note_access(node, Usage::Read);
                if holds_pointers {
                    self.solver.reach(results.map(Node::Pointer));
                }
            }
            Instruction::Store { value: stored, address } => {
                if address == value {
                    self.note_access(node, Usage::Write);
                }
                if stored == value {
                    self.store_at(address);
                }
            }
            Instruction::Fill { .. } => self.note_access(node, Usage::Write),
            Instruction::Copy { to, from, .. } => {
                self.note_access(node, if to == value { Usage::Write } else { Usage::Read });
                if from == value && holds_pointers {
                    self.store_at(to);
                }
            }
            Instruction::Branch => {
                let taken = user.branch_arguments().filter(|&(passed, _)| passed == value);
                self.solver.reach(taken.map(|(_, argument)| like(argument)));
            }
            Instruction::Return => self.note(Usage::Escape),
            kind if kind.is_pure() => self.solver.reach(results.map(like)),
            _ if omp::ends_region(user) => self.note(Usage::Escape),
            _ if user.has_regions() => self.visit_construct(user, value, like),
            _ => match self.program.library_role(user) {
                Some(Role::Reads) => self.note(Usage::Read),
                Some(Role::Assigns) if user.operand(0) != value && !holds_pointers => self.note(Usage::Read),
                _ => match self.parameters_for(user, value) {
                    Some(parameters) => self.solver.reach(parameters.into_iter().map(like)),
                    None => self.note(Usage::Unknown),
                },
            },
        }
    }

    /// What the callee calls the value, if the walk goes on there.
    fn parameters_for(&self, call: Op<'m>, value: Value<'m>) -> Option<Vec<Value<'m>>> {
        let callee = self.program.function(Call::cast(call).filter(|_| self.enters_calls)?.callee()?)?;
        let entry = callee
            .body()
            .entry()
            .filter(|entry| !callee.is_weak() && entry.arguments().len() == call.operands().len())?;
        Some(
            entry.arguments().zip(call.operands()).filter(|&(_, passed)| passed == value).map(|(own, _)| own).collect(),
        )
    }

    /// The original of a private variable goes to the regions of its privatizer.
    fn visit_construct(&mut self, construct: Op<'m>, value: Value<'m>, like: fn(Value<'m>) -> Node<'m>) {
        let privates = omp::private_arguments(construct).into_iter().filter(|&(_, original, _)| original == value);
        let privatizers: Vec<_> = privates.filter_map(|(.., symbol)| self.program.privatizer(symbol)).collect();
        if privatizers.len() < construct.operands().filter(|&operand| operand == value).count() {
            self.note(Usage::Unknown);
        }
        let regions = privatizers.into_iter().flat_map(|privatizer| [privatizer.init(), privatizer.copy()]).flatten();
        self.solver.reach(regions.filter_map(|region| region.entry()?.arguments().next()).map(like));
    }

    /// A pointer to the object is put at `address`.
    fn store_at(&mut self, address: Value<'m>) {
        let (base, _) = self.program.strip(address);
        match Alloca::defining(base) {
            Some(_) => self.solver.reach([Node::Holder(base)]),
            None => self.note(Usage::Escape),
        }
    }

    /// To read or write a holder is nothing to the object.
    fn note_access(&mut self, node: Node<'m>, usage: Usage) {
        if let Node::Pointer(_) = node {
            self.note(usage);
        }
    }

    fn note(&mut self, usage: Usage) {
        if !self.found.contains(&usage) {
            self.found.push(usage);
        }
    }
}
