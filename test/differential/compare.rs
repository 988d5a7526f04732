//! Judges one batch of routines under every build, and keeps the programs that fail.

use crate::{
    case::{Case, Peer},
    execute::{self, Build},
    model::Mode,
    reduce::reduce,
    support,
};
use std::{
    fs,
    path::PathBuf,
};

/// Without this pass, a deferred target reads its launcher's data late, as under stock flang.
const KEEPS_DATA_ALIVE: &str = "omp-offload-privatization-prepare";

/// What all batches share.
pub struct Setting {
    pub compiler: PathBuf,
    /// The object that stock flang needs to link kernels for the CPU device.
    pub device_runtime: PathBuf,
    pub failures: PathBuf,
    pub reduces: bool,
}

/// The routines of one program.
pub struct Batch {
    pub cases: Vec<Case>,
    pub left_out: String,
    /// For the builds that are made at one level only.
    pub level: &'static str,
}

#[derive(Default)]
pub struct Tally {
    pub routines: usize,
    pub wrong: usize,
    pub stock_compiles: usize,
    pub stock_right: usize,
    pub judged_without_a_pass: usize,
}

/// One routine in one mode.
#[derive(Clone, Copy)]
struct Run<'a> {
    case: &'a Case,
    mode: Mode,
}

struct Fault<'a> {
    run: Run<'a>,
    does_not_compile: bool,
    description: String,
}

impl Batch {
    /// Returns a report for each fault of ours.
    pub fn judge(&self, setting: &Setting) -> (Tally, Vec<String>) {
        let mut tally = Tally { routines: self.cases.len(), ..Tally::default() };
        let mut all = Vec::new();
        for case in &self.cases {
            let modes = [Mode::Device, Mode::Host].into_iter().filter(|&mode| case.runs_in(mode));
            all.extend(modes.map(|mode| Run { case, mode }));
        }

        let mut right_in_stock = Vec::new();
        for peer in [Peer::Stock, Peer::Staged] {
            let mut runs = all.clone();
            if std::env::var_os("ONLY").is_some() {runs.clear();}
            runs.retain(|run| run.case.peer() == Some(peer));
            let faults = find_faults(&setting.stock(peer, self.level), &runs);
            if peer == Peer::Stock {
                for case in cases_of(&runs) {
                    let fault = faults.iter().find(|fault| fault.run.case.seed() == case.seed());
                    tally.stock_compiles += usize::from(!fault.is_some_and(|fault| fault.does_not_compile));
                    tally.stock_right += usize::from(fault.is_none());
                }
            }
            if std::env::var_os("SHOW_STOCK").is_some() { for f in &faults { eprintln!("STOCK {} {} {}", f.run.case.seed(), f.run.mode == Mode::Device, f.description); } }
            runs.retain(|run| !faults.iter().any(|fault| fault.run.is(run)));
            right_in_stock.extend(runs);
        }
        if self.left_out == KEEPS_DATA_ALIVE {
            right_in_stock.retain(|run| !run.case.needs_data_kept_alive());
        }
        tally.judged_without_a_pass = cases_of(&right_in_stock).len();

        let mut without = setting.ours(self.level);
        without.name += &format!("-without-{}", self.left_out);
        without.flags.push(format!("--offload-disable-pass={}", self.left_out));
        let mut host_only = Build { has_device: false, ..setting.ours(self.level) };
        host_only.name += "-host-only";
        let builds = [(setting.ours("-O0"), &all), (setting.ours("-O2"), &all), (host_only, &all), (without, &right_in_stock)];

        let builds = builds.into_iter().take(if std::env::var_os("ONLY").is_some() {1} else {9});
        let mut reports = Vec::new();
        let mut wrong = Vec::new();
        for (build, runs) in builds {
            for fault in find_faults(&build, runs) {
                // One report is enough for a routine, and the first build is the plainest.
                if !wrong.contains(&fault.run.case.seed()) {
                    wrong.push(fault.run.case.seed());
                    reports.push(keep(&fault, &build, &cases_of(runs), setting));
                }
            }
        }
        tally.wrong = wrong.len();
        (tally, reports)
    }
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
        self.stock_compiles += other.stock_compiles;
        self.stock_right += other.stock_right;
        self.judged_without_a_pass += other.judged_without_a_pass;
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
            faults.push(Fault { run, does_not_compile: false, description });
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
    runs.iter().map(|&run| Fault { run, does_not_compile: true, description: description.clone() }).collect()
}

/// Writes the routine as a program of its own, with a script that repeats the failure.
fn keep(fault: &Fault, build: &Build, company: &[&Case], setting: &Setting) -> String {
    let Run { case, mode } = fault.run;
    let still_fails = |case: &Case| {
        let faults = find_faults(build, &[Run { case, mode }]);
        faults.iter().any(|new| new.does_not_compile == fault.does_not_compile)
    };
    let reduced = (setting.reduces && still_fails(case)).then(|| reduce(case, still_fails));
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
    fs::write(folder.join("batch.f90"), execute::source(company)).unwrap();
    fs::write(folder.join("expected"), case.expected(mode).join("\n") + "\n").unwrap();
    fs::write(folder.join("repeat.sh"), script).unwrap();
    let side = if mode == Mode::Device { "device" } else { "host" };
    let repeat = folder.join("repeat.sh");
    format!("routine {}, {}, on the {side}: sh {}\n{}", case.seed(), build.name, repeat.display(), fault.description)
}
