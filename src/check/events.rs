//! A function as a graph of the events that bear on lifetimes.

use super::given::described;
use crate::{
    analysis::{
        Facts,
        calls::{Behaviour, waits_for_dependences},
        effects::{Callee, Effect},
        flow::Flow,
        solver::Solver,
    },
    fortran::{
        descriptor::Described,
        functions::{APPEND, ASSIGN, MOVE_ALLOC, Role, finalizes},
    },
    model::{entry::Entry, list::MapList, variable::Variable},
    program::place::Place,
};
use dialects::{
    ir::{Block, Op, Region, Value},
    llvm::{Alloca, Call, Function, Instruction},
    omp::{self, Construct, ConstructKind, Tasking},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cell::RefCell, iter::successors};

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
        /// Whether this file shows the directive by which it may.
        shows_exit: bool,
    },
    /// Starts a task or a team. The first successor is what the starting task does next, and the
    /// second is the body.
    Spawn,
    /// The end of the region of the node's operation, at this terminator.
    Leave(Op<'m>),
    Return,
    Free(Place<'m>),
    /// Gives an allocatable other storage, and frees this.
    Replace(Place<'m>, Replacement),
    /// Runs the final procedure of the structure here, if it has one.
    Finalize(Place<'m>),
    /// An operation that the graph was asked to show, before it runs.
    Watched,
    /// May make the pointers at these places point elsewhere.
    Redirect(Vec<Place<'m>>),
    Unmap(Vec<Entry<'m>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Replacement {
    MoveAlloc,
    /// As in `a = [a, x]`.
    Growth,
    /// Any other assignment of an array, which reallocates only if the shapes differ.
    Assignment,
}

pub struct Node<'m> {
    pub op: Op<'m>,
    pub event: Event<'m>,
    pub successors: Vec<usize>,
}

pub struct Graph<'m> {
    pub nodes: Vec<Node<'m>>,
    /// For each construct, task and watched operation, the node from which the task that met it goes on.
    pub after: FxHashMap<Op<'m>, usize>,
    /// The node of each watched operation.
    pub watched: FxHashMap<Op<'m>, usize>,
}

struct GraphBuilder<'a, 'm> {
    facts: &'a Facts<'m>,
    exits: FxHashMap<Op<'m>, &'a MapList<'m>>,
    /// The places that hold a pointer to mapped data.
    holders: FxHashSet<Place<'m>>,
    /// For each callee so far, whether it or one of its own has a `target exit data`.
    exiting: RefCell<FxHashMap<Function<'m>, bool>>,
    watched: FxHashSet<Op<'m>>,
    graph: Graph<'m>,
}

impl<'m> Graph<'m> {
    pub fn of(facts: &Facts<'m>, function: Function<'m>, lists: &[&MapList<'m>]) -> Self {
        Self::watching(facts, function, lists, FxHashSet::default())
    }

    pub fn watching(
        facts: &Facts<'m>,
        function: Function<'m>,
        lists: &[&MapList<'m>],
        watched: FxHashSet<Op<'m>>,
    ) -> Self {
        let exits = lists.iter().filter(|list| list.construct.kind() == ConstructKind::ExitData);
        let entries = lists.iter().flat_map(|list| &list.variables).flat_map(Variable::entries);
        let mut builder = GraphBuilder {
            facts,
            exits: exits.map(|&list| (list.construct.op(), list)).collect(),
            holders: entries.filter_map(|entry| entry.place(facts).pointer()).collect(),
            exiting: RefCell::default(),
            watched,
            graph: Self { nodes: Vec::new(), after: FxHashMap::default(), watched: FxHashMap::default() },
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
                        let body = loop_body(&self.facts.flow_around(block), block, next);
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
        let (construct, is_watched) = (Construct::cast(op), self.watched.contains(&op));
        if is_watched {
            last = self.then(last, op, Event::Watched);
            self.graph.watched.insert(op, last);
        }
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
                    if op.is_loop() {
                        self.link(end, start);
                    }
                }
            }
            last = next;
        } else {
            for event in self.freeing(op).into_iter().chain(self.event(op)) {
                last = self.then(last, op, event);
            }
        }
        if is_watched || construct.is_some() || Tasking::of(op) == Some(Tasking::Task) {
            last = self.then(last, op, Event::Nothing);
            self.graph.after.insert(op, last);
        }
        last
    }

    fn freeing(&self, op: Op<'m>) -> Option<Event<'m>> {
        match self.facts.freed_by(op) {
            Some(place) => Some(Event::Free(place)),
            None => self.replacement(op).map(|how| Event::Replace(self.facts.place_behind(op.operand(0)), how)),
        }
    }

    fn event(&self, op: Op<'m>) -> Option<Event<'m>> {
        if Call::cast(op).and_then(Call::callee).is_some_and(finalizes) {
            let descriptor = op.operands().next()?;
            return Some(Event::Finalize(described(self.facts, op, descriptor)));
        }
        if let Some(list) = self.exits.get(&op) {
            return Some(Event::Unmap(list.variables.iter().flat_map(Variable::entries).cloned().collect()));
        }
        // We take it that no other procedure which the library calls back waits or unmaps.
        let behaviour =
            self.facts.callee(op).map_or(Behaviour::empty(), |callee| self.facts.summaries().of_callee(callee));
        let (may_wait, may_unmap) = (behaviour.contains(Behaviour::WAITS), behaviour.contains(Behaviour::UNMAPS));
        if may_wait || may_unmap {
            return Some(Event::Call { may_wait, may_unmap, shows_exit: may_unmap && self.shows_exit(op) });
        }
        match Tasking::of(op) {
            Some(Tasking::Taskwait) => return Some(Event::Taskwait),
            Some(Tasking::Barrier) => return Some(Event::Barrier),
            _ if self.holders.is_empty() => return None,
            _ => {}
        }
        let places = self.redirected_by(op).into_iter().map(|address| self.facts.place(address));
        let holders: Vec<_> = places.filter(|place| self.holders.contains(place)).collect();
        if holders.is_empty() { None } else { Some(Event::Redirect(holders)) }
    }

    fn shows_exit(&self, call: Op<'m>) -> bool {
        let defined = |op| match self.facts.callee(op)? {
            Callee::Defined(function) => Some(function),
            Callee::Library(_) | Callee::Unknown => None,
        };
        let is_exit = |op| Construct::cast(op).is_some_and(|construct| construct.kind() == ConstructKind::ExitData);
        let search = |callee| {
            let mut callees = Solver::starting_at([callee]);
            while let Some((function, ())) = callees.next() {
                let ops = Function::op(function).descendants();
                if ops.iter().copied().any(is_exit) {
                    return true;
                }
                callees.reach(ops.into_iter().filter_map(defined));
            }
            false
        };
        defined(call).is_some_and(|callee| *self.exiting.borrow_mut().entry(callee).or_insert_with(|| search(callee)))
    }

    fn replacement(&self, op: Op<'m>) -> Option<Replacement> {
        let (facts, callee) = (self.facts, Call::cast(op)?.callee()?);
        if ![MOVE_ALLOC, ASSIGN].contains(&callee) || !self.holders.contains(&facts.place(op.operands().next()?)) {
            return None;
        }
        if callee == MOVE_ALLOC {
            return Some(Replacement::MoveAlloc);
        }
        let source = Alloca::defining(op.operands().nth(1)?)?.single_type()?;
        let appends_old_data = |earlier: Op<'m>| {
            let append = Call::cast(earlier).filter(|call| call.callee() == Some(APPEND));
            let appended = append.and_then(|call| call.argument(1)).map(|array| described(facts, earlier, array));
            appended == Some(facts.place_behind(op.operand(0)))
        };
        let is_other_assignment = |earlier: &Op<'m>| Call::cast(*earlier).and_then(Call::callee) == Some(ASSIGN);
        let mut statement = successors(op.previous(), |op| op.previous()).take_while(|op| !is_other_assignment(op));
        (source.rank() > 0)
            .then(|| if statement.any(appends_old_data) { Replacement::Growth } else { Replacement::Assignment })
    }

    /// The addresses at which `op` is likely to change a pointer. An assignment seldom reallocates.
    fn redirected_by(&self, op: Op<'m>) -> Vec<Value<'m>> {
        match self.facts.effect(op) {
            Effect::Access(access) if writes_pointer(op) => access.writes.into_iter().collect(),
            Effect::Call(Callee::Library(known)) if !matches!(known.role, Role::Redescribes | Role::Associates) => {
                Vec::new()
            }
            Effect::Call(_) => op.operands().filter(|operand| operand.ty().is_pointer()).collect(),
            _ => Vec::new(),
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
    let is_loop = body != header && flow.predecessors(header).any(|latch| flow.dominates(body, latch));
    if only_counts && is_loop { Some(body) } else { None }
}
