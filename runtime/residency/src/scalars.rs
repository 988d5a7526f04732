//! Saves the copy that takes a reduction's first value to the device.
//!
//! That value is nearly always the same as last time, or else the last result. So one copy fills many slots on the
//! device with it, and each launch takes one as the variable's storage. Only the result is copied.

use crate::{
    device::{Devices, Operation, Piece},
    launch::LARGEST_SCALAR,
    span::Span,
};
use alloc::vec::Vec;

const POOL_COUNT: usize = 8;
pub const POOL_BYTES: usize = 4096;
/// Each filling has so many times the slots of the last.
const GROWTH: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
struct Value {
    bytes: [u8; LARGEST_SCALAR],
    size: usize,
}

impl Value {
    /// # Safety
    /// The span must be readable.
    unsafe fn at(span: Span) -> Self {
        let mut value = Self { size: span.len(), ..Self::default() };
        // SAFETY: as the caller promises.
        let bytes = unsafe { core::slice::from_raw_parts(span.start as *const u8, span.len()) };
        value.bytes[..value.size].copy_from_slice(bytes);
        value
    }

    fn stride(&self) -> usize {
        self.size.next_power_of_two()
    }
}

struct Pool {
    device: i32,
    address: usize,
    /// What the slots from `taken` to `filled` hold.
    value: Value,
    taken: usize,
    filled: usize,
    /// What the last slot that was taken holds now.
    result: Option<Value>,
    /// The variable of the running launch that has that slot.
    user: Option<Piece>,
    last_use: u64,
}

pub struct Scalars {
    pools: Vec<Pool>,
    uses: u64,
}

impl Default for Scalars {
    fn default() -> Self {
        Self::new()
    }
}

impl Scalars {
    pub const fn new() -> Self {
        Self { pools: Vec::new(), uses: 0 }
    }

    /// Makes an absent variable present, with its value. Returns whether it could. The launch must then copy it back.
    /// `room` must be absent too, which memory that the program has once had need not be.
    ///
    /// # Safety
    /// The variable must be readable until [`take_back`](Self::take_back).
    pub unsafe fn lend(&mut self, devices: &mut impl Devices, variable: Piece, room: &mut [u8; POOL_BYTES]) -> bool {
        // SAFETY: as the caller promises.
        let value = unsafe { Value::at(variable.span) };
        let Some(position) = self.choose(devices, variable.device, value) else { return false };
        let pool = &mut self.pools[position];
        if pool.result != Some(value) {
            if pool.value != value || pool.taken == pool.filled {
                pool.fill(devices, value, variable, room);
            }
            pool.taken += 1;
        }
        self.uses += 1;
        (pool.user, pool.last_use) = (Some(variable), self.uses);
        devices.associate(variable, pool.address + (pool.taken - 1) * value.stride());
        true
    }

    /// Comes after the launch.
    pub fn take_back(&mut self, devices: &mut impl Devices, has_run: bool) {
        for pool in &mut self.pools {
            if let Some(variable) = pool.user.take() {
                devices.disassociate(variable);
                // SAFETY: the caller of `lend` has promised it.
                pool.result = has_run.then(|| unsafe { Value::at(variable.span) });
            }
        }
    }

    /// A pool that has the value, or else a new one, or else the one that has waited longest.
    fn choose(&mut self, devices: &mut impl Devices, device: i32, value: Value) -> Option<usize> {
        let free = || self.pools.iter().enumerate().filter(|(_, pool)| pool.user.is_none() && pool.device == device);
        let known =
            free().find(|(_, pool)| pool.result == Some(value)).or(free().find(|(_, pool)| pool.value == value));
        if known.is_some() || self.pools.iter().filter(|pool| pool.device == device).count() == POOL_COUNT {
            return known.or(free().min_by_key(|(_, pool)| pool.last_use)).map(|(position, _)| position);
        }
        let (address, value) = (devices.allocate(device, POOL_BYTES)?, Value::default());
        self.pools.push(Pool { device, address, value, taken: 0, filled: 0, result: None, user: None, last_use: 0 });
        Some(self.pools.len() - 1)
    }
}

impl Pool {
    fn fill(&mut self, devices: &mut impl Devices, value: Value, variable: Piece, room: &mut [u8]) {
        let count = if self.value == value { (self.filled * GROWTH).min(POOL_BYTES / value.stride()) } else { 1 };
        let bytes = &mut room[..count * value.stride()];
        bytes.chunks_mut(value.stride()).for_each(|slot| slot.copy_from_slice(&value.bytes[..slot.len()]));
        let piece = Piece { span: Span::at(bytes.as_ptr() as usize, bytes.len() as i64), ..variable };
        devices.associate(piece, self.address);
        devices.run(Operation::Send, &[piece]);
        devices.disassociate(piece);
        (self.value, self.taken, self.filled) = (value, 0, count);
    }
}
