//! Reads what the entries of a construct mean for the host's memory.

use crate::{abi, device::Label, span::Span};
use alloc::vec::Vec;

const TO: i64 = abi::MAP_TO as i64;
const FROM: i64 = abi::MAP_FROM as i64;
const ALWAYS: i64 = abi::MAP_ALWAYS as i64;
const ATTACH: i64 = abi::MAP_ATTACH as i64;
const POINTEE: i64 = abi::MAP_POINTER_AND_OBJECT as i64;
/// With any of these, an entry does not just leave present data alone.
const SPECIAL: i64 = (abi::MAP_ALWAYS | abi::MAP_DELETE | abi::MAP_CLOSE | abi::MAP_PRESENT | abi::MAP_HOLD) as i64;

/// One of libomptarget's, or of those that a mapper lists.
#[derive(Clone, Copy)]
pub struct Entry {
    pub base: usize,
    pub begin: usize,
    pub size: i64,
    pub flags: i64,
    pub label: Label,
    /// Its place among the construct's own entries.
    pub position: Option<usize>,
}

impl Entry {
    fn has(&self, flags: i64) -> bool {
        self.flags & flags != 0
    }

    /// Whether it only looks up the data that holds an address.
    fn is_pointer(&self) -> bool {
        self.size <= 0 || self.has(ATTACH)
    }

    fn span(&self) -> Span {
        Span::at(self.begin, if self.is_pointer() { 1 } else { self.size })
    }

    fn may_stay(&self) -> bool {
        let is_in_structure = self.has(abi::MAP_ANY_MEMBER) && !self.has(POINTEE);
        self.has(abi::MAP_MAY_STAY) && !self.has(SPECIAL) && !is_in_structure
    }
}

/// Bytes that a construct lists in one way only, and would not touch if they were present.
#[derive(Clone, Copy)]
pub struct Use {
    pub span: Span,
    pub label: Label,
    pub sends: bool,
    pub returns: bool,
    pub writes: bool,
    /// Whether the kernel does nothing with them but store, by one name.
    pub only_writes: bool,
    pub is_number: bool,
    /// The place of its entry, if that is the only one, and a parameter of the kernel.
    pub position: Option<usize>,
}

#[derive(Default)]
pub struct Maps {
    pub uses: Vec<Use>,
    /// What libomptarget must find as it would without us.
    pub others: Vec<Span>,
    /// What it reads for firstprivate variables.
    pub copied: Vec<Span>,
    /// The size of the buffers that it makes for private ones.
    pub private_bytes: usize,
}

impl Maps {
    /// `is_present` tells whether the device has the byte at an address.
    pub fn of(mut entries: Vec<Entry>, mut is_present: impl FnMut(usize) -> bool) -> Self {
        let mut maps = Self::default();
        entries.retain(|entry| !entry.has(abi::MAP_LITERAL as i64) && entry.begin != 0);
        for entry in entries.iter().filter(|entry| entry.has(abi::MAP_PRIVATE as i64)) {
            let span = Span::at(entry.begin, entry.size);
            maps.private_bytes = maps.private_bytes.saturating_add(span.len());
            maps.copied.extend(entry.has(TO).then_some(span));
        }
        entries.retain(|entry| !entry.has(abi::MAP_PRIVATE as i64));
        entries.sort_unstable_by_key(|entry| entry.begin);

        let mut groups = Vec::<(Span, usize)>::with_capacity(entries.len());
        for entry in &entries {
            match groups.last_mut() {
                Some((span, count)) if span.overlaps(entry.span()) => {
                    (*span, *count) = (span.hull(entry.span()), *count + 1);
                }
                _ => groups.push((entry.span(), 1)),
            }
        }
        let mut is_on_device = |address| {
            let after = groups.partition_point(|(span, _)| span.start <= address);
            groups[..after].last().is_some_and(|(span, _)| address < span.end) || is_present(address)
        };
        let mut rest = &entries[..];
        for &(span, count) in &groups {
            let group;
            (group, rest) = rest.split_at(count);
            match use_of(span, group, &mut is_on_device) {
                Some(one) => maps.uses.push(one),
                None => maps.others.push(span),
            }
        }
        maps
    }
}

/// With entries that overlap in any other way, their order decides what is copied.
fn use_of(span: Span, group: &[Entry], is_on_device: &mut impl FnMut(usize) -> bool) -> Option<Use> {
    let first = group.iter().find(|entry| !entry.is_pointer())?;
    let (mut writes, mut names) = (false, 0);
    for entry in group {
        if entry.has(ATTACH) && !is_on_device(entry.base) {
            continue;
        }
        let is_alike = match entry.is_pointer() {
            // Without `always`, a pointer is attached only to data that the construct has itself brought.
            true => entry.has(ATTACH) && entry.has(ALWAYS),
            false => entry.may_stay() && entry.span() == span && (entry.flags ^ first.flags) & (TO | FROM) == 0,
        };
        if !is_alike {
            return None;
        }
        writes |= entry.is_pointer() || !entry.has(abi::MAP_ONLY_READ);
        names += 1;
    }
    Some(Use {
        span,
        label: first.label,
        sends: first.has(TO),
        returns: first.has(FROM),
        writes,
        only_writes: names == 1 && first.has(abi::MAP_ONLY_WRITTEN),
        is_number: first.has(abi::MAP_IS_NUMBER),
        position: first.position.filter(|_| names == 1 && first.has(abi::MAP_PARAMETER as i64) && !first.has(POINTEE)),
    })
}
