//! An MLIR context with our dialects, and the diagnostics that it raises.

use crate::{
    Source, gaps,
    ir::{Location, Position},
};
use melior::{
    diagnostic::DiagnosticSeverity,
    dialect::{DialectHandle, DialectRegistry},
};
use std::{
    os::unix::ffi::OsStrExt,
    sync::{Arc, Mutex},
};

/// The dialects that modules may use. `complex` and `ub` are there because the others fold to them.
pub const DIALECTS: [&str; 13] =
    ["arith", "builtin", "cf", "complex", "dlti", "func", "llvm", "memref", "nvvm", "omp", "rocdl", "scf", "ub"];

/// In the order of MLIR's `DiagnosticSeverity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Note,
    Warning,
    Error,
    Remark,
}

/// One diagnostic or note, free of its context.
#[derive(Clone, Debug)]
pub struct Message {
    pub severity: Severity,
    pub position: Option<Position>,
    pub text: String,
}

pub struct Context {
    pub(crate) inner: melior::Context,
    pub(crate) threads: bool,
    /// Each diagnostic is followed by its notes.
    messages: Arc<Mutex<Vec<Message>>>,
}

impl Context {
    pub fn new(allow_unregistered_dialects: bool, threads: bool) -> Self {
        let registry = DialectRegistry::new();
        for handle in
            [DialectHandle::arith, DialectHandle::cf, DialectHandle::func, DialectHandle::memref, DialectHandle::scf]
        {
            handle().insert_dialect(&registry);
        }
        gaps::register_the_rest(&registry);
        let inner = melior::Context::new_with_registry(&registry, false);
        inner.set_allow_unregistered_dialects(allow_unregistered_dialects);
        gaps::omit_operation_notes(&inner);
        let messages = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&messages);
        gaps::on_diagnostic(&inner, move |diagnostic, text| {
            let severity = match diagnostic.severity() {
                DiagnosticSeverity::Note => Severity::Note,
                DiagnosticSeverity::Warning => Severity::Warning,
                DiagnosticSeverity::Error => Severity::Error,
                DiagnosticSeverity::Remark => Severity::Remark,
            };
            let message = Message { severity, position: Location(diagnostic.location()).position(), text };
            log.lock().expect("no holder panics").push(message);
        });
        Self { inner, threads, messages }
    }

    /// What MLIR has reported since the last call.
    pub fn take_messages(&self) -> Vec<Message> {
        std::mem::take(&mut self.messages.lock().expect("the handler does not panic"))
    }

    /// Compares `messages` with the `expected-error` comments, and their kin, in `source`.
    /// The error is MLIR's rendering of the differences.
    pub fn check_expectations(&self, source: &Source, messages: &[Message]) -> Result<(), String> {
        gaps::check_expectations(&self.inner, source.name_bytes(), source.terminated(), &|| {
            for message in messages {
                let location = match &message.position {
                    Some(at) => gaps::file_location(&self.inner, at.file.as_os_str().as_bytes(), at.line, at.column),
                    None => melior::ir::Location::unknown(&self.inner),
                };
                gaps::emit_diagnostic(location, message.severity as i32, &message.text);
            }
        })
    }
}
