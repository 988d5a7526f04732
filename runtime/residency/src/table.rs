//! All that is kept, and what the host's accesses do to it.

use crate::{
    block::Block,
    check,
    device::{Devices, Operation, Piece},
    span::Span,
};
use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};

/// The most room that is left free beside what is kept, for a kernel's stacks and for other processes.
const LARGEST_MARGIN: usize = 256 << 20;

/// A fetch leaves no fewer bytes of a block behind, such as those for the last iterations of a vectorized loop.
const SMALLEST_REST: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    /// It may leave any byte as it is.
    Write,
    /// It replaces every byte, or ends its life.
    Overwrite,
}

pub struct Table<D> {
    pub devices: D,
    /// The most that stays on a device through a kernel which does not map it.
    pub spare_limit: usize,
    pub is_checked: bool,
    /// How many blocks the host's accesses have met, since this was last taken.
    pub visits: usize,
    /// By their first bytes. None overlaps another, and outside a launch none is all the host's.
    blocks: BTreeMap<usize, Box<Block>>,
    bytes: usize,
    /// So many bytes, with what is kept, have been found to fit on the device of that number.
    proven_room: Option<(i32, usize)>,
    pub(crate) launch_count: u64,
}

impl<D: Devices> Table<D> {
    pub const fn new(devices: D) -> Self {
        Self {
            devices,
            spare_limit: usize::MAX,
            is_checked: false,
            visits: 0,
            blocks: BTreeMap::new(),
            bytes: 0,
            proven_room: None,
            launch_count: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn keeps_any_of(&self, span: Span) -> bool {
        self.blocks.range(..span.end).next_back().is_some_and(|(_, block)| block.span.overlaps(span))
    }

    /// The device on which the byte at this address is kept.
    pub fn device_of(&mut self, address: usize) -> Option<i32> {
        self.last_in(Span::at(address, 1)).map(|block| block.device)
    }

    /// The last block that has a byte of `span`.
    pub(crate) fn last_in(&mut self, span: Span) -> Option<&mut Block> {
        last_in(&mut self.blocks, span)
    }

    pub(crate) fn insert(&mut self, block: Block) {
        self.bytes += block.span.len();
        self.blocks.insert(block.span.start, Box::new(block));
    }

    /// Comes just before the host's access.
    pub fn touch(&mut self, mut span: Span, access: Access) {
        let mut useless = Vec::new();
        while let Some(block) = last_in(&mut self.blocks, span) {
            self.visits += 1;
            let part = span.common(block.span);
            span.end = block.span.start;
            let is_ready = match access {
                Access::Read => !block.newer_on_device.overlaps(part),
                Access::Write | Access::Overwrite => block.newer_on_host.covers(part),
            };
            if is_ready {
                continue;
            }
            if self.is_checked {
                check::uncover(block);
            }
            let fetched = prepare(block, part, access);
            self.devices.run(Operation::Fetch, &fetched);
            fetched.iter().for_each(|piece| block.tail.remember(piece.span));
            if block.is_all_on_host() {
                useless.push(block.span.start);
            }
            if self.is_checked {
                check::cover(block);
            }
        }
        self.release_each(&useless);
    }

    /// Comes as the storage ends. No block outlives it, even one that reaches beyond.
    pub fn discard(&mut self, span: Span) {
        self.touch(span, Access::Overwrite);
        self.release(span);
    }

    /// Gives up each block that has a byte of `span`. All is then as if it had never been kept.
    pub fn release(&mut self, mut span: Span) {
        let mut starts = Vec::new();
        while let Some(block) = self.last_in(span) {
            span.end = block.span.start;
            starts.push(block.span.start);
        }
        self.release_each(&starts);
    }

    pub fn release_all(&mut self) {
        self.release(Span { start: 0, end: usize::MAX });
    }

    fn release_each(&mut self, starts: &[usize]) {
        if starts.is_empty() {
            return;
        }
        let (mut fetched, mut released) = (Vec::new(), Vec::<Piece>::with_capacity(starts.len()));
        for start in starts {
            let Some(mut block) = self.blocks.remove(start) else { continue };
            if self.is_checked {
                check::uncover(&block);
            }
            block.plan_fetch(block.span, &mut fetched);
            released.push(block.piece(block.span));
            self.bytes -= block.span.len();
        }
        self.devices.run(Operation::Fetch, &fetched);
        self.devices.run(Operation::Exit, &released);
        if self.is_empty() {
            self.proven_room = None;
        }
    }

    /// Comes when something else may take room on a device for good.
    pub(crate) fn lose_room(&mut self, bytes: usize) {
        self.proven_room = self.proven_room.map(|(device, room)| (device, room.saturating_sub(bytes)));
    }

    /// Gives up the oldest blocks until the rest keep to the limit, and the device can allocate `needed` bytes.
    /// The blocks that the current launch maps as a whole have `in_use` bytes, and stay.
    pub(crate) fn make_room(&mut self, device: i32, needed: usize, in_use: usize) {
        let spare = self.bytes - in_use;
        if spare > self.spare_limit {
            // Going well below the limit saves a search at each launch.
            self.release_oldest(spare - (self.spare_limit - self.spare_limit / 4));
        }
        while needed > 0 && self.bytes > in_use {
            let margin = LARGEST_MARGIN.min(self.bytes - in_use);
            let least = self.bytes.saturating_add(needed).saturating_add(margin / 2);
            if self.proven_room.is_some_and(|(proven_for, room)| proven_for == device && least <= room) {
                return;
            }
            let wanted = needed.saturating_add(margin);
            if let Some(trial) = self.devices.allocate(device, wanted) {
                self.devices.free(device, trial);
                self.proven_room = Some((device, self.bytes + wanted));
                return;
            }
            self.release_oldest(wanted);
        }
    }

    fn release_oldest(&mut self, mut bytes: usize) {
        let is_spare = |block: &&Block| block.last_whole_launch != self.launch_count;
        let mut spare: Vec<_> = self.blocks.values().map(|block| &**block).filter(is_spare).collect();
        spare.sort_unstable_by_key(|block| block.last_launch);
        let mut starts = Vec::new();
        for block in spare {
            if bytes == 0 {
                break;
            }
            bytes = bytes.saturating_sub(block.span.len());
            starts.push(block.span.start);
        }
        self.release_each(&starts);
    }
}

fn last_in(blocks: &mut BTreeMap<usize, Box<Block>>, span: Span) -> Option<&mut Block> {
    blocks.range_mut(..span.end).next_back().map(|(_, block)| &mut **block).filter(|block| block.span.overlaps(span))
}

/// Notes an access to a part of the block, and returns what must be fetched for it.
fn prepare(block: &mut Block, part: Span, access: Access) -> Vec<Piece> {
    let (mut fetched, written) = (Vec::new(), block.newer_on_host.pieces());
    let must_fetch = access != Access::Overwrite && block.newer_on_device.overlaps(part);
    let joins_a_piece = block.newer_on_host.overlaps(Span { start: part.start - 1, end: part.end + 1 });
    let written = written.first().zip(written.last()).map_or(part, |(&first, &last)| first.hull(last).hull(part));
    let is_swept = (must_fetch || !joins_a_piece) && block.sweeps.count_piece(block.span.len());
    if access == Access::Overwrite {
        block.give_to_host(part);
    }
    let rest =
        || block.newer_on_device.pieces().iter().map(|piece| piece.len() - piece.common(part).len()).sum::<usize>();
    let takes_all = is_swept || (must_fetch && rest() <= SMALLEST_REST);
    block.plan_fetch(if takes_all { block.span } else { part }, &mut fetched);
    if access != Access::Read {
        block.give_to_host(if is_swept { written } else { part });
    }
    fetched
}
