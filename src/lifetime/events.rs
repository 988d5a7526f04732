//! A function as a graph of the events that bear on lifetimes.

use super::callees::{Callees, waits_for_dependences};
use crate::analysis::{
    Program,
    effects::Access,
    entries::{Entry, Group, MapList},
    flow::Flow,
    is_fortran_runtime,
    place::Place,
};
use dialects::{
    ir::{Block, Op, Region},
    llvm::{Call, Function, Instruction},
    omp::{self, Construct, ConstructKind, Tasking},
};
use rustc_hash::{FxHashMap, FxHashSet};

pub enum Event<'m> {
    Nothing,
    /// A two-way branch. The first successor is the true side.
    Branch,
    /// Waits for the children of the current task.
    Taskwait,
    /// Waits for the tasks that a `depend` clause names.
    DependenceWait,
    Barrier,
    Call {
        may_wait: bool,
        may_unmap: bool,
    },
    /// Starts a task or a team. The first successor is what the starting task does next, and the
    /// second is the body.
    Spawn,
    /// The end of the region of the node's operation, at this terminator.
    Leave(Op<'m>),
    Return,
    Free(Place<'m>),
    /// May make the pointers at these places point elsewhere.
    Redirect(Vec<Place<'m>>),
    Unmap(Vec<Entry<'m>>),
}

pub struct Node<'m> {
    pub op: Op<'m>,
    pub event: Event<'m>,
    pub successors: Vec<usize>,
}

pub struct Graph<'m> {
    pub nodes: Vec<Node<'m>>,
    /// For each construct and task, the node from which the task that met it goes on.
    pub after: FxHashMap<Op<'m>, usize>,
}

struct GraphBuilder<'a, 'm> {
    program: &'a Program<'m>,
    callees: &'a Callees<'m>,
    exits: FxHashMap<Op<'m>, &'a MapList<'m>>,
    /// The places that hold a pointer to mapped data.
    holders: FxHashSet<Place<'m>>,
    graph: Graph<'m>,
}

impl<'m> Graph<'m> {
    pub fn of(program: &Program<'m>, callees: &Callees<'m>, function: Function<'m>, lists: &[&MapList<'m>]) -> Self {
        let exits = lists.iter().filter(|list| list.construct.kind() == ConstructKind::ExitData);
        let entries = lists.iter().flat_map(|list| &list.groups).flat_map(Group::entries);
        let mut builder = GraphBuilder {
            program,
            callees,
            exits: exits.map(|&list| (list.construct.op(), list)).collect(),
            holders: entries.filter_map(|entry| entry.place(program).pointer()).collect(),
            graph: Self { nodes: Vec::new(), after: FxHashMap::default() },
        };
        builder.region(function.op(), function.body());
        builder.graph
    }
}

impl<'m> GraphBuilder<'_, 'm> {
    fn add(&mut self, op: Op<'m>, event: Event<'m>) -> usize {
        self.graph.nodes.push(Node { op, event, successors: Vec::new() });
        self.graph.nodes.len() - 1
    }

    fn link(&mut self, from: usize, to: usize) {
        self.graph.nodes[from].successors.push(to);
    }

    fn then(&mut self, last: usize, op: Op<'m>, event: Event<'m>) -> usize {
        let node = self.add(op, event);
        self.link(last, node);
        node
    }

    /// Returns the node at which the region starts, and those at which it is left.
    fn region(&mut self, owner: Op<'m>, region: Region<'m>) -> Option<(usize, Vec<usize>)> {
        let starts: FxHashMap<_, _> = region.blocks().map(|block| (block, self.add(owner, Event::Nothing))).collect();
        let flow = (starts.len() > 1).then(|| Flow::of(region));
        let mut ends = Vec::new();
        for block in region.blocks() {
            let last = block.ops().fold(starts[&block], |last, op| self.op(last, op));
            match block.terminator() {
                Some(end) if matches!(Instruction::of(end), Instruction::Return) => {
                    self.then(last, end, Event::Return);
                }
                Some(end) if end.successors().next().is_some() => {
                    let last =
                        if end.branch_condition().is_some() { self.then(last, end, Event::Branch) } else { last };
                    for next in end.successors() {
                        let body = flow.as_ref().and_then(|flow| loop_body(flow, block, next));
                        self.link(last, starts[&body.unwrap_or(next)]);
                    }
                }
                Some(end) if matches!(Instruction::of(end), Instruction::Unreachable) => {}
                end => ends.push(self.then(
                    last,
                    owner,
                    Event::Leave(end.filter(|&end| omp::ends_region(end)).unwrap_or(owner)),
                )),
            }
        }
        Some((starts[&region.entry()?], ends))
    }

    /// Adds the events of `op` after `last`, and returns the last of them.
    fn op(&mut self, mut last: usize, op: Op<'m>) -> usize {
        if waits_for_dependences(op) {
            last = self.then(last, op, Event::DependenceWait);
        }
        let construct = Construct::cast(op);
        if op.has_regions() && construct.and_then(Construct::as_target).is_none() {
            let next = self.add(op, Event::Nothing);
            if matches!(Tasking::of(op), Some(Tasking::Task | Tasking::Team)) {
                last = self.then(last, op, Event::Spawn);
                self.link(last, next);
            }
            for region in op.regions() {
                let Some((start, ends)) = self.region(op, region) else { continue };
                self.link(last, start);
                for end in ends {
                    self.link(end, next);
                    op.is_loop().then(|| self.link(end, start));
                }
            }
            last = next;
        } else if let Some(event) = self.event(op) {
            last = self.then(last, op, event);
        }
        if construct.is_some() || Tasking::of(op) == Some(Tasking::Task) {
            last = self.then(last, op, Event::Nothing);
            self.graph.after.insert(op, last);
        }
        last
    }

    fn event(&self, op: Op<'m>) -> Option<Event<'m>> {
        if let Some(place) = self.program.freed_by(op) {
            return Some(Event::Free(place));
        }
        if let Some(list) = self.exits.get(&op) {
            return Some(Event::Unmap(list.groups.iter().flat_map(Group::entries).cloned().collect()));
        }
        if op.is_any_call() {
            let (may_wait, may_unmap) = (self.callees.may_wait(op), self.callees.may_unmap(op));
            if may_wait || may_unmap {
                return Some(Event::Call { may_wait, may_unmap });
            }
        }
        let written = match Call::cast(op).and_then(Call::callee) {
            // Input, output and reductions take descriptors, but leave their addresses alone.
            Some(name) if is_fortran_runtime(name) && !name.contains("Alloc") && !name.contains("Pointer") => {
                Vec::new()
            }
            Some(_) => op.operands().filter(|operand| operand.ty().is_pointer()).collect(),
            None => {
                Access::of(op).and_then(|access| access.writes).filter(|_| writes_pointer(op)).into_iter().collect()
            }
        };
        let places =
            written.into_iter().filter(|_| !self.holders.is_empty()).map(|address| self.program.place(address));
        let holders: Vec<_> = places.filter(|place| self.holders.contains(place)).collect();
        match Tasking::of(op) {
            Some(Tasking::Taskwait) => Some(Event::Taskwait),
            Some(Tasking::Barrier) => Some(Event::Barrier),
            _ => (!holders.is_empty()).then_some(Event::Redirect(holders)),
        }
    }
}

fn writes_pointer(op: Op) -> bool {
    !matches!(Instruction::of(op), Instruction::Store { value, .. } if !value.ty().may_hold_pointer())
}

/// If the edge enters a counted loop from outside, the loop's body. We take each such loop to run
/// at least once, or a loop that unmaps would seem to miss what an earlier loop has mapped.
fn loop_body<'m>(flow: &Flow<'m>, from: Block<'m>, header: Block<'m>) -> Option<Block<'m>> {
    let test = header.terminator().filter(|test| test.branch_condition().is_some() && !flow.dominates(header, from))?;
    let body = test.successors().next()?;
    let only_counts = header.ops().all(|op| op == test || Instruction::of(op).is_pure());
    (only_counts && body != header && flow.predecessors(header).any(|latch| flow.dominates(body, latch)))
        .then_some(body)
}
