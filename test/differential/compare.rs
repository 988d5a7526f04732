//! Judges one batch of routines under every build, and keeps the programs that fail.

use crate::{
    case::{Case, Peer},
    execute::{self, Build},
    model::Mode,
    reduce::reduce,
    support,
};
use std::{fs, ops::Range, path::PathBuf};

pub const ROUTINES_PER_PROGRAM: u64 = 10;

/// One program in this many is also built with stock flang, another with no offload target, and a third with the
/// sanitizer.
const SAMPLE: usize = 5;

/// Without this pass, a deferred target reads its launcher's data late, as under stock flang.
const KEEPS_DATA_ALIVE: &str = "omp-offload-privatization-prepare";

/// What all batches share.
pub struct Setting {
    pub compiler: PathBuf,
    /// Its default passes, which are left out in turn.
    pub passes: Vec<String>,
    /// The object that stock flang needs to link kernels for the CPU device.
    pub device_runtime: PathBuf,
    pub failures: PathBuf,
    pub reduces: bool,
}

/// The routines of one program.
pub struct Batch {
    cases: Vec<Case>,
    /// Decides the builds. It follows from the seeds, so a routine meets the same ones when alone.
    number: usize,
}

#[derive(Default)]
pub struct Tally {
    pub routines: usize,
    pub wrong: usize,
    /// How many of the sample stock flang was given, compiles, and gets right.
    pub sampled: usize,
    pub stock_compiles: usize,
    pub stock_right: usize,
}

/// One routine in one mode.
#[derive(Clone, Copy)]
struct Run<'a> {
    case: &'a Case,
    mode: Mode,
}

struct Fault<'a> {
    run: Run<'a>,
    build: Build,
    does_not_compile: bool,
    description: String,
}

impl Batch {
    pub fn new(seeds: Range<u64>) -> Self {
        Self { number: (seeds.start / ROUTINES_PER_PROGRAM) as usize, cases: seeds.map(Case::new).collect() }
    }

    /// Returns a report for each routine that we get wrong.
    pub fn judge(&self, setting: &Setting) -> (Tally, Vec<String>) {
        let mut runs = Vec::new();
        for case in &self.cases {
            let modes = [Mode::Device, Mode::Host].into_iter().filter(|&mode| case.runs_in(mode));
            runs.extend(modes.map(|mode| Run { case, mode }));
        }
        let (round, turn) = (self.number / setting.passes.len(), self.number % setting.passes.len());
        let level = ["-O0", "-O2"][(round + turn) % 2];

        let mut builds = vec![setting.ours("-O0"), setting.ours("-O2")];
        if self.number % SAMPLE == 1 {
            builds.push(Build { name: format!("{}-host-only", &level[1..]), has_device: false, ..setting.ours(level) });
        }
        if self.number % SAMPLE == 2 {
            let mut build = Build { name: format!("{}-sanitized", &level[1..]), ..setting.ours(level) };
            build.flags.push("--offload-sanitize".into());
            builds.push(build);
        }
        let mut faults = Vec::new();
        for build in &builds {
            faults.extend(find_faults(build, &runs));
        }
        faults.extend(faults_without(&setting.passes[turn], level, &runs, setting));

        // One report is enough for a routine, and the first build is the plainest.
        faults.sort_by_key(|fault| fault.run.case.seed());
        faults.dedup_by_key(|fault| fault.run.case.seed());
        let mut tally = Tally { routines: self.cases.len(), wrong: faults.len(), ..Tally::default() };
        if self.number.is_multiple_of(SAMPLE) {
            tally.score_stock(&runs, setting);
        }
        (tally, faults.iter().map(|fault| keep(fault, setting)).collect())
    }
}

/// Leaving out a pass may bring back a fault of flang's, so a fault is ours only where flang is right.
fn faults_without<'a>(pass: &str, level: &str, runs: &[Run<'a>], setting: &Setting) -> Vec<Fault<'a>> {
    let mut build = setting.ours(level);
    build.name += &format!("-without-{pass}");
    build.flags.push(format!("--offload-disable-pass={pass}"));
    let mut runs = runs.to_vec();
    runs.retain(|run| run.case.peer().is_some() && !(pass == KEEPS_DATA_ALIVE && run.case.needs_data_kept_alive()));
    let mut faults = find_faults(&build, &runs);
    for peer in [Peer::Stock, Peer::Staged] {
        let doubted: Vec<_> =
            faults.iter().map(|fault| fault.run).filter(|run| run.case.peer() == Some(peer)).collect();
        let shared = find_faults(&setting.stock(peer, level), &doubted);
        faults.retain(|fault| !shared.iter().any(|other| other.run.is(&fault.run)));
    }
    faults
}

impl Setting {
    fn ours(&self, level: &str) -> Build {
        Build { name: level[1..].into(), compiler: self.compiler.clone(), flags: vec![level.into()], has_device: true }
    }

    fn stock(&self, peer: Peer, level: &str) -> Build {
        let mut flags = vec![level.into(), "-Xoffload-linker".into(), self.device_runtime.display().to_string()];
        // Unlike ours, its programs do not know where the OpenMP libraries are.
        flags.push(format!("-Wl,-rpath,{}", support::llvm().join("lib").display()));
        if peer == Peer::Staged {
            flags.extend(["-mmlir".into(), "--enable-delayed-privatization-staging".into()]);
        }
        Build { name: "stock".into(), compiler: support::llvm().join("bin/flang"), flags, has_device: true }
    }
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.routines += other.routines;
        self.wrong += other.wrong;
        self.sampled += other.sampled;
        self.stock_compiles += other.stock_compiles;
        self.stock_right += other.stock_right;
    }

    fn score_stock(&mut self, runs: &[Run], setting: &Setting) {
        self.sampled += cases_of(runs).len();
        let mut runs = runs.to_vec();
        runs.retain(|run| run.case.peer() == Some(Peer::Stock));
        let faults = find_faults(&setting.stock(Peer::Stock, "-O0"), &runs);
        for case in cases_of(&runs) {
            let fault = faults.iter().find(|fault| fault.run.case.seed() == case.seed());
            self.stock_compiles += usize::from(!fault.is_some_and(|fault| fault.does_not_compile));
            self.stock_right += usize::from(fault.is_none());
        }
    }
}

impl Run<'_> {
    fn is(&self, other: &Run) -> bool {
        self.case.seed() == other.case.seed() && self.mode == other.mode
    }
}

/// The runs of one routine are neighbours.
fn cases_of<'a>(runs: &[Run<'a>]) -> Vec<&'a Case> {
    let mut cases: Vec<_> = runs.iter().map(|run| run.case).collect();
    cases.dedup_by_key(|case| case.seed());
    cases
}

fn find_faults<'a>(build: &Build, runs: &[Run<'a>]) -> Vec<Fault<'a>> {
    let mut runs = runs.to_vec();
    runs.retain(|run| build.modes().contains(&run.mode));
    let cases = cases_of(&runs);
    if cases.is_empty() {
        return Vec::new();
    }
    let program = match build.compile(&cases) {
        Ok(program) => program,
        Err(messages) => return find_what_does_not_compile(build, &runs, &messages),
    };
    let mut faults = Vec::new();
    for run in runs {
        if let Err(description) = program.check(run.case, run.mode) {
            faults.push(Fault { run, build: build.clone(), does_not_compile: false, description });
        }
    }
    faults
}

/// Halves the program. If both halves compile, all of its routines share the blame.
fn find_what_does_not_compile<'a>(build: &Build, runs: &[Run<'a>], messages: &str) -> Vec<Fault<'a>> {
    let cases = cases_of(runs);
    if cases.len() > 1 {
        let middle = runs.iter().position(|run| run.case.seed() == cases[cases.len() / 2].seed()).unwrap();
        let mut faults = find_faults(build, &runs[..middle]);
        faults.extend(find_faults(build, &runs[middle..]));
        if faults.iter().any(|fault| fault.does_not_compile) {
            return faults;
        }
    }
    let description = format!("does not compile: {messages}");
    runs.iter()
        .map(|&run| Fault { run, build: build.clone(), does_not_compile: true, description: description.clone() })
        .collect()
}

/// Writes the routine as a program of its own, with a script that repeats the failure.
fn keep(fault: &Fault, setting: &Setting) -> String {
    let (Run { case, mode }, build) = (fault.run, &fault.build);
    let still_fails = |case: &Case| {
        let faults = find_faults(build, &[Run { case, mode }]);
        faults.iter().any(|new| new.does_not_compile == fault.does_not_compile)
    };
    // A smaller routine is not compared with stock flang again, so it could drift to one of its faults.
    let has_all_passes = build.flags.len() == 1;
    let reduced = (setting.reduces && has_all_passes && still_fails(case)).then(|| reduce(case, still_fails));
    let case = reduced.as_ref().unwrap_or(case);
    let folder = setting.failures.join(format!("{}-{}", case.seed(), build.name));
    let quoted = |words: Vec<String>| shlex::try_join(words.iter().map(String::as_str)).unwrap();
    let script = format!(
        "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n{}\n{}\n",
        quoted(build.command()),
        quoted(execute::run_command(case, mode))
    );
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("program.f90"), execute::source(&[case])).unwrap();
    fs::write(folder.join("expected"), case.expected(mode).join("\n") + "\n").unwrap();
    fs::write(folder.join("repeat.sh"), script).unwrap();
    let side = if mode == Mode::Device { "device" } else { "host" };
    let repeat = folder.join("repeat.sh");
    format!("routine {}, {}, on the {side}: sh {}\n{}", case.seed(), build.name, repeat.display(), fault.description)
}
