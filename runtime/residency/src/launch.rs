//! What a launch or a data directive does to the table.
//!
//! A block holds a reference in libomptarget's table. So the launch's own entry finds its data present and copies
//! nothing, and the copies that it stands for are made here, as far as the other side lacks the bytes.

use crate::{
    block::Block,
    check,
    device::{Devices, Operation, Piece},
    maps::{Maps, Use},
    span::Span,
    table::{Access, Table},
};
use alloc::vec::Vec;

/// The host does not tell of its accesses to a variable of so few bytes.
pub const LARGEST_SCALAR: usize = 16;
/// The margin of room covers smaller entries, which are not worth a look-up.
const SMALLEST_COUNTED: usize = 4096;

pub struct Launch<'a> {
    pub device: i32,
    /// Whether its caller tells of what it does next. If not, nothing stays.
    pub takes_part: bool,
    /// What the kernel surely stores to.
    pub overwritten: &'a [Span],
    /// The buffers of messages that are on their way.
    pub messages: &'a [Span],
}

/// What is to be noted once the kernel has run.
#[must_use]
pub struct Started {
    /// Those whose data is in a block, each with the address of its first byte there.
    pub served: Vec<(Use, usize)>,
    /// Small variables that are in none.
    pub scalars: Vec<Use>,
}

impl<D: Devices> Table<D> {
    /// Comes before a construct whose entries are all libomptarget's to carry out.
    pub fn make_way(&mut self, device: i32, mut maps: Maps, may_allocate: bool) {
        maps.others.extend(maps.uses.drain(..).map(|one| one.span));
        self.launch_count += 1;
        let needed = self.clear(device, &maps);
        if may_allocate && needed > 0 {
            self.make_room(device, needed, 0);
            self.lose_room(needed);
        }
    }

    pub fn start(&mut self, launch: &Launch, mut maps: Maps) -> Started {
        self.launch_count += 1;
        maps.uses.retain_mut(|one| {
            one.sends &= !(one.only_writes && launch.overwritten.contains(&one.span));
            let meets_message = one.writes && launch.messages.iter().any(|buffer| buffer.overlaps(one.span));
            maps.others.extend(meets_message.then_some(one.span));
            !meets_message
        });
        let needed = self.clear(launch.device, &maps);
        // Nearly always each array has its block, and there is no limit.
        let is_ready = |table: &mut Self, one: &Use| {
            table.last_in(one.span).is_some_and(|block| block.can_serve(launch.device, one.span))
        };
        let mut scalars = Vec::new();
        if needed > 0 || self.bytes() > self.spare_limit || !maps.uses.iter().all(|one| is_ready(self, one)) {
            self.prepare_room(launch.device, &maps.uses, needed);
            scalars = self.acquire(launch, &mut maps.uses);
        }
        Started { served: self.bring_up_to_date(&maps.uses), scalars }
    }

    /// `has_run` is false if the kernel is to run on the host instead.
    pub fn finish(&mut self, started: &Started, has_run: bool) {
        let is_checked = self.is_checked;
        for (one, _) in started.served.iter().filter(|(one, _)| one.writes || !one.sends) {
            let Some(block) = self.last_in(one.span) else { continue };
            if is_checked {
                check::uncover(block);
            }
            match (one.writes && has_run, one.returns) {
                (true, true) => block.give_to_device(one.span),
                (true, false) => block.give_to_host(one.span),
                (false, _) => {}
            }
            if is_checked {
                check::cover(block);
            }
        }
        // The host would find such a block ready for any access, and so it could outlive its storage.
        for (one, _) in started.served.iter().filter(|(one, _)| !one.returns || !one.sends) {
            if self.last_in(one.span).is_some_and(|block| block.is_all_on_host()) {
                self.release(one.span);
            }
        }
    }

    /// Prepares for the entries that no block may serve. Returns about how many bytes they will allocate.
    fn clear(&mut self, device: i32, maps: &Maps) -> usize {
        maps.copied.iter().for_each(|&span| self.touch(span, Access::Read));
        maps.others.iter().for_each(|&span| self.release(span));
        let allocated = maps.others.iter().map(|&span| self.bytes_to_allocate(device, span));
        allocated.fold(maps.private_bytes, usize::saturating_add)
    }

    /// It matters only while something could be given up.
    fn bytes_to_allocate(&mut self, device: i32, span: Span) -> usize {
        let is_there =
            self.is_empty() || (span.len() >= SMALLEST_COUNTED && self.devices.is_present(device, span.start));
        if is_there { 0 } else { span.len() }
    }

    /// Gives up the blocks that have only a part of an array, or have it elsewhere, and then what there is no room for.
    fn prepare_room(&mut self, device: i32, uses: &[Use], mut needed: usize) {
        for one in uses {
            if self.last_in(one.span).is_some_and(|block| !block.can_serve(device, one.span)) {
                self.release(one.span);
            }
        }
        let (mut in_use, launch_count) = (0, self.launch_count);
        for one in uses {
            match self.last_in(one.span) {
                Some(block) if block.span == one.span => {
                    block.last_whole_launch = launch_count;
                    in_use += one.span.len();
                }
                Some(block) => block.last_launch = launch_count,
                None => needed = needed.saturating_add(self.bytes_to_allocate(device, one.span)),
            }
        }
        self.make_room(device, needed, in_use);
    }

    /// Makes a block for each array that has none, is absent, and gains by one. Leaves only the uses that then have one,
    /// and returns those that are absent and too small.
    fn acquire(&mut self, launch: &Launch, uses: &mut Vec<Use>) -> Vec<Use> {
        let (device, mut wanted, mut scalars) = (launch.device, Vec::new(), Vec::new());
        uses.retain(|one| {
            if self.keeps_any_of(one.span) {
                return true;
            }
            let drops_writes = one.writes && !one.returns;
            let saves_now = one.returns && !(one.writes && one.sends);
            let is_worth_it = !drops_writes && (launch.takes_part || saves_now);
            if is_worth_it && !self.devices.is_present(device, one.span.start) {
                if one.span.len() > LARGEST_SCALAR { &mut wanted } else { &mut scalars }.push(*one);
            }
            false
        });
        let piece = |one: &Use| Piece { device, span: one.span, label: one.label };
        self.devices.run(Operation::Enter, &wanted.iter().map(piece).collect::<Vec<_>>());
        for one in wanted {
            match self.devices.find(device, one.span.start) {
                Some(address) => {
                    self.insert(Block::new(piece(&one), address, self.is_checked));
                    uses.push(one);
                }
                // The program has mapped a later part, and the reference is to that.
                None => self.devices.run(Operation::Exit, &[piece(&one)]),
            }
        }
        scalars
    }

    fn bring_up_to_date(&mut self, uses: &[Use]) -> Vec<(Use, usize)> {
        let (mut served, mut sent, mut fetched) = (Vec::with_capacity(uses.len()), Vec::new(), Vec::new());
        let (is_checked, launch_count) = (self.is_checked, self.launch_count);
        if is_checked {
            uses.iter().for_each(|one| self.last_in(one.span).into_iter().for_each(|block| check::uncover(block)));
        }
        for one in uses {
            let Some(block) = self.last_in(one.span) else { continue };
            served.push((*one, block.address + (one.span.start - block.span.start)));
            (block.label, block.last_launch) = (one.label, launch_count);
            block.sweeps.end_round();
            if one.sends {
                block.plan_send(one.span, &mut sent);
            }
            // What the kernel writes here is to be dropped, so the host needs the values from before.
            if one.writes && !one.returns {
                block.plan_fetch(one.span, &mut fetched);
            }
        }
        self.devices.run(Operation::Send, &sent);
        self.devices.run(Operation::Fetch, &fetched);
        if is_checked {
            uses.iter().for_each(|one| self.last_in(one.span).into_iter().for_each(check::cover));
        }
        served
    }
}
