//! The control flow of one region: its edges, dominators and post-dominators.

use dialects::ir::{Block, Region};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub enum Direction {
    Down,
    Up,
}

pub struct Flow<'m> {
    blocks: Vec<Block<'m>>,
    numbers: FxHashMap<Block<'m>, usize>,
    /// Successors, then predecessors. A last, extra node follows each block that has no successor.
    edges: [Vec<Vec<usize>>; 2],
    /// Dominators, then post-dominators.
    trees: [Tree; 2],
}

/// The way from one block to another that always runs as often.
pub struct Span<'m> {
    pub end: Block<'m>,
    pub has_loop: bool,
}

impl<'m> Flow<'m> {
    pub fn of(region: Region<'m>) -> Self {
        let blocks: Vec<_> = region.blocks().collect();
        let numbers: FxHashMap<_, _> = blocks.iter().enumerate().map(|(number, &block)| (block, number)).collect();
        let exit = blocks.len();
        let mut edges = [vec![Vec::new(); exit + 1], vec![Vec::new(); exit + 1]];
        for (from, block) in blocks.iter().enumerate() {
            let leaves = block.successors().next().is_none();
            for to in block.successors().map(|next| numbers[&next]).chain(leaves.then_some(exit)) {
                edges[0][from].push(to);
                edges[1][to].push(from);
            }
        }
        let trees = [Tree::new(0, &edges[0], &edges[1]), Tree::new(exit, &edges[1], &edges[0])];
        Self { blocks, numbers, edges, trees }
    }

    /// Whether every path from the entry to `below` goes through `above`.
    pub fn dominates(&self, above: Block<'m>, below: Block<'m>) -> bool {
        self.trees[0].holds(self.numbers[&above], self.numbers[&below])
    }

    pub fn dominator(&self, block: Block<'m>) -> Option<Block<'m>> {
        Some(self.blocks[self.trees[0].parents[self.numbers[&block]]?])
    }

    pub fn predecessors(&self, block: Block<'m>) -> impl Iterator<Item = Block<'m>> {
        self.edges[1][self.numbers[&block]].iter().map(|&number| self.blocks[number])
    }

    /// The way to the nearest block, below or above `start`, that runs exactly once for each run of
    /// `start`. None if there is no such block, or `accept` refuses one on the way.
    pub fn span(
        &self,
        start: Block<'m>,
        direction: Direction,
        mut accept: impl FnMut(Block<'m>) -> bool,
    ) -> Option<Span<'m>> {
        let (ahead, behind, tree) = match direction {
            Direction::Down => (&self.edges[0], &self.edges[1], &self.trees[1]),
            Direction::Up => (&self.edges[1], &self.edges[0], &self.trees[0]),
        };
        let start = self.numbers[&start];
        let (mut inside, mut seen) = (Vec::new(), FxHashSet::from_iter([start]));
        // The edges into the span that come from a block outside it.
        let mut open = 0;
        let (mut end, mut pending) = (start, vec![start]);
        loop {
            end = tree.parents[end].filter(|&end| end < self.blocks.len())?;
            seen.insert(end).then_some(())?;
            open += behind[end].len() as isize;
            while let Some(block) = pending.pop() {
                for &next in &ahead[block] {
                    if next == start {
                        return None;
                    }
                    if seen.insert(next) {
                        accept(*self.blocks.get(next)?).then_some(())?;
                        inside.push(next);
                        pending.push(next);
                        open += behind[next].len() as isize;
                    }
                    open -= 1;
                }
            }
            if open == 0 {
                let goes_back = |&from: &usize| self.edges[0][from].iter().any(|&to| self.trees[0].holds(to, from));
                let has_loop = inside.iter().any(goes_back);
                return Some(Span { end: self.blocks[end], has_loop });
            }
            // `end` is in a loop, or has another way in: it becomes part of the span.
            accept(self.blocks[end]).then_some(())?;
            inside.push(end);
            pending.push(end);
        }
    }
}

/// The flows of regions, each computed on first use. Edits must not change their blocks or edges.
#[derive(Default)]
pub struct Flows<'m>(FxHashMap<Region<'m>, Flow<'m>>);

impl<'m> Flows<'m> {
    /// The flow of the region that holds `block`.
    pub fn around(&mut self, block: Block<'m>) -> &Flow<'m> {
        let region = block.region().expect("the block is in a region");
        self.0.entry(region).or_insert_with(|| Flow::of(region))
    }
}

/// A dominator tree, found by iterating over the nodes in reverse postorder.
struct Tree {
    parents: Vec<Option<usize>>,
    /// For each node, its number in a preorder walk of the tree and the size of its subtree.
    extents: Vec<(usize, usize)>,
}

impl Tree {
    fn new(root: usize, ahead: &[Vec<usize>], behind: &[Vec<usize>]) -> Self {
        let order = postorder(root, ahead);
        let mut ranks = vec![0; ahead.len()];
        order.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
        let mut parents = vec![None; ahead.len()];
        parents[root] = Some(root);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &node in order.iter().rev().skip(1) {
                let meet = |mut left: usize, mut right: usize| {
                    while left != right {
                        let lower = if ranks[left] < ranks[right] { &mut left } else { &mut right };
                        *lower = parents[*lower].unwrap_or(root);
                    }
                    left
                };
                // Starting from the deepest keeps the many exits of a long routine cheap.
                let mut reached: Vec<_> =
                    behind[node].iter().copied().filter(|&from| parents[from].is_some()).collect();
                reached.sort_unstable_by_key(|&from| ranks[from]);
                let parent = reached.into_iter().reduce(meet);
                changed |= std::mem::replace(&mut parents[node], parent) != parent;
            }
        }
        parents[root] = None;

        let mut extents = vec![(usize::MAX, 0); ahead.len()];
        for &node in &order {
            extents[node].1 += 1;
            if let Some(parent) = parents[node] {
                extents[parent].1 += extents[node].1;
            }
        }
        let mut next_free = vec![0; ahead.len()];
        for &node in order.iter().rev() {
            let number = parents[node].map_or(0, |parent| {
                next_free[parent] += extents[node].1;
                next_free[parent] - extents[node].1
            });
            (extents[node].0, next_free[node]) = (number, number + 1);
        }
        Self { parents, extents }
    }

    fn holds(&self, above: usize, below: usize) -> bool {
        let (number, size) = self.extents[above];
        self.extents[below].0.checked_sub(number).is_some_and(|distance| distance < size)
    }
}

fn postorder(root: usize, ahead: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; ahead.len()]);
    let mut stack = vec![(root, ahead[root].iter())];
    seen[root] = true;
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
            Some(&next) => stack.push((next, ahead[next].iter())),
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order
}
