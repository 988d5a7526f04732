//! Hands each test file in this folder to LLVM's lit. With `BLESS=1`, lit rewrites the `.expected`
//! files that differ; that run still reports them as failures.

#[path = "../support.rs"]
mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use std::{env, path::Path, process::Command};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("test/mlir");
    let trials = support::files_under(&root, &["mlir", "f90", "F90", "test"])
        .into_iter()
        .map(|file| Trial::test(file.strip_prefix(&root).unwrap().display().to_string(), move || lit(&file)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn lit(file: &Path) -> Result<(), Failed> {
    let (scratch, lit) = (tempfile::tempdir()?, support::llvm().join("bin/lit"));
    let commands = Path::new(env!("CARGO_BIN_EXE_offload-opt")).parent().unwrap();
    let parameters = [("llvm", support::llvm()), ("commands", commands), ("scratch", scratch.path())];
    let output = Command::new(&lit)
        .args(["--verbose", "--workers=1"])
        .args(parameters.map(|(name, path)| format!("-D{name}={}", path.display())))
        .args(env::var_os("BLESS").map(|_| "--update-tests"))
        .arg(file)
        .output()
        .map_err(|error| format!("cannot run {}: {error}", lit.display()))?;
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    if output.status.success() && text.contains("PASS: ") { Ok(()) } else { Err(text.into()) }
}
