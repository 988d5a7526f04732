//! The control flow of one region: its edges, dominators and post-dominators.
//!
//! It is exact for the edges in the IR. A call that never returns counts as one that does.

use dialects::ir::{Block, Region};
use petgraph::{
    Direction::{Incoming, Outgoing},
    algo::{
        dominators::{self, Dominators},
        kosaraju_scc,
    },
    graph::{DiGraph, NodeIndex},
    visit::{Dfs, NodeFiltered, Reversed},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

#[derive(Clone, Copy)]
pub enum Direction {
    Down,
    Up,
}

pub struct Flow<'m> {
    /// The node without a block follows each block that has no successor.
    graph: DiGraph<Option<Block<'m>>, ()>,
    nodes: FxHashMap<Block<'m>, NodeIndex>,
    dominators: Dominators<NodeIndex>,
    post_dominators: Dominators<NodeIndex>,
    /// For each node that the entry reaches, its depth in the tree of dominators.
    depths: FxHashMap<NodeIndex, usize>,
    in_cycles: OnceCell<FxHashSet<Block<'m>>>,
}

/// The way from one block to another that always runs as often.
pub struct Span<'m> {
    pub end: Block<'m>,
    pub has_loop: bool,
}

impl<'m> Flow<'m> {
    pub fn of(region: Region<'m>) -> Self {
        let mut graph = DiGraph::new();
        let nodes: FxHashMap<_, _> = region.blocks().map(|block| (block, graph.add_node(Some(block)))).collect();
        let exit = graph.add_node(None);
        for block in region.blocks() {
            if block.successors().next().is_none() {
                graph.add_edge(nodes[&block], exit, ());
            }
            for next in block.successors() {
                graph.add_edge(nodes[&block], nodes[&next], ());
            }
        }
        let entry = region.entry().map_or(exit, |block| nodes[&block]);
        let dominators = dominators::simple_fast(&graph, entry);
        let post_dominators = dominators::simple_fast(Reversed(&graph), exit);

        // A search from the entry meets each node after its dominators.
        let (mut depths, mut search) = (FxHashMap::default(), Dfs::new(&graph, entry));
        while let Some(node) = search.next(&graph) {
            depths.insert(node, dominators.immediate_dominator(node).map_or(0, |above| depths[&above] + 1));
        }
        Self { graph, nodes, dominators, post_dominators, depths, in_cycles: OnceCell::new() }
    }

    /// Whether every path from the entry to `below` goes through `above`. False if there is no path.
    pub fn dominates(&self, above: Block<'m>, below: Block<'m>) -> bool {
        self.node_dominates(self.nodes[&above], self.nodes[&below])
    }

    pub fn dominator(&self, block: Block<'m>) -> Option<Block<'m>> {
        self.graph[self.dominators.immediate_dominator(self.nodes[&block])?]
    }

    pub fn post_dominator(&self, block: Block<'m>) -> Option<Block<'m>> {
        self.graph[self.post_dominators.immediate_dominator(self.nodes[&block])?]
    }

    pub fn predecessors(&self, block: Block<'m>) -> impl Iterator<Item = Block<'m>> {
        self.graph.neighbors_directed(self.nodes[&block], Incoming).filter_map(|node| self.graph[node])
    }

    /// The largest sets of `wanted` blocks in which control can go round without leaving them.
    pub fn cycles(&self, wanted: impl Fn(Block<'m>) -> bool) -> Vec<Vec<Block<'m>>> {
        let mut sets = kosaraju_scc(&NodeFiltered::from_fn(&self.graph, |node| self.graph[node].is_some_and(&wanted)));
        sets.retain(|set| set.len() > 1 || self.graph.contains_edge(set[0], set[0]));
        sets.iter_mut().for_each(|set| set.sort_unstable());
        sets.into_iter().map(|set| set.into_iter().filter_map(|node| self.graph[node]).collect()).collect()
    }

    pub fn is_in_cycle(&self, block: Block<'m>) -> bool {
        self.in_cycles.get_or_init(|| self.cycles(|_| true).into_iter().flatten().collect()).contains(&block)
    }

    /// The way to the nearest block, below or above `start`, that runs exactly once for each run of
    /// `start`. None if there is no such block, or `accept` refuses one on the way.
    pub fn span(
        &self,
        start: Block<'m>,
        direction: Direction,
        mut accept: impl FnMut(Block<'m>) -> bool,
    ) -> Option<Span<'m>> {
        let (ahead, tree) = match direction {
            Direction::Down => (Outgoing, &self.post_dominators),
            Direction::Up => (Incoming, &self.dominators),
        };
        let ways_in = |node| self.graph.neighbors_directed(node, ahead.opposite()).count() as isize;
        let start = self.nodes[&start];
        let (mut inside, mut seen) = (Vec::new(), FxHashSet::from_iter([start]));
        // The edges into the span that come from a block outside it.
        let mut open = 0;
        let (mut end, mut pending) = (start, vec![start]);
        loop {
            end = tree.immediate_dominator(end)?;
            let end_block = self.graph[end]?;
            if !seen.insert(end) {
                return None;
            }
            open += ways_in(end);
            while let Some(node) = pending.pop() {
                for next in self.graph.neighbors_directed(node, ahead) {
                    if next == start {
                        return None;
                    }
                    if seen.insert(next) {
                        if !accept(self.graph[next]?) {
                            return None;
                        }
                        inside.push(next);
                        pending.push(next);
                        open += ways_in(next);
                    }
                    open -= 1;
                }
            }
            if open == 0 {
                let goes_back = |&from: &NodeIndex| self.graph.neighbors(from).any(|to| self.node_dominates(to, from));
                return Some(Span { end: end_block, has_loop: inside.iter().any(goes_back) });
            }
            // `end` is in a loop, or has another way in: it becomes part of the span.
            if !accept(end_block) {
                return None;
            }
            inside.push(end);
            pending.push(end);
        }
    }

    fn node_dominates(&self, above: NodeIndex, below: NodeIndex) -> bool {
        let (Some(upper), Some(lower)) = (self.depths.get(&above), self.depths.get(&below)) else { return false };
        let Some(distance) = lower.checked_sub(*upper) else { return false };
        self.dominators.dominators(below).and_then(|mut chain| chain.nth(distance)) == Some(above)
    }
}
