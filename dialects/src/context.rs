//! An MLIR context with our dialects, and the diagnostics that it raises.

use crate::{
    Source, ffi,
    ir::{Location, Position},
};
use melior::dialect::DialectRegistry;
use mlir_sys::*;
use std::{
    ffi::{CStr, c_void},
    os::unix::ffi::OsStrExt,
    sync::Mutex,
};

/// The dialects that modules may use. `complex` and `ub` are there because the others fold to them.
pub const DIALECTS: [&str; 13] =
    ["arith", "builtin", "cf", "complex", "dlti", "func", "llvm", "memref", "nvvm", "omp", "rocdl", "scf", "ub"];

/// The version of the LLVM that is linked in.
pub fn llvm_version() -> &'static str {
    // SAFETY: the result is a string literal.
    unsafe { CStr::from_ptr(ffi::offloadLLVMVersion()) }.to_str().unwrap_or_default()
}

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
    /// Boxed, because the handler keeps its address. Each diagnostic is followed by its notes.
    messages: Box<Mutex<Vec<Message>>>,
}

impl Context {
    pub fn new(allow_unregistered_dialects: bool, threads: bool) -> Self {
        let registry = DialectRegistry::new();
        // SAFETY: the handles are static, and the registry is alive.
        unsafe {
            for handle in [
                mlirGetDialectHandle__arith__(),
                mlirGetDialectHandle__cf__(),
                mlirGetDialectHandle__complex__(),
                mlirGetDialectHandle__dlti__(),
                mlirGetDialectHandle__func__(),
                mlirGetDialectHandle__memref__(),
                mlirGetDialectHandle__scf__(),
                mlirGetDialectHandle__ub__(),
            ] {
                mlirDialectHandleInsertDialect(handle, registry.to_raw());
            }
            // The translations bring llvm, nvvm, omp and rocdl with them.
            ffi::offloadRegisterExtensions(registry.to_raw());
        }
        let inner = melior::Context::new_with_registry(&registry, false);
        inner.set_allow_unregistered_dialects(allow_unregistered_dialects);
        let messages = Box::new(Mutex::default());
        // SAFETY: `messages` is dropped after `inner`.
        unsafe {
            ffi::offloadOmitOperationNotes(inner.to_raw());
            let user = std::ptr::from_ref(&*messages).cast_mut().cast();
            mlirContextAttachDiagnosticHandler(inner.to_raw(), Some(record), user, None);
        }
        Self { inner, threads, messages }
    }

    /// What MLIR has reported since the last call.
    pub fn take_messages(&self) -> Vec<Message> {
        std::mem::take(&mut self.messages.lock().expect("the handler does not panic"))
    }

    /// Compares `messages` with the `expected-error` comments, and their kin, in `source`.
    /// The error is MLIR's rendering of the differences.
    pub fn check_expectations(&self, source: &Source, messages: &[Message]) -> Result<(), String> {
        unsafe extern "C" fn emit(user: *mut c_void) {
            let &(context, messages) = unsafe { &*user.cast::<(MlirContext, &[Message])>() };
            for message in messages {
                unsafe {
                    let location = match &message.position {
                        Some(at) => {
                            let file = ffi::lend(at.file.as_os_str().as_bytes());
                            mlirLocationFileLineColGet(context, file, at.line, at.column)
                        }
                        None => mlirLocationUnknownGet(context),
                    };
                    ffi::offloadEmitDiagnostic(location, message.severity as _, ffi::lend(&message.text));
                }
            }
        }
        let context = self.inner.to_raw();
        let mut replay = (context, messages);
        // SAFETY: everything lent outlives the call.
        let (matched, differences) = ffi::capture(|callback, user| unsafe {
            let (name, text) = (source.raw_name(), ffi::lend(source.bytes()));
            let replay = (&raw mut replay).cast();
            ffi::offloadCheckExpectations(context, name, text, emit, replay, callback, user)
        });
        if matched { Ok(()) } else { Err(differences) }
    }
}

unsafe extern "C" fn record(diagnostic: MlirDiagnostic, messages: *mut c_void) -> MlirLogicalResult {
    unsafe {
        let notes = (0..mlirDiagnosticGetNumNotes(diagnostic)).map(|index| mlirDiagnosticGetNote(diagnostic, index));
        let all = std::iter::once(diagnostic).chain(notes).map(|one| Message {
            severity: match mlirDiagnosticGetSeverity(one) {
                mlir_sys::MlirDiagnosticSeverity_MlirDiagnosticNote => Severity::Note,
                mlir_sys::MlirDiagnosticSeverity_MlirDiagnosticWarning => Severity::Warning,
                mlir_sys::MlirDiagnosticSeverity_MlirDiagnosticRemark => Severity::Remark,
                _ => Severity::Error,
            },
            position: Location::from_raw(mlirDiagnosticGetLocation(one)).position(),
            text: ffi::capture(|callback, user| mlirDiagnosticPrint(one, callback, user)).1,
        });
        if let Ok(mut messages) = (*messages.cast::<Mutex<Vec<Message>>>()).lock() {
            messages.extend(all);
        }
    }
    MlirLogicalResult { value: 1 }
}
