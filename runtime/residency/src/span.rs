//! Stretches of the host's memory, and sets of them.

use alloc::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const EMPTY: Self = Self { start: 0, end: 0 };

    /// A size below zero counts as none.
    pub fn at(start: usize, size: i64) -> Self {
        Self { start, end: start.saturating_add(size.max(0) as usize) }
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn common(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.common(other).is_empty()
    }

    /// From the first to the last byte of either.
    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { start: self.start.min(other.start), end: self.end.max(other.end) },
        }
    }

    /// The hull of this span and of `repeats` more, each `stride` bytes after the last. It ends where memory does.
    pub fn repeated(self, stride: i64, repeats: u64) -> Self {
        let reach = stride.unsigned_abs().saturating_mul(repeats) as usize;
        match stride {
            _ if self.is_empty() => self,
            ..0 => Self { start: self.start.saturating_sub(reach), ..self },
            0.. => Self { end: self.end.saturating_add(reach), ..self },
        }
    }

    /// All that loops with these strides and trips make of this span, if that has no gap.
    pub fn filled(mut self, loops: impl Iterator<Item = (i64, i64)>) -> Option<Self> {
        let mut loops: Vec<_> = loops.collect();
        while !loops.is_empty() {
            let fits =
                |&(stride, trips): &(i64, i64)| trips == 1 || (trips > 1 && stride.unsigned_abs() <= self.len() as u64);
            let (stride, trips) = loops.swap_remove(loops.iter().position(fits)?);
            self = self.repeated(stride, trips as u64 - 1);
        }
        Some(self)
    }
}

/// Its spans are in order, and none touches the next.
#[derive(Default)]
pub struct SpanSet(Vec<Span>);

impl SpanSet {
    pub fn pieces(&self) -> &[Span] {
        &self.0
    }

    pub fn within(&self, span: Span) -> impl Iterator<Item = Span> {
        let first = self.0.partition_point(|piece| piece.end <= span.start);
        self.0[first..].iter().map(move |piece| piece.common(span)).take_while(|piece| !piece.is_empty())
    }

    /// The parts of the span that are not in the set.
    pub fn gaps(&self, span: Span) -> impl Iterator<Item = Span> {
        let mut start = span.start;
        let pieces = self.within(span).chain([Span { start: span.end, end: span.end }]);
        pieces
            .map(move |piece| Span { start: core::mem::replace(&mut start, piece.end), end: piece.start })
            .filter(|gap| !gap.is_empty())
    }

    pub fn overlaps(&self, span: Span) -> bool {
        self.within(span).next().is_some()
    }

    pub fn covers(&self, span: Span) -> bool {
        self.within(span).next() == Some(span)
    }

    pub fn insert(&mut self, span: Span) {
        if span.is_empty() {
            return;
        }
        let first = self.0.partition_point(|piece| piece.end < span.start);
        let end = self.0.partition_point(|piece| piece.start <= span.end);
        let joined = self.0.drain(first..end).fold(span, Span::hull);
        self.0.insert(first, joined);
    }

    pub fn remove(&mut self, span: Span) {
        if !self.overlaps(span) {
            return;
        }
        let first = self.0.partition_point(|piece| piece.end <= span.start);
        let end = self.0.partition_point(|piece| piece.start < span.end);
        let hull = self.0.drain(first..end).fold(Span::EMPTY, Span::hull);
        self.insert(Span { start: hull.start, end: span.start });
        self.insert(Span { start: span.end, end: hull.end });
    }
}
