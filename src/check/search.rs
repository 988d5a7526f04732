//! Searches a function's events for a path on which storage dies too soon.

use super::{
    events::{Event, Graph, Replacement},
    guards::Guards,
    paths::{Paths, Step},
    variable::{Mapped, deferred_start},
};
use crate::{
    analysis::{
        Facts,
        presence::{Item, Presence},
        solver::Solver,
    },
    fortran::descriptor::Described,
    model::entry::Entry,
    program::place::Place,
};
use dialects::{
    ir::Op,
    omp::{Construct, MapFlags, Tasking},
};
use rustc_hash::{FxHashMap, FxHashSet};

pub enum Death<'m> {
    Freed(Op<'m>),
    Replaced(Op<'m>, Replacement),
    OutOfScope(Op<'m>),
}

pub struct Search<'a, 'm> {
    facts: &'a Facts<'m>,
    graph: &'a Graph<'m>,
    presence: &'a Presence<'m>,
    /// The objects that the function frees, and whether deferred work can be in flight by then.
    freed: FxHashMap<&'a Place<'m>, bool>,
    /// Those among them that it frees for good.
    deallocated: FxHashSet<&'a Place<'m>>,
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
                Event::Free(place) | Event::Replace(place, _) => *freed.entry(place).or_default() |= in_flight,
                Event::Return => returns_early |= in_flight,
                _ => {}
            }
        }
        let deallocated = graph.nodes.iter().filter_map(|node| match &node.event {
            Event::Free(place) => Some(place),
            _ => None,
        });
        Self { facts, graph, presence, freed, deallocated: deallocated.collect(), returns_early }
    }

    /// Where the variable can die while the work that `launch` starts has not been waited for.
    pub fn before_wait(&self, launch: Op<'m>, variable: &Mapped<'m>) -> Option<Death<'m>> {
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
        // Once its parent has ended, the work is an orphan, for which `taskwait` does not wait.
        self.run(launch, variable, false, |op, event, is_orphan| match event {
            Event::Free(place) if can_be_freed && place == object => Step::Found(Death::Freed(op)),
            &Event::Replace(ref place, how) if can_be_freed && place == object => Step::Found(Death::Replaced(op, how)),
            Event::Return if owner.is_some() => Step::Found(Death::OutOfScope(op)),
            Event::Leave(end) if Some(op) == owner => Step::Found(Death::OutOfScope(*end)),
            Event::Leave(_) => match Tasking::of(op) {
                Some(Tasking::Team | Tasking::EndsInBarrier) => Step::Safe,
                Some(Tasking::Group) if around.contains(&op) => Step::Safe,
                tasking => Step::Continue(is_orphan || tasking == Some(Tasking::Task)),
            },
            Event::Barrier | Event::Call { may_wait: true, .. } => Step::Safe,
            Event::Taskwait if !is_orphan => Step::Safe,
            Event::DependenceWait if !is_orphan && launch.has_dependences() => Step::Safe,
            Event::Redirect(places) if holder.as_ref().is_some_and(|holder| places.contains(holder)) => Step::Safe,
            _ => Step::Continue(is_orphan),
        })
    }

    /// Where the variable's storage can die with too few `target exit data` since `entry`.
    pub fn still_mapped(&self, entry: Op<'m>, variable: &Mapped<'m>) -> Option<Death<'m>> {
        let (aliases, object) = (self.facts.aliases(), &variable.object);
        // The data of a local pointer may be meant to stay, and its descriptor is then no fault.
        let is_descriptor = variable.entry.info.var_type().is_descriptor() && !variable.entry.is_pointee();
        let dies = if object.is_direct() {
            variable.owner.is_some() && !is_descriptor && !variable.entry.is_container()
        } else {
            self.freed.contains_key(object)
        };
        if !dies {
            return None;
        }
        let owner = variable.owner.filter(|_| object.is_direct() || self.deallocated.contains(object));
        let (storage, holder) = (aliases.of_map(variable.entry.info), object.clone().pointer());
        // A structure may have a destructor elsewhere. A routine that enters an array of its own seldom leaves the exit to another file.
        let is_own_array = owner.is_some() && !variable.item.contains('%') && !variable.entry.is_derived();
        self.run(entry, variable, true, |op, event, _| match event {
            Event::Return if owner.is_some() => Step::Found(Death::OutOfScope(op)),
            Event::Leave(end) if Some(op) == owner => Step::Found(Death::OutOfScope(*end)),
            &Event::Replace(ref place, how) if place == object && how != Replacement::Assignment => {
                Step::Found(Death::Replaced(op, how))
            }
            Event::Finalize(structure) if structure.root == variable.root => Step::Safe,
            &Event::Call { may_unmap: true, shows_exit, .. }
                if aliases.is_exposed(storage) && (shows_exit || !is_own_array) =>
            {
                Step::Safe
            }
            Event::Unmap(entries) if self.may_take_off(op, entries, variable) => Step::Safe,
            Event::Redirect(places)
                if op.is_any_call() && holder.as_ref().is_some_and(|holder| places.contains(holder)) =>
            {
                Step::Safe
            }
            _ => Step::Continue(false),
        })
    }

    /// Whether an exit with these entries may release the last reference to the variable.
    fn may_take_off(&self, exit: Op<'m>, entries: &[Entry<'m>], variable: &Mapped<'m>) -> bool {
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

    fn run<T>(
        &self,
        start: Op<'m>,
        variable: &Mapped<'m>,
        enters_bodies: bool,
        step: impl Fn(Op<'m>, &Event<'m>, bool) -> Step<T>,
    ) -> Option<T> {
        let guards = Guards::of(self.facts, start).knowing_allocated(variable.object.clone());
        Paths { program: self.facts, graph: self.graph, guards, enters_bodies }
            .search(*self.graph.after.get(&start)?, step)
    }
}
