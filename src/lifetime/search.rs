//! Searches a function's events for a path on which storage dies too soon.

use super::{
    Variable, deferred_start,
    events::{Event, Graph},
    guards::{Guards, Verdict},
};
use crate::analysis::{Program, alias::Aliases, flow::Flows, place::Place};
use crate::fortran::descriptor::Described;
use dialects::{
    ir::Op,
    omp::{Construct, Tasking},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

pub enum Death<'m> {
    Freed(Op<'m>),
    OutOfScope(Op<'m>),
}

/// What one node means to a search.
enum Step<T> {
    Found(T),
    Safe,
    /// Go on, and say whether the work is now a grandchild, for which `taskwait` does not wait.
    Continue {
        is_orphan: bool,
    },
}

pub struct Search<'a, 'm> {
    program: &'a Program<'m>,
    graph: &'a Graph<'m>,
    flows: Flows<'m>,
    /// The objects that the function frees, and whether deferred work can be in flight by then.
    freed: FxHashMap<&'a Place<'m>, bool>,
    /// Whether deferred work can be in flight when the function returns.
    returns_early: bool,
}

impl<'a, 'm> Search<'a, 'm> {
    /// One flood from all launches at once spares a sound function a search for each variable.
    pub fn new(program: &'a Program<'m>, graph: &'a Graph<'m>) -> Self {
        let launches = || graph.after.keys().filter_map(|&op| deferred_start(Construct::cast(op)?));
        let has_orphans = launches().any(|launch| launch.ancestors().any(|op| Tasking::of(op) == Some(Tasking::Task)));
        let mut pending: Vec<_> = launches().filter_map(|launch| graph.after.get(&launch).copied()).collect();
        let mut in_flight = vec![false; graph.nodes.len()];
        while let Some(node) = pending.pop() {
            let waits = matches!(graph.nodes[node].event, Event::Barrier)
                || !has_orphans && matches!(graph.nodes[node].event, Event::Taskwait);
            if !std::mem::replace(&mut in_flight[node], true) && !waits {
                pending.extend(&graph.nodes[node].successors);
            }
        }
        let (mut freed, mut returns_early) = (FxHashMap::default(), false);
        for (node, in_flight) in graph.nodes.iter().zip(in_flight) {
            match &node.event {
                Event::Free(place) => *freed.entry(place).or_default() |= in_flight,
                Event::Return => returns_early |= in_flight,
                _ => {}
            }
        }
        Self { program, graph, flows: Flows::default(), freed, returns_early }
    }

    /// Where the variable can die while the work that `launch` starts has not been waited for.
    pub fn before_wait(&mut self, launch: Op<'m>, variable: &Variable<'m>) -> Option<Death<'m>> {
        let object = &variable.object;
        let around: FxHashSet<_> = launch.ancestors().collect();
        // A task's own variables are there for as long as the synchronous constructs in it run.
        let owner = variable.owner.filter(|owner| object.is_direct() && around.contains(owner));
        let can_end = owner.is_some_and(|owner| Tasking::of(owner).is_some() || self.returns_early);
        let can_be_freed = object.is_exact() && self.freed.get(object) == Some(&true);
        if !can_end && !can_be_freed {
            return None;
        }
        let holder = object.clone().pointer();
        self.run(launch, false, |op, event, is_orphan| match event {
            Event::Free(place) if can_be_freed && place == object => Step::Found(Death::Freed(op)),
            Event::Return if owner.is_some() => Step::Found(Death::OutOfScope(op)),
            Event::Leave(end) if Some(op) == owner => Step::Found(Death::OutOfScope(*end)),
            Event::Leave(_) => match Tasking::of(op) {
                Some(Tasking::Team | Tasking::EndsInBarrier) => Step::Safe,
                Some(Tasking::Group) if around.contains(&op) => Step::Safe,
                tasking => Step::Continue { is_orphan: is_orphan || tasking == Some(Tasking::Task) },
            },
            Event::Barrier | Event::Call { may_wait: true, .. } => Step::Safe,
            Event::Taskwait if !is_orphan => Step::Safe,
            Event::DependenceWait if !is_orphan && launch.has_dependences() => Step::Safe,
            Event::Redirect(places) if holder.as_ref().is_some_and(|holder| places.contains(holder)) => Step::Safe,
            _ => Step::Continue { is_orphan },
        })
    }

    /// Where a local can die with no `target exit data` since `entry`.
    pub fn still_mapped(
        &mut self,
        entry: Op<'m>,
        variable: &Variable<'m>,
        aliases: &Aliases<'_, 'm>,
    ) -> Option<Op<'m>> {
        let (program, owner) = (self.program, variable.owner?);
        // The data of a local pointer may be meant to stay, and its descriptor is then no fault.
        let is_descriptor = variable.entry.info.var_type().is_descriptor() && !variable.entry.is_pointee();
        let dies = if variable.object.is_direct() {
            !is_descriptor && !variable.entry.info.is_partial()
        } else {
            self.freed.contains_key(&variable.object)
        };
        if !dies {
            return None;
        }
        let storage = aliases.of_entry(&variable.entry);
        let holder = variable.object.clone().pointer();
        self.run(entry, true, |op, event, _| match event {
            Event::Return => Step::Found(op),
            Event::Leave(end) if op == owner => Step::Found(*end),
            Event::Call { may_unmap: true, .. } if aliases.is_exposed(storage) => Step::Safe,
            Event::Unmap(entries)
                if entries.iter().any(|other| {
                    aliases.may_alias(storage, aliases.of_entry(other)) || other.place(program).root == variable.root
                }) =>
            {
                Step::Safe
            }
            Event::Redirect(places)
                if op.is_any_call() && holder.as_ref().is_some_and(|holder| places.contains(holder)) =>
            {
                Step::Safe
            }
            _ => Step::Continue { is_orphan: false },
        })
    }

    /// Breadth first, so the nearest fault is the one reported. With `into_bodies`, the search goes
    /// through the tasks and teams that it meets; without, past them.
    fn run<T>(
        &mut self,
        start: Op<'m>,
        into_bodies: bool,
        step: impl Fn(Op<'m>, &Event<'m>, bool) -> Step<T>,
    ) -> Option<T> {
        let guards = Guards::of(&mut self.flows, start);
        let mut pending = VecDeque::from([(*self.graph.after.get(&start)?, false)]);
        let mut seen = FxHashSet::default();
        while let Some((number, is_orphan)) = pending.pop_front() {
            let node = &self.graph.nodes[number];
            let is_orphan = match step(node.op, &node.event, is_orphan) {
                Step::Found(found) => return Some(found),
                Step::Safe => continue,
                Step::Continue { is_orphan } => is_orphan,
            };
            let successors = match node.event {
                Event::Spawn if into_bodies => &node.successors[1..],
                Event::Spawn => &node.successors[..1],
                Event::Branch => match guards.judge(self.program, node.op) {
                    Verdict::Open => &node.successors[..],
                    Verdict::Decided(true) => &node.successors[..1],
                    Verdict::Decided(false) => &node.successors[1..],
                    Verdict::Related => continue,
                },
                _ => &node.successors[..],
            };
            pending.extend(successors.iter().map(|&next| (next, is_orphan)).filter(|&next| seen.insert(next)));
        }
        None
    }
}
