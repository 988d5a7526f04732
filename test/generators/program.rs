//! Compiles units into a program, runs one routine of it, and compares what it prints with the model.

use super::{Build, Difference, Kind, MapLog, Unit};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};
use tempfile::TempDir;

/// Only a hang reaches this limit: a program runs for a fraction of a second.
const SECONDS: &str = "60";

/// Fresh device memory holds a fixed pattern, and never the right values of an earlier kernel.
/// Threads that sleep when idle keep the host's teams parallel and cheap. A host access that misses kept data fails at once.
const ENVIRONMENT: [&str; 5] = [
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0",
    "GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0",
    "OMP_WAIT_POLICY=passive",
    "OFFLOAD_KEEP_CHECK=1",
    MapLog::SETTING,
];

pub struct Program {
    folder: TempDir,
    is_simulated: bool,
    /// What the compiler has said.
    pub messages: String,
}

/// One routine, in a process of its own.
#[derive(Clone, Copy, PartialEq)]
pub struct Run {
    pub seed: u64,
    /// An environment variable and its value.
    pub setting: &'static str,
}

pub struct Outcome {
    output: Output,
    pub maps: MapLog,
}

impl Program {
    pub fn compile(build: &Build, units: &[Unit]) -> Result<Self, Difference> {
        let (folder, mut messages) = (tempfile::tempdir().unwrap(), String::new());
        for command in write_files(build, units, folder.path()) {
            let output = execute(&command, folder.path());
            if !output.status.success() {
                return Err(Difference {
                    kind: Kind::DoesNotCompile,
                    description: format!("does not compile: {}", ending(&output)),
                });
            }
            messages += &String::from_utf8_lossy(&output.stderr);
        }
        Ok(Self { folder, is_simulated: build.is_simulated(), messages })
    }

    pub fn run(&self, run: Run) -> Outcome {
        let output = execute(&run.command(self.is_simulated), self.folder.path());
        Outcome { maps: MapLog::parse(&String::from_utf8_lossy(&output.stderr)), output }
    }
}

impl Run {
    pub const ON_DEVICE: &str = "OMP_TARGET_OFFLOAD=MANDATORY";
    pub const ON_HOST: &str = "OMP_TARGET_OFFLOAD=DISABLED";

    fn command(self, is_simulated: bool) -> Vec<String> {
        let threads = format!("OMP_NUM_THREADS={}", env::var("OMP_NUM_THREADS").as_deref().unwrap_or("2"));
        let (start, seed) = (["timeout", SECONDS, "env", self.setting, &threads], self.seed.to_string());
        // The seed also decides the order of a simulated GPU's threads, and when it copies.
        let order = format!("OFFLOAD_SIMULATOR_SEED={seed}");
        let copies = format!("OFFLOAD_SIMULATOR_COPIES={}", if self.seed % 3 == 2 { "early" } else { "late" });
        let simulation: &[&str] = if is_simulated { &[&order, &copies] } else { &[] };
        [&start[..], &ENVIRONMENT, simulation, &["./program", &seed]].concat().into_iter().map(String::from).collect()
    }
}

impl Outcome {
    pub fn messages(&self) -> String {
        String::from_utf8_lossy(&self.output.stderr).into_owned()
    }

    /// Whether the run has printed these lines, and ended well.
    pub fn check_values(&self, expected: &[String]) -> Result<(), String> {
        let printed: Vec<_> = String::from_utf8_lossy(&self.output.stdout).lines().map(normalized).collect();
        for index in 0..expected.len().max(printed.len()) {
            if expected.get(index) != printed.get(index) {
                let [expected, printed] =
                    [expected, &printed].map(|lines| lines.get(index).map_or("nothing", String::as_str));
                return Err(format!("expected: {expected}\n printed: {printed}\n{}", ending(&self.output)));
            }
        }
        if self.output.status.success() { Ok(()) } else { Err(ending(&self.output)) }
    }

    /// A generated routine also unmaps all that it maps.
    pub fn check(&self, expected: &[String]) -> Result<(), Difference> {
        self.check_values(expected).map_err(|description| Difference { kind: Kind::WrongResult, description })?;
        if self.maps.left.is_empty() {
            return Ok(());
        }
        let description = format!("entries of {:?} bytes are still mapped at exit", self.maps.left);
        Err(Difference { kind: Kind::LeftMapped, description })
    }
}

/// Writes a folder with a routine's files, its right output, and a script for a person to repeat the failure with.
/// Returns the script.
pub fn keep_failure(build: &Build, units: &[Unit], run: Run, expected: &[String]) -> PathBuf {
    let name = format!("{}-{}", run.seed, build.name());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(env!("CARGO_CRATE_NAME")).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    let mut script = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n".to_owned();
    for command in write_files(build, units, &folder).into_iter().chain([run.command(build.is_simulated())]) {
        script += &(shlex::try_join(command.iter().map(String::as_str)).unwrap() + "\n");
    }
    fs::write(folder.join("expected"), expected.join("\n") + "\n").unwrap();
    fs::write(folder.join("repeat.sh"), script).unwrap();
    folder.join("repeat.sh")
}

/// Returns the commands that compile the files.
fn write_files(build: &Build, units: &[Unit], folder: &Path) -> Vec<Vec<String>> {
    let files = build.split.files(units);
    for (name, text) in &files {
        fs::write(folder.join(name), text).unwrap();
    }
    build.commands(&files.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>())
}

pub fn execute(words: &[String], folder: &Path) -> Output {
    let output = Command::new(&words[0]).args(&words[1..]).current_dir(folder).output();
    output.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]))
}

/// Spells reals that are whole numbers as the models do.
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
    let is_noise =
        |line: &str| line.to_lowercase().contains("warning") || line.contains("OMP: Hint") || MapLog::has_line(line);
    let text = String::from_utf8_lossy(&output.stderr);
    let mut lines = vec![output.status.to_string()];
    lines.extend(text.lines().filter(|line| !is_noise(line)).take(6).map(String::from));
    lines.join("\n")
}
