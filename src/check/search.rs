//! Searches a function's events for a path on which storage dies too soon.

use super::{
    events::{Event, Graph},
    guards::{Guards, Verdict},
    variable::{Variable, deferred_start},
};
use crate::analysis::{
    Facts,
    entries::Entry,
    place::Place,
    presence::{Item, Presence},
    solver::Solver,
};
use crate::fortran::descriptor::Described;
use dialects::{
    ir::Op,
    omp::{Construct, MapFlags, Tasking},
};
use rustc_hash::{FxHashMap, FxHashSet};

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
    facts: &'a Facts<'m>,
    graph: &'a Graph<'m>,
    presence: &'a Presence<'m>,
    /// The objects that the function frees, and whether deferred work can be in flight by then.
    freed: FxHashMap<&'a Place<'m>, bool>,
    /// Whether deferred work can be in flight when the function returns.
    returns_early: bool,
}

impl<'a, 'm> Search<'a, 'm> {
    /// One flood from all launches at once spares a sound function a search for each variable.
    pub fn new(facts: &'a Facts<'m>, graph: &'a Graph<'m>, presence: &'a Presence<'m>) -> Self {
        let launches = || graph.after.keys().filter_map(|&op| deferred_start(Construct::cast(op)?));
        let has_orphans = launches().any(|launch| launch.ancestors().any(|op| Tasking::of(op) == Some(Tasking::Task)));
        let mut flood = Solver::starting_at(launches().filter_map(|launch| graph.after.get(&launch).copied()));
        while let Some((node, ())) = flood.next() {
            match graph.nodes[node].event {
                Event::Barrier => {}
                Event::Taskwait if !has_orphans => {}
                _ => flood.reach(graph.nodes[node].successors.iter().copied()),
            }
        }
        let (mut freed, mut returns_early) = (FxHashMap::default(), false);
        for (number, node) in graph.nodes.iter().enumerate() {
            let in_flight = flood.has_reached(number);
            match &node.event {
                Event::Free(place) => *freed.entry(place).or_default() |= in_flight,
                Event::Return => returns_early |= in_flight,
                _ => {}
            }
        }
        Self { facts, graph, presence, freed, returns_early }
    }

    /// Where the variable can die while the work that `launch` starts has not been waited for.
    pub fn before_wait(&self, launch: Op<'m>, variable: &Variable<'m>) -> Option<Death<'m>> {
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

    /// Where a local can die with too few `target exit data` since `entry`.
    pub fn still_mapped(&self, entry: Op<'m>, variable: &Variable<'m>) -> Option<Op<'m>> {
        let (aliases, owner) = (self.facts.aliases(), variable.owner?);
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
        let storage = aliases.of_map(variable.entry.info);
        let holder = variable.object.clone().pointer();
        self.run(entry, true, |op, event, _| match event {
            Event::Return => Step::Found(op),
            Event::Leave(end) if op == owner => Step::Found(*end),
            Event::Call { may_unmap: true, .. } if aliases.is_exposed(storage) => Step::Safe,
            Event::Unmap(entries) if self.may_take_off(op, entries, variable) => Step::Safe,
            Event::Redirect(places)
                if op.is_any_call() && holder.as_ref().is_some_and(|holder| places.contains(holder)) =>
            {
                Step::Safe
            }
            _ => Step::Continue { is_orphan: false },
        })
    }

    /// Whether an exit with these entries may release the last reference to the variable.
    fn may_take_off(&self, exit: Op<'m>, entries: &[Entry<'m>], variable: &Variable<'m>) -> bool {
        let (facts, aliases) = (self.facts, self.facts.aliases());
        let storage = aliases.of_map(variable.entry.info);
        let may_name = |entry: &&Entry<'m>| {
            aliases.may_alias(storage, aliases.of_map(entry.info)) || entry.place(facts).root == variable.root
        };
        let exit = Construct::cast(exit).expect("only a directive unmaps");
        let entered = self.presence.references(exit, &Item::of(facts, &variable.entry)).entered;
        let naming: Vec<_> = entries.iter().filter(may_name).collect();
        let deletes = naming.iter().any(|entry| entry.flags.contains(MapFlags::DEL));
        // An exit that names the variable in several ways may release it as often.
        let releases = naming.iter().filter(|entry| entry.is_pointee() == variable.entry.is_pointee()).count();
        !naming.is_empty() && (deletes || entered as usize <= releases.max(1))
    }

    /// Breadth first, so the nearest fault is the one reported. With `into_bodies`, the search goes
    /// through the tasks and teams that it meets; without, past them.
    fn run<T>(
        &self,
        start: Op<'m>,
        into_bodies: bool,
        step: impl Fn(Op<'m>, &Event<'m>, bool) -> Step<T>,
    ) -> Option<T> {
        let guards = Guards::of(self.facts, start);
        let mut solver = Solver::starting_at([(*self.graph.after.get(&start)?, false)]);
        while let Some(((number, is_orphan), ())) = solver.next() {
            let node = &self.graph.nodes[number];
            let is_orphan = match step(node.op, &node.event, is_orphan) {
                Step::Found(found) => return Some(found),
                Step::Safe => continue,
                Step::Continue { is_orphan } => is_orphan,
            };
            let successors = match node.event {
                Event::Spawn if into_bodies => &node.successors[1..],
                Event::Spawn => &node.successors[..1],
                Event::Branch => match guards.judge(self.facts, node.op) {
                    Verdict::Open => &node.successors[..],
                    Verdict::Decided(true) => &node.successors[..1],
                    Verdict::Decided(false) => &node.successors[1..],
                    Verdict::Related => continue,
                },
                _ => &node.successors[..],
            };
            solver.reach(successors.iter().map(|&next| (next, is_orphan)));
        }
        None
    }
}
