//! Reading, verifying and writing whole modules.

use crate::{Context, ffi, ir::Op};
use melior::ir::operation::{OperationLike, OperationPrintingFlags};
use mlir_sys::{MlirStringRef, mlirOpPrintingFlagsAssumeVerified};
use std::{
    ffi::c_void,
    ops::Range,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// The text or bytecode of a file, with the name that locations give it.
pub struct Source {
    name: PathBuf,
    /// Ends in a NUL of our own, which MLIR's lexer reads.
    terminated: Vec<u8>,
}

impl Source {
    pub fn new(name: PathBuf, mut bytes: Vec<u8>) -> Self {
        bytes.reserve_exact(1);
        bytes.push(0);
        Self { name, terminated: bytes }
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn bytes(&self) -> &[u8] {
        &self.terminated[..self.terminated.len() - 1]
    }

    pub fn is_bytecode(&self) -> bool {
        self.bytes().starts_with(b"ML\xefR")
    }

    pub(crate) fn raw_name(&self) -> MlirStringRef {
        ffi::lend(self.name.as_os_str().as_bytes())
    }
}

/// How operations are printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Printing {
    pub generic: bool,
    pub locations: bool,
    pub local_scope: bool,
}

impl Printing {
    pub(crate) fn flags(self) -> OperationPrintingFlags {
        let mut flags = OperationPrintingFlags::new().enable_debug_info(self.locations, false);
        if self.generic {
            flags = flags.print_generic_operation_form();
        }
        if self.local_scope {
            flags = flags.use_local_scope();
        }
        flags
    }
}

/// File resources that belong to no dialect.
struct Resources(*mut c_void);

impl Drop for Resources {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { ffi::offloadResourcesDestroy(self.0) }
    }
}

/// A module that has passed the verifier. Failures leave their reasons with the context.
pub struct Module<'c> {
    pub(crate) inner: melior::ir::Module<'c>,
    resources: Resources,
}

impl<'c> Module<'c> {
    /// Parses and verifies the `part` of a text, or all of a bytecode file.
    pub fn parse(context: &'c Context, source: &Source, part: Range<usize>) -> Option<Self> {
        // The parser runs on one thread, and is faster when the context takes no locks.
        context.inner.enable_multi_threading(false);
        // SAFETY: `Source` guarantees the NUL, and the module keeps no pointer into the bytes.
        let module = unsafe {
            let resources = Resources(ffi::offloadResourcesCreate());
            let (file, part) = (ffi::lend(source.bytes()), ffi::lend(&source.bytes()[part]));
            let raw = ffi::offloadParse(context.inner.to_raw(), source.raw_name(), file, part, resources.0);
            Self { inner: melior::ir::Module::from_option_raw(raw)?, resources }
        };
        context.inner.enable_multi_threading(context.threads);
        module.verify().then_some(module)
    }

    pub fn op(&self) -> Op<'_> {
        Op::from_raw(self.inner.as_operation().to_raw())
    }

    pub(crate) fn verify(&self) -> bool {
        self.inner.as_operation().verify()
    }

    pub fn print(&self, printing: Printing, out: &mut Vec<u8>) {
        let flags = printing.flags();
        // SAFETY: the module is valid, so the custom printers may run unchecked.
        ffi::append_to(out, |callback, user| unsafe {
            mlirOpPrintingFlagsAssumeVerified(flags.to_raw());
            ffi::offloadPrint(self.op().raw(), flags.to_raw(), self.resources.0, callback, user);
        });
        out.push(b'\n');
    }

    #[must_use]
    pub fn write_bytecode(&self, out: &mut Vec<u8>) -> bool {
        // SAFETY: the module and its resources are alive.
        ffi::append_to(out, |callback, user| unsafe {
            ffi::offloadWriteBytecode(self.op().raw(), self.resources.0, callback, user)
        })
    }

    /// Translates to LLVM IR. LLVM crashes on some modules that verify: the caller screens them.
    /// With `revises`, the result has our repairs of LLVM's translation.
    #[must_use]
    pub fn export(&self, bitcode: bool, revises: bool, out: &mut Vec<u8>) -> bool {
        // SAFETY: the module is alive.
        ffi::append_to(out, |callback, user| unsafe {
            ffi::offloadExport(self.op().raw(), bitcode, revises, callback, user)
        })
    }
}
