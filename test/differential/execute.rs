//! Compiles routines into a program, runs it, and compares what it prints with the model.

use crate::{case::Case, fortran, model::Mode};
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};
use tempfile::TempDir;

/// Only a hang reaches this limit: a program runs for a fraction of a second.
const SECONDS: &str = "60";

/// Fresh device memory holds a fixed pattern, and never the right values of an earlier kernel. Two
/// threads that sleep when idle keep the host's teams parallel and cheap.
const ENVIRONMENT: [&str; 4] = [
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0",
    "GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0",
    "OMP_NUM_THREADS=2",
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

pub struct Program<'a> {
    build: &'a Build,
    folder: TempDir,
}

impl Build {
    pub fn modes(&self) -> &'static [Mode] {
        if self.has_device { &[Mode::Device, Mode::Host] } else { &[Mode::Host] }
    }

    /// The command that makes `program` of `program.f90`.
    pub fn command(&self) -> Vec<String> {
        let mut words = vec![self.compiler.display().to_string(), "-fopenmp".into(), "-fopenmp-version=52".into()];
        if self.has_device {
            words.push("-fopenmp-targets=x86_64-pc-linux-gnu".into());
        }
        words.extend(self.flags.iter().cloned());
        words.extend(["program.f90", "-o", "program"].map(String::from));
        words
    }

    /// The command that runs the routines with these seeds.
    pub fn run_command(&self, mode: Mode, cases: &[&Case]) -> Vec<String> {
        let offload = match mode {
            Mode::Device => "OMP_TARGET_OFFLOAD=MANDATORY",
            Mode::Host => "OMP_TARGET_OFFLOAD=DISABLED",
        };
        let mut words = vec!["timeout", SECONDS, "env", offload];
        words.extend(ENVIRONMENT);
        words.push("./program");
        words.into_iter().map(String::from).chain(cases.iter().map(|case| case.seed().to_string())).collect()
    }

    /// The error holds the compiler's messages.
    pub fn compile(&self, cases: &[&Case]) -> Result<Program<'_>, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("program.f90"), source(cases)).unwrap();
        let output = execute(&self.command(), folder.path());
        if output.status.success() { Ok(Program { build: self, folder }) } else { Err(ending(&output)) }
    }
}

impl Program<'_> {
    /// What is wrong with each routine, if anything. They share a process until one goes wrong, and
    /// the rest start afresh, so that no routine suffers from another's fault.
    pub fn check(&self, cases: &[&Case], mode: Mode) -> Vec<Option<String>> {
        let mut faults = Vec::new();
        while faults.len() < cases.len() {
            let rest = &cases[faults.len()..];
            let output = execute(&self.build.run_command(mode, rest), self.folder.path());
            let text = String::from_utf8_lossy(&output.stdout);
            let mut lines = text.lines().map(normalized);
            let mut found = Vec::new();
            for case in rest {
                let fault = difference(case, mode, &mut lines);
                found.push(fault.map(|fault| format!("{fault}\n{}", ending(&output))));
                if found.last().is_some_and(Option::is_some) {
                    break;
                }
            }
            if !output.status.success() && found.iter().all(Option::is_none) {
                // The process failed on its way out, so only separate runs can show the culprit.
                found = match rest {
                    [_] => vec![Some(ending(&output))],
                    _ => self.check_apart(rest, mode, &output),
                };
            }
            faults.extend(found);
        }
        faults
    }

    fn check_apart(&self, cases: &[&Case], mode: Mode, together: &Output) -> Vec<Option<String>> {
        let mut faults: Vec<_> = cases.iter().flat_map(|case| self.check(&[case], mode)).collect();
        if faults.iter().all(Option::is_none) {
            faults[0] = Some(format!("fails only with the routines after it\n{}", ending(together)));
        }
        faults
    }
}

pub fn source(cases: &[&Case]) -> String {
    let routines: Vec<_> = cases.iter().map(|case| &case.routine).collect();
    fortran::program(&routines)
}

pub fn execute(words: &[String], folder: &Path) -> Output {
    let output = Command::new(&words[0]).args(&words[1..]).current_dir(folder).output();
    output.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]))
}

/// Takes one routine's lines, and describes the first that is wrong.
fn difference(case: &Case, mode: Mode, lines: &mut impl Iterator<Item = String>) -> Option<String> {
    let end = format!("end {}", case.seed());
    for expected in case.expected(mode).iter().chain([&end]) {
        let printed = lines.next().unwrap_or_else(|| "nothing more".into());
        if printed != *expected {
            return Some(format!("expected: {expected}\n printed: {printed}"));
        }
    }
    None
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
