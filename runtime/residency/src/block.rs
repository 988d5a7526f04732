//! One array that is kept, and which side has the newer value of each byte.

use crate::{
    device::{Label, Piece},
    span::{Span, SpanSet},
    tail::Tail,
};
use alloc::vec::Vec;

/// A copy takes about as long to start as so many bytes take to move.
const BYTES_WORTH_A_COPY: usize = 128 << 10;
/// Enough for the halos and probes of a step, however small the array.
const FREE_PIECES: usize = 8;
const MOST_STRIKES: u32 = 6;

pub struct Block {
    pub device: i32,
    pub span: Span,
    /// That of its copy on the device.
    pub address: usize,
    pub label: Label,
    /// The two sets share no byte. Both sides have the value of a byte that is in neither.
    pub newer_on_host: SpanSet,
    pub newer_on_device: SpanSet,
    /// The number of the last launch that has mapped any of it, and of the last that has mapped all.
    pub last_launch: u64,
    pub last_whole_launch: u64,
    /// In the checking mode, what the host's bytes must still be.
    pub expected: Vec<u8>,
    pub tail: Tail,
    pub sweeps: Sweeps,
}

impl Block {
    /// The device's copy has no value yet.
    pub fn new(Piece { device, span, label }: Piece, address: usize, is_checked: bool) -> Self {
        let mut block = Self {
            device,
            span,
            address,
            label,
            newer_on_host: SpanSet::default(),
            newer_on_device: SpanSet::default(),
            last_launch: 0,
            last_whole_launch: 0,
            expected: Vec::new(),
            tail: if is_checked { Tail::UNGUARDED } else { Tail::of(span) },
            sweeps: Sweeps::default(),
        };
        block.newer_on_host.insert(span);
        block
    }

    pub fn piece(&self, span: Span) -> Piece {
        Piece { device: self.device, span, label: self.label }
    }

    /// Lists what the host lacks of `span`, and counts it as fetched.
    pub fn plan_fetch(&mut self, span: Span, pieces: &mut Vec<Piece>) {
        self.notice_changes(span);
        pieces.extend(self.newer_on_device.within(span).map(|part| self.piece(part)));
        self.newer_on_device.remove(span);
    }

    /// Lists what the device lacks of `span`, and counts it as sent.
    pub fn plan_send(&mut self, span: Span, pieces: &mut Vec<Piece>) {
        self.notice_changes(span);
        pieces.extend(self.newer_on_host.within(span).map(|part| self.piece(part)));
        self.take_from_host(span);
    }

    fn notice_changes(&mut self, span: Span) {
        self.tail.changes(span, &self.newer_on_host).into_iter().for_each(|byte| self.give_to_host(byte));
    }

    fn take_from_host(&mut self, span: Span) {
        self.newer_on_host.within(span).for_each(|part| self.tail.remember(part));
        self.newer_on_host.remove(span);
    }

    /// Whether the device has these bytes in this block, and as well aligned as the host has them.
    pub fn can_serve(&self, device: i32, span: Span) -> bool {
        const LARGEST_NUMBER: usize = 8;
        let alignment = 1 << (span.start | LARGEST_NUMBER).trailing_zeros();
        let is_aligned =
            span.start == self.span.start || self.address.wrapping_sub(self.span.start) & (alignment - 1) == 0;
        self.device == device && self.span.contains(span) && is_aligned
    }

    /// It then saves nothing.
    pub fn is_all_on_host(&self) -> bool {
        self.newer_on_host.covers(self.span)
    }

    pub fn give_to_host(&mut self, span: Span) {
        self.newer_on_device.remove(span);
        self.newer_on_host.insert(span);
    }

    pub fn give_to_device(&mut self, span: Span) {
        self.take_from_host(span);
        self.newer_on_device.insert(span);
    }
}

/// Finds out that the host goes over the whole array piece by piece, where one copy would be cheaper. A *round* is the
/// time between two launches that map the array.
#[derive(Default)]
pub struct Sweeps {
    /// Those of this round.
    pieces: usize,
    /// How many rounds in a row have been swept, and how many are now taken to be without a trial.
    strikes: u32,
    assumed: u32,
    is_swept: bool,
}

impl Sweeps {
    /// Counts a piece that must move. Returns whether the whole array should.
    pub fn count_piece(&mut self, size: usize) -> bool {
        self.pieces += 1;
        self.is_swept |= self.assumed > 0 || self.pieces > FREE_PIECES + size / BYTES_WORTH_A_COPY;
        self.is_swept
    }

    pub fn end_round(&mut self) {
        if self.pieces == 0 {
            return;
        }
        if self.assumed > 0 {
            self.assumed -= 1;
        } else if self.is_swept {
            self.assumed = (1 << self.strikes) - 1;
            self.strikes = MOST_STRIKES.min(self.strikes + 1);
        } else {
            self.strikes = 0;
        }
        (self.pieces, self.is_swept) = (0, false);
    }
}
