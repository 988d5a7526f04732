//! Sees to it that keeping costs no more than the copies that it saves.
//!
//! A launch earns what its copies would have cost. The runtime spends on its own copies, and on each step. With nothing
//! left it gives all up, and launches are libomptarget's alone until a small share of their cost has paid for another try.
//! All is counted in bytes that could have been copied in the same time.

use crate::{
    device::{Operation, Piece},
    maps::Use,
};

/// The cost of a call of libomptarget's, and again of each copy or allocation that it starts.
const START: usize = 4096;
const STEP: usize = 512;
/// What the runtime may spend before it has saved anything, and the least that it may save up.
const FIRST: usize = 32 << 20;
const ANOTHER_TRY: usize = 256 << 10;
/// While nothing is kept, a launch earns one part in so many.
const SHARE: usize = 32;

pub struct Credit {
    left: isize,
    is_resting: bool,
}

impl Default for Credit {
    fn default() -> Self {
        Self::new()
    }
}

impl Credit {
    pub const fn new() -> Self {
        Self { left: FIRST as isize, is_resting: false }
    }

    /// Comes before a launch, whose entries have these sizes. Returns whether it may keep data.
    pub fn allows_launch(&mut self, sizes: impl Iterator<Item = usize>) -> bool {
        if self.is_resting {
            self.earn(sizes.map(|size| size / SHARE + START / SHARE).fold(0, usize::saturating_add), 0);
            self.is_resting = self.left < ANOTHER_TRY as isize;
        }
        !self.is_resting
    }

    /// `kept` is the size of all blocks, which it would take a few copies to give up and make again.
    pub fn earn_for(&mut self, served: impl Iterator<Item = Use>, kept: usize) {
        let saved = |one: Use| START + (usize::from(one.sends) + usize::from(one.returns)) * (START + one.span.len());
        self.earn(served.map(saved).sum(), kept);
    }

    fn earn(&mut self, bytes: usize, kept: usize) {
        self.left = self.left.saturating_add_unsigned(bytes).min((FIRST + 4 * kept) as isize);
    }

    pub fn spend_on_steps(&mut self, count: usize) {
        self.left -= (count * STEP) as isize;
    }

    pub fn spend_on(&mut self, operation: Operation, pieces: &[Piece]) {
        let cost = |piece: &Piece| match operation {
            Operation::Send | Operation::Fetch => START + piece.span.len(),
            Operation::Enter | Operation::Exit => START,
        };
        self.left -= (START + pieces.iter().map(cost).sum::<usize>()) as isize;
    }

    /// Whether all must now be given up.
    pub fn runs_out(&mut self) -> bool {
        self.is_resting |= self.left < 0;
        self.is_resting
    }
}
