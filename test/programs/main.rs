//! Compiles each self-checking Fortran program, and runs it under AddressSanitizer's allocator in
//! three modes:
//!
//! - `device`: offloaded to the CPU device, which has memory of its own;
//! - `fallback`: the same binary, with offloading disabled at run time;
//! - `host`: compiled with no offload target.
//!
//! A program must print `PASS`. Each is built at one of `-O0`, `-O2` and `-g`, which its name
//! decides, or at all three if `OFFLOAD_EVERY_LEVEL` is set. Comment lines adjust this:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `! levels: -O0 -O2` | Always these levels, in place of the one that the name decides. |
//! | `! modes: device host` | Only these modes. |
//! | `! flags: ...`, `! product-flags: ...` | More flags for the compiler. |
//! | `! env: NAME=VALUE ...` | For the run. `LD_PRELOAD=` drops the sanitizer's allocator. |
//! | `! max-bytes-to: N`, `! max-bytes-from: N` | The most bytes that may be copied each way. |
//! | `! max-copies: N` | The most copies, both ways together. |
//! | `! aborts: TEXT` | The run must stop, with this on standard error. |
//! | `! says: TEXT` | The run must pass, with this on standard error. |
//! | `! warns: TEXT` | The compile must give a warning that holds this. |
//!
//! A C file of the same name is compiled by clang, and linked with the program.
//!
//! A program of several files marks the start of each, as LLVM's `split-file` does. They are
//! compiled one at a time, in order, and then linked. Words after the name say how:
//!
//! | Line | Compiled |
//! | --- | --- |
//! | `!--- grid.f90` | By `offload-flang`. |
//! | `!--- helper.c` | By clang. |
//! | `!--- old.f90 stock` | By stock flang. |
//! | `!--- plain.f90 no-openmp` | By `offload-flang`, without OpenMP. |
//! | `!--- solver.f90 shared` | Into a shared library of its own. |
//!
//! A program with no `warns` line and no `--offload-sanitize` is sound, so the checker must have
//! nothing to say of it.

mod compile;
mod program;
mod run;
mod runtime_log;
#[path = "../support.rs"]
mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use program::{Mode, Program};
use std::{fs, path::Path};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("test/programs");
    let mut trials = Vec::new();
    for path in support::files_under(&root, &["f90"]) {
        let program = Program::read(&root, path);
        for level in program.levels() {
            let program = program.clone();
            trials.push(Trial::test(format!("{} {level}", program.name), move || check(&program, &level)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check(program: &Program, level: &str) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    for mode in program.modes() {
        let offloads = mode != Mode::Host;
        let folder = scratch.path().join(if offloads { "offload" } else { "host" });
        let binary = folder.join("program");
        if !binary.exists() {
            fs::create_dir(&folder)?;
            compile::build(program, level, offloads, &binary)?;
        }
        run::check(program, &binary, mode).map_err(|fault| format!("{mode:?}: {fault}"))?;
    }
    Ok(())
}
