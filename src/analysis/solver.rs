//! The one worklist that every analysis iterates with.
//!
//! A client gives a lattice, and its transfer function as the body of a loop:
//!
//! ```text
//! while let Some((node, fact)) = solver.next() {
//!     solver.raise(successor, transfer(node, fact));
//! }
//! ```
//!
//! The loop ends if facts can rise only finitely often. Nodes come breadth first.

use rustc_hash::FxHashMap;
use std::{collections::VecDeque, hash::Hash};

pub trait Lattice: Clone {
    /// Makes this fact cover `other` too, and returns whether it had to change.
    fn join(&mut self, other: Self) -> bool;
}

/// With no fact to carry, the solver finds which nodes can be reached.
impl Lattice for () {
    fn join(&mut self, (): Self) -> bool {
        false
    }
}

pub struct Solver<N, L = ()> {
    states: FxHashMap<N, State<L>>,
    pending: VecDeque<N>,
}

struct State<L> {
    fact: L,
    is_pending: bool,
}

impl<N: Copy + Eq + Hash, L: Lattice> Solver<N, L> {
    pub fn new() -> Self {
        Self { states: FxHashMap::default(), pending: VecDeque::new() }
    }

    /// Joins `fact` into that of `node`, which is visited again if that changes anything.
    pub fn raise(&mut self, node: N, fact: L) {
        let Some(state) = self.states.get_mut(&node) else {
            self.states.insert(node, State { fact, is_pending: true });
            return self.pending.push_back(node);
        };
        if state.fact.join(fact) && !state.is_pending {
            state.is_pending = true;
            self.pending.push_back(node);
        }
    }

    /// A node whose fact has changed since its last visit.
    pub fn next(&mut self) -> Option<(N, L)> {
        let node = self.pending.pop_front()?;
        let state = self.states.get_mut(&node).expect("a pending node has a state");
        state.is_pending = false;
        Some((node, state.fact.clone()))
    }

    /// None for a node that has not been reached.
    pub fn fact(&self, node: N) -> Option<&L> {
        self.states.get(&node).map(|state| &state.fact)
    }
}

impl<N: Copy + Eq + Hash> Solver<N> {
    pub fn starting_at(nodes: impl IntoIterator<Item = N>) -> Self {
        let mut solver = Self::new();
        solver.reach(nodes);
        solver
    }

    pub fn reach(&mut self, nodes: impl IntoIterator<Item = N>) {
        for node in nodes {
            self.raise(node, ());
        }
    }

    pub fn has_reached(&self, node: N) -> bool {
        self.states.contains_key(&node)
    }
}
