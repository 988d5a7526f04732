//! Global memory.
//!
//! Each allocation starts a slot of addresses that is far larger than the device. So an address tells which
//! allocation it was derived from, however far it has strayed, and the check of an access is two comparisons.

use super::{
    GARBAGE, GARBAGE_WORD,
    address::{self, CODE, GLOBAL, LOCAL, SHARED},
};
use crate::{
    fault::{Result, fault},
    limits,
};
use std::collections::{BTreeMap, VecDeque};

const SLOT_BITS: u32 = 36;
const SLOT: u64 = 1 << SLOT_BITS;
const SLOTS: usize = 1 << (60 - SLOT_BITS);
/// A freed slot is used again only after this many more have been freed.
const QUARANTINE: usize = 1 << 18;
const PINNED_ALIGNMENT: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// `cuMemAlloc`
    Host,
    /// `malloc` in a kernel.
    Heap,
    Variable(Box<str>),
}

impl Origin {
    fn describe(&self) -> String {
        match self {
            Origin::Host => "that the host allocated".into(),
            Origin::Heap => "from the device's heap".into(),
            Origin::Variable(name) => format!("of the variable {name}"),
        }
    }
}

struct Allocation {
    size: u64,
    origin: Origin,
    is_freed: bool,
}

pub struct GlobalMemory {
    /// The bytes of each slot. A freed one has none.
    contents: Vec<Box<[u8]>>,
    allocations: Vec<Allocation>,
    freed: VecDeque<usize>,
    /// Host memory that the device may reach too, by its address. Each vector has padding ahead of that.
    pinned: BTreeMap<u64, Vec<u8>>,
    used: u64,
}

impl GlobalMemory {
    pub fn new() -> Self {
        // Slot 0 stays empty, so that the addresses just below every allocation are in the region.
        let allocations = vec![Allocation { size: 0, origin: Origin::Host, is_freed: true }];
        let (freed, pinned) = Default::default();
        GlobalMemory { contents: vec![Box::default()], allocations, freed, pinned, used: 0 }
    }

    /// As if other processes had taken the rest.
    pub fn leave_free(&mut self, bytes: u64) {
        self.used = limits::GLOBAL_MEMORY.saturating_sub(bytes);
    }

    pub fn available(&self) -> u64 {
        limits::GLOBAL_MEMORY - self.used
    }

    /// Gives no address if memory is exhausted. A variable starts as zeros, and anything else as garbage.
    pub fn allocate(&mut self, size: u64, origin: Origin) -> Option<u64> {
        if size > self.available() {
            return None;
        }
        let fill = if matches!(origin, Origin::Variable(_)) { 0 } else { GARBAGE };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize).ok()?;
        bytes.resize(size as usize, fill);
        let (bytes, allocation) = (bytes.into_boxed_slice(), Allocation { size, origin, is_freed: false });
        let slot = if self.freed.len() > QUARANTINE || self.contents.len() == SLOTS {
            let slot = self.freed.pop_front()?;
            (self.contents[slot], self.allocations[slot]) = (bytes, allocation);
            slot
        } else {
            self.contents.push(bytes);
            self.allocations.push(allocation);
            self.contents.len() - 1
        };
        self.used += size;
        Some(start_of(slot))
    }

    /// Returns the size of what it freed.
    pub fn free(&mut self, address: u64, origin: &Origin) -> Result<u64> {
        let (slot, offset) = split(address);
        let Some(allocation) = self.allocations.get_mut(slot).filter(|_| offset == 0 && slot != 0) else {
            fault!("a free of {address:#x}, which is not the start of an allocation")
        };
        let (size, what) = (allocation.size, allocation.origin.describe());
        if allocation.is_freed {
            fault!("a second free of the {size} bytes at {address:#x} {what}");
        }
        if allocation.origin != *origin {
            fault!("a free of the {size} bytes at {address:#x} {what}, as if they were bytes {}", origin.describe());
        }
        allocation.is_freed = true;
        self.contents[slot] = Box::default();
        self.freed.push_back(slot);
        self.used -= size;
        Ok(size)
    }

    pub fn allocate_pinned(&mut self, size: u64) -> Option<u64> {
        let mut bytes = Vec::<u8>::new();
        bytes.try_reserve_exact((size as usize).checked_add(PINNED_ALIGNMENT)?).ok()?;
        let start = bytes.as_mut_ptr().expose_provenance();
        let aligned = start.next_multiple_of(PINNED_ALIGNMENT);
        bytes.resize(aligned - start + size as usize, GARBAGE);
        self.pinned.insert(aligned as u64, bytes);
        Some(aligned as u64)
    }

    /// Returns whether pinned memory started there.
    pub fn free_pinned(&mut self, address: u64) -> bool {
        self.pinned.remove(&address).is_some()
    }

    /// The bytes at an address, if all lie in one live allocation.
    #[inline(always)]
    pub fn bytes(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        let (slot, offset) = split(address);
        if slot < self.contents.len() {
            self.contents[slot].get_mut(offset..offset.checked_add(size)?)
        } else {
            self.pinned_bytes(address, size)
        }
    }

    #[cold]
    pub fn pinned_bytes(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        let (_, bytes) = self.pinned.range_mut(..=address).next_back()?;
        let offset = address as usize - bytes.as_ptr().addr();
        bytes.get_mut(offset..offset.checked_add(size)?)
    }

    /// Says why `bytes` gives nothing, in words that follow "an access at this address".
    #[cold]
    pub fn explain(&self, address: u64, size: u64) -> String {
        const NEAR: u64 = 1 << 20;
        match address::region(address) {
            _ if address < NEAR || address.wrapping_neg() < NEAR => "follows a null pointer".into(),
            _ if address >> 40 == GARBAGE_WORD >> 40 => "follows a pointer that nothing has written".into(),
            0 if address < 1 << 48 => self
                .explain_pinned(address, size)
                .unwrap_or_else(|| "follows a pointer to host memory, which the device cannot reach".into()),
            LOCAL => "takes local memory for global memory".into(),
            SHARED => "takes shared memory for global memory".into(),
            CODE => "takes a function for data".into(),
            _ => self.explain_stray(address, size).unwrap_or_else(|| "is in no memory of the device".into()),
        }
    }

    /// The host's other memory may lie next to a pinned allocation, so only an access that touches its end is its own.
    fn explain_pinned(&self, address: u64, size: u64) -> Option<String> {
        let (&start, bytes) = self.pinned.range(..=address).next_back()?;
        let end = bytes.as_ptr_range().end.addr() as u64;
        (address <= end).then(|| {
            let (excess, length) = (address.saturating_add(size) - end, end - start);
            format!(
                "reaches {excess} bytes past an allocation's end: the {length} bytes at {start:#x} of pinned memory"
            )
        })
    }

    fn explain_stray(&self, address: u64, size: u64) -> Option<String> {
        let (nearest, _) = split(address.wrapping_add(SLOT / 2));
        let allocation = self.allocations.get(nearest).filter(|_| nearest != 0)?;
        let start = start_of(nearest);
        let which = format!("the {} bytes at {start:#x} {}", allocation.size, allocation.origin.describe());
        Some(if allocation.is_freed {
            format!("is in freed memory: {which}")
        } else if address < start {
            format!("begins {} bytes before an allocation's start: {which}", start - address)
        } else {
            let excess = (address - start).saturating_add(size) - allocation.size;
            format!("reaches {excess} bytes past an allocation's end: {which}")
        })
    }
}

fn start_of(slot: usize) -> u64 {
    GLOBAL + ((slot as u64) << SLOT_BITS)
}

/// The slot and the offset in it. Outside the region, the slot is one that does not exist.
#[inline(always)]
fn split(address: u64) -> (usize, usize) {
    ((address.wrapping_sub(GLOBAL) >> SLOT_BITS) as usize, (address % SLOT) as usize)
}
