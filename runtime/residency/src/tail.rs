//! Guards what lies behind an array, against a map that is too long.
//!
//! Older code passes `a(3, 3)` to a dummy `a(lda, n)`, whose map then ends behind the array. That does no harm if the bytes
//! go there and back at once. But they may be a scalar, or `malloc`'s own, and the host does not tell of writes to those. So
//! the end of each block is compared with what it was, and a byte that has changed is the host's.

use crate::span::{Span, SpanSet};
use alloc::{vec, vec::Vec};
use core::slice;

const LONGEST: usize = 4096;

pub struct Tail {
    span: Span,
    /// Only the bytes that are not the host's count.
    bytes: Vec<u8>,
}

impl Tail {
    pub const UNGUARDED: Self = Self { span: Span::EMPTY, bytes: Vec::new() };

    pub fn of(block: Span) -> Self {
        let size = LONGEST.min(block.len());
        Self { span: Span { start: block.end - size, end: block.end }, bytes: vec![0; size] }
    }

    /// Comes as these bytes stop being the host's, or have been fetched.
    pub fn remember(&mut self, span: Span) {
        let part = span.common(self.span);
        if !part.is_empty() {
            self.bytes[part.start - self.span.start..][..part.len()].copy_from_slice(host(part));
        }
    }

    /// Those of the bytes that have changed, and are not yet the host's.
    pub fn changes(&self, span: Span, newer_on_host: &SpanSet) -> Vec<Span> {
        let mut changed = Vec::new();
        for part in newer_on_host.gaps(span.common(self.span)) {
            let (then, now) = (&self.bytes[part.start - self.span.start..][..part.len()], host(part));
            if then != now {
                let places = (0..part.len()).filter(|&place| then[place] != now[place]);
                changed.extend(places.map(|place| Span::at(part.start + place, 1)));
            }
        }
        changed
    }
}

fn host(span: Span) -> &'static [u8] {
    // SAFETY: the program has mapped these bytes, and has not told of their end.
    unsafe { slice::from_raw_parts(span.start as *const u8, span.len()) }
}
