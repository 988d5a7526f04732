//! What MPI's Fortran procedures touch. Its standard reserves their names.
//!
//! A range may be too wide, which only moves more bytes. Whatever cannot be told gives everything up.

mod call;
mod procedures;

pub use call::{Call, Library};

use crate::{
    device::Devices,
    span::Span,
    table::{Access, Table},
};
use alloc::vec::Vec;
use procedures::{Completion, Procedure};

/// So many can only be left over from requests that have ended where we do not see it.
const MOST_PENDING: usize = 1 << 16;

/// A buffer of a nonblocking call that has not been seen to end.
struct Pending {
    request: i32,
    span: Span,
    access: Access,
}

#[derive(Default)]
pub struct Messages {
    pending: Vec<Pending>,
    /// The buffers of the call that is running, and the requests that it may end.
    starting: Vec<(Span, Access)>,
    awaited: Vec<i32>,
    /// `MPI_REQUEST_NULL`, once a wait has shown it.
    no_request: Option<i32>,
    /// Whether any call may touch memory that we do not know: a window, or the buffer of a request.
    pub has_lost_track: bool,
}

impl Messages {
    pub const fn new() -> Self {
        Self { pending: Vec::new(), starting: Vec::new(), awaited: Vec::new(), no_request: None, has_lost_track: false }
    }

    /// A kernel that writes to any of these must copy as it would without us.
    pub fn buffers(&self) -> Vec<Span> {
        self.pending.iter().map(|pending| pending.span).collect()
    }

    /// A message may arrive at any time, so the device's copy of its buffer is never current.
    pub fn after_launch(&self, table: &mut Table<impl Devices>) {
        self.pending.iter().for_each(|pending| table.touch(pending.span, pending.access));
    }

    pub fn before(&mut self, table: &mut Table<impl Devices>, call: &Call) {
        self.starting.clear();
        self.awaited.clear();
        let procedure = call.procedure.filter(|_| !self.has_lost_track);
        if procedure.and_then(|procedure| self.prepare(table, call, procedure)).is_none() {
            self.has_lost_track |= call.outlasts_itself();
            table.release_all();
        }
    }

    fn prepare(&mut self, table: &mut Table<impl Devices>, call: &Call, procedure: Procedure) -> Option<()> {
        call.touch_numbers(table, procedure);
        if procedure.completion.is_some() {
            self.awaited.extend(call.requests(procedure));
            self.pending.sort_unstable_by_key(|pending| pending.request);
            let is_known = |request: &i32| {
                Some(*request) == self.no_request
                    || self.pending.binary_search_by_key(request, |one| one.request).is_ok()
            };
            return self.awaited.iter().all(is_known).then_some(());
        }
        if procedure.is_nonblocking || !table.is_empty() {
            if call.list_buffers(table, procedure, &mut self.starting).is_none() {
                self.starting.clear();
                return None;
            }
            self.starting.iter().for_each(|&(span, access)| table.touch(span, access));
        }
        if procedure.is_nonblocking && self.starting.is_empty() {
            self.starting.push((Span::EMPTY, Access::Read));
        }
        Some(())
    }

    pub fn after(&mut self, call: &Call) {
        let Some(procedure) = call.procedure else { return };
        if procedure.is_nonblocking {
            if self.pending.len() >= MOST_PENDING {
                self.pending.clear();
            }
            let request = call.new_request();
            self.pending.extend(self.starting.drain(..).map(|(span, access)| Pending { request, span, access }));
        }
        let Some(completion) = procedure.completion else { return };
        let mut now = call.requests(procedure);
        self.awaited.retain(|&before| {
            let after = now.next().filter(|&after| after != before);
            self.no_request = after.or(self.no_request);
            after.is_some() || completion == Completion::All
        });
        self.awaited.sort_unstable();
        self.pending.retain(|pending| self.awaited.binary_search(&pending.request).is_err());
    }
}
