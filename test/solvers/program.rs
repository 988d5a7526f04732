//! Compiles solvers into a program, and runs one at a time.

use crate::fortran::{self, Text};
use std::{
    fs,
    path::Path,
    process::{Command, Output},
};
use tempfile::TempDir;

pub struct Program {
    folder: TempDir,
    /// What the compiler has said.
    pub messages: String,
}

impl Program {
    pub fn compile(compiler: &Path, texts: &[Text], flags: &[&str]) -> Result<Self, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("solvers.f90"), fortran::program(texts)).unwrap();
        let mut command = Command::new(compiler);
        command.args(["-fopenmp", "-fopenmp-version=52", "-fopenmp-targets=x86_64-pc-linux-gnu", "-fuse-ld=lld"]);
        let output = command.args(flags).args(["solvers.f90", "-o", "solvers"]).current_dir(&folder).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        if output.status.success() { Ok(Self { folder, messages }) } else { Err(messages) }
    }

    /// Fresh device memory holds a pattern, and never the right values of an earlier kernel.
    pub fn run(&self, seed: u64, settings: &[&str]) -> Output {
        let mut command = Command::new("timeout");
        command.args(["60", "env", "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0", "OMP_WAIT_POLICY=passive"]);
        command.arg("GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0").args(settings);
        command.args(["./solvers", &seed.to_string()]).current_dir(&self.folder).output().unwrap()
    }
}
