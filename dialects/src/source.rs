//! The contents of an input file.

use std::{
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

    pub(crate) fn name_bytes(&self) -> &[u8] {
        self.name.as_os_str().as_bytes()
    }

    pub(crate) fn terminated(&self) -> &[u8] {
        &self.terminated
    }
}
