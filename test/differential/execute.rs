//! Compiles routines into a program, runs it, and compares what it prints with the model.

use crate::{case::Case, fortran, model::Mode};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};
use tempfile::TempDir;

/// Only a hang reaches this limit: a program runs for a fraction of a second.
const SECONDS: &str = "60";

/// Fresh device memory holds a fixed pattern, and never the right values of an earlier kernel.
/// Threads that sleep when idle keep the host's teams parallel and cheap.
const ENVIRONMENT: [&str; 3] = [
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0",
    "GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0",
    "OMP_WAIT_POLICY=passive",
];

/// One way to compile.
#[derive(Clone)]
pub struct Build {
    /// Also names the folder of a kept failure.
    pub name: String,
    pub compiler: PathBuf,
    pub flags: Vec<String>,
    pub has_device: bool,
}

pub struct Program {
    folder: TempDir,
}

impl Build {
    pub fn modes(&self) -> &'static [Mode] {
        if self.has_device { &[Mode::Device, Mode::Host] } else { &[Mode::Host] }
    }

    /// The command that makes `program` of `program.f90`.
    pub fn command(&self) -> Vec<String> {
        let mut words = vec![self.compiler.display().to_string(), "-fopenmp".into(), "-fopenmp-version=52".into()];
        // The default linker would take a tenth of the time of the whole test.
        words.push("-fuse-ld=lld".into());
        if self.has_device {
            words.push("-fopenmp-targets=x86_64-pc-linux-gnu".into());
        }
        words.extend(self.flags.iter().cloned());
        words.extend(["program.f90", "-o", "program"].map(String::from));
        words
    }

    /// The error holds the compiler's messages.
    pub fn compile(&self, cases: &[&Case]) -> Result<Program, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("program.f90"), source(cases)).unwrap();
        let output = execute(&self.command(), folder.path());
        if output.status.success() { Ok(Program { folder }) } else { Err(ending(&output)) }
    }
}

impl Program {
    /// Says what is wrong with a routine, if anything. Each has a process of its own, since flang
    /// leaves some descriptors mapped, where a later routine would find them.
    pub fn check(&self, case: &Case, mode: Mode) -> Result<(), String> {
        let output = execute(&run_command(case, mode), self.folder.path());
        let printed: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(normalized).collect();
        let expected = case.expected(mode);
        for index in 0..expected.len().max(printed.len()) {
            if expected.get(index) != printed.get(index) {
                let [expected, printed] =
                    [expected, &printed].map(|lines| lines.get(index).map_or("nothing", String::as_str));
                return Err(format!("expected: {expected}\n printed: {printed}\n{}", ending(&output)));
            }
        }
        if output.status.success() { Ok(()) } else { Err(ending(&output)) }
    }
}

pub fn run_command(case: &Case, mode: Mode) -> Vec<String> {
    let offload = match mode {
        Mode::Device => "OMP_TARGET_OFFLOAD=MANDATORY",
        Mode::Host => "OMP_TARGET_OFFLOAD=DISABLED",
    };
    let seed = case.seed().to_string();
    let threads = format!("OMP_NUM_THREADS={}", env::var("OMP_NUM_THREADS").as_deref().unwrap_or("2"));
    let words = [&["timeout", SECONDS, "env", offload, &threads][..], &ENVIRONMENT, &["./program", &seed]].concat();
    words.into_iter().map(String::from).collect()
}

pub fn source(cases: &[&Case]) -> String {
    let routines: Vec<_> = cases.iter().map(|case| &case.routine).collect();
    fortran::program(&routines)
}

pub fn execute(words: &[String], folder: &Path) -> Output {
    let output = Command::new(&words[0]).args(&words[1..]).current_dir(folder).output();
    output.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]))
}

/// Spells reals that are whole numbers as the model does.
fn normalized(line: &str) -> String {
    let mut words = Vec::new();
    for word in line.split_whitespace() {
        words.push(match word.parse::<f64>() {
            Ok(number) if word.contains('.') && number == f64::from(number as i32) => (number as i32).to_string(),
            _ => word.to_string(),
        });
    }
    words.join(" ")
}

/// The exit status, and the first messages that are not warnings.
fn ending(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let messages = text.lines().filter(|line| !line.to_lowercase().contains("warning") && !line.contains("OMP: Hint"));
    let mut lines = vec![output.status.to_string()];
    lines.extend(messages.take(6).map(String::from));
    lines.join("\n")
}
