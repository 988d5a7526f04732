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
const MOST_PENDING: usize = 4096;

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
    /// Another process may then touch our memory after any call.
    has_windows: bool,
}

impl Messages {
    pub const fn new() -> Self {
        Self { pending: Vec::new(), starting: Vec::new(), awaited: Vec::new(), no_request: None, has_windows: false }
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
        self.has_windows |= call.name.starts_with(b"win_");
        let procedure = Procedure::named(call.name, call.argument_count()).filter(|_| !self.has_windows);
        if procedure.and_then(|procedure| self.prepare(table, call, procedure)).is_none() {
            table.release_all();
        }
    }

    fn prepare(&mut self, table: &mut Table<impl Devices>, call: &Call, procedure: Procedure) -> Option<()> {
        call.touch_numbers(table, procedure);
        if procedure.completion.is_some() {
            self.awaited.extend(call.requests(procedure));
            let is_known = |&request: &i32| {
                Some(request) == self.no_request || self.pending.iter().any(|pending| pending.request == request)
            };
            return self.awaited.iter().all(is_known).then_some(());
        }
        if procedure.is_nonblocking || !table.is_empty() {
            let buffers = call.buffers(table, procedure)?;
            buffers.iter().for_each(|&(span, access)| table.touch(span, access));
            self.starting = buffers;
        }
        Some(())
    }

    pub fn after(&mut self, call: &Call) {
        let Some(procedure) = Procedure::named(call.name, call.argument_count()) else { return };
        if procedure.is_nonblocking {
            if self.pending.len() >= MOST_PENDING {
                self.pending.clear();
            }
            let request = call.new_request();
            self.pending.extend(self.starting.drain(..).map(|(span, access)| Pending { request, span, access }));
        }
        let Some(completion) = procedure.completion else { return };
        for (before, after) in self.awaited.drain(..).zip(call.requests(procedure)) {
            if before != after {
                self.no_request = Some(after);
            }
            if before != after || completion == Completion::All {
                self.pending.retain(|pending| pending.request != before);
            }
        }
    }
}
