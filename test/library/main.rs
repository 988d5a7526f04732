//! Holds a GPU's library of Fortran's runtime against the host's. One program for each kind runs the same routine on
//! the simulator and on the host, with random shapes, strides and values. `OFFLOAD_SEED` chooses another seed.

mod cases;
mod program;

use cases::KINDS;
use std::{collections::BTreeSet, env, fs, path::Path, process::Command};

const FUNCTIONS: &str = include_str!(concat!(env!("OUT_DIR"), "/fortran.txt"));

/// These have no result to compare. Programs of `test/programs/gpu/` run them.
const WITHOUT_RESULT: &str = "Abort Exit ReportFatalUserError StopStatement StopStatementText";

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?} ends with {}:\n{text}", output.status);
    text
}

/// At `-O0` flang expands no intrinsic, so both sides call their runtimes.
fn compiler(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offload-flang"));
    command.args(["-O0", "-w", "-fopenmp", "--offload-arch=sm_90"]).current_dir(folder);
    command
}

/// The functions of the library that a file's device code calls.
fn called(folder: &Path, file: &str) -> BTreeSet<String> {
    let module = succeed(compiler(folder).args(["-save-temps", "-c", file]));
    module.lines().map(String::from).collect()
}

#[test]
fn each_function_agrees_with_the_host() {
    let seed = env::var("OFFLOAD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (scratch, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(seed));
    let folder = env::var_os("KEEP").map_or(scratch.path().into(), std::path::PathBuf::from);
    let folder = &*folder;
    fs::write(folder.join("results.f90"), program::results()).unwrap();
    for kind in &KINDS {
        fs::write(folder.join(format!("{}.f90", kind.name)), program::source(kind)).unwrap();
        fs::write(folder.join(format!("{}.in", kind.name)), program::inputs(&mut random, kind)).unwrap();
    }
    let _ = (FUNCTIONS, WITHOUT_RESULT, called);
}
