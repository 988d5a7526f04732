//! Judges one batch of solvers under its builds, and asks stock flang about those that fail.

use crate::{
    fortran::{self, Text},
    generate,
    generators::{Build, Device, Difference, Level, Maker, Program, Run, Share, Split, Stock, keep_failure, verdict},
    model::{self, Prediction},
    syntax::{BYTES, SHARED_FILE, STOCK_FILE},
};
use std::path::Path;

/// Who compiles the files of the seeded split, where that is not `offload-flang` for the executable.
const MAKERS: &[(usize, Maker)] = &[(SHARED_FILE, Maker::SharedLibrary), (STOCK_FILE, Maker::Stock)];

/// One program in this many is built in a second split. It shares no factor with the number of levels.
const SAMPLE: usize = 5;

/// There is then room to spare for one array.
const LITTLE_ROOM: &str = "OFFLOAD_KEEP_BYTES=124";

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Full,
    /// One build at `-O2`, which runs on its device alone.
    ModelOnly,
}

/// The solvers of one program.
pub struct Batch {
    cases: Vec<Case>,
    /// Decides the builds.
    number: usize,
    device: Device,
    depth: Depth,
}

#[derive(Default)]
pub struct Tally {
    pub solvers: usize,
    pub wrong: usize,
    /// Those of the wrong ones that stock flang gets right.
    pub worse: usize,
    /// Those whose arrays have entered the device less often than their launches ask for.
    pub kept: usize,
}

struct Case {
    text: Text,
    prediction: Prediction,
    depth: Depth,
}

struct Fault<'a> {
    case: &'a Case,
    run: Run,
    difference: Difference,
}

/// What one build has shown.
#[derive(Default)]
struct Findings<'a> {
    /// Those of one solver are neighbours.
    faults: Vec<Fault<'a>>,
    kept: usize,
}

impl Depth {
    pub fn solvers_per_program(self) -> u64 {
        match self {
            Self::Full => 20,
            Self::ModelOnly => 100,
        }
    }
}

impl Batch {
    pub fn new(Share { seeds, device }: Share, depth: Depth) -> Self {
        Self {
            number: (seeds.start / depth.solvers_per_program()) as usize,
            cases: seeds.map(|seed| Case::new(seed, device, depth)).collect(),
            device,
            depth,
        }
    }

    /// Returns a report for each solver that we get wrong.
    pub fn judge(&self, compiler: &Path, stock: &Stock) -> (Tally, Vec<String>) {
        let mut cases: Vec<_> = self.cases.iter().collect();
        let (mut tally, mut reports) = (Tally { solvers: cases.len(), ..Tally::default() }, Vec::new());
        for build in self.builds(compiler) {
            let Findings { faults, kept } = examine(&build, &cases);
            let by_solver: Vec<_> = faults.chunk_by(|one, next| one.run.seed == next.run.seed).collect();
            let doubted: Vec<_> = by_solver.iter().map(|faults| faults[0].case).collect();
            let of_stock = (self.depth == Depth::Full).then(|| examine(&stock.like(&build), &doubted).faults);
            for faults in by_solver {
                let worse =
                    of_stock.as_ref().and_then(|of_stock| faults.iter().find(|fault| fault.is_worse_than(of_stock)));
                let verdict = if of_stock.is_some() { verdict(worse.is_some()) } else { "stock flang was not asked" };
                reports.push(worse.unwrap_or(&faults[0]).report(&build, verdict));
                tally.wrong += 1;
                tally.worse += usize::from(worse.is_some());
            }
            tally.kept = tally.kept.max(kept);
            cases.retain(|case| faults.iter().all(|fault| fault.run.seed != case.text.seed));
        }
        if matches!(self.level(), Level::Lto) {
            if tally.kept > 0 {
                reports.push("a solver has kept data under -flto, where the link may move its accesses".into());
            }
        } else if tally.kept == 0 && tally.solvers as u64 == self.depth.solvers_per_program() {
            reports.push("no solver has kept data on the device, so these have tested nothing".into());
        }
        (tally, reports)
    }

    fn level(&self) -> Level {
        match self.depth {
            Depth::Full => Level::OPTIMISING[self.number % Level::OPTIMISING.len()],
            Depth::ModelOnly => Level::O2,
        }
    }

    fn builds(&self, compiler: &Path) -> Vec<Build> {
        let level = self.level();
        let mut builds = vec![Build { makers: MAKERS, ..Build::new(compiler, level, Split::Seeded).on(self.device) }];
        if self.depth == Depth::Full && self.number % SAMPLE == 1 {
            let split = [Split::Layered, Split::OneFile][self.number / SAMPLE % 2];
            builds.push(Build::new(compiler, level, split).on(self.device));
        }
        builds
    }
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.solvers += other.solvers;
        self.wrong += other.wrong;
        self.worse += other.worse;
        self.kept += other.kept;
    }
}

impl Case {
    fn new(seed: u64, device: Device, depth: Depth) -> Self {
        let solver = generate::solver_for(seed, device);
        Self { text: fortran::text(&solver, None), prediction: model::predict(&solver), depth }
    }

    fn runs(&self) -> Vec<Run> {
        let seed = self.text.seed;
        let on_host = Some(Run::ON_HOST).filter(|_| self.depth == Depth::Full);
        let second = [Some(LITTLE_ROOM), on_host, None, None][seed as usize % 4];
        [Run::ON_DEVICE].into_iter().chain(second).map(|setting| Run { seed, setting }).collect()
    }
}

impl Fault<'_> {
    fn is_worse_than(&self, of_stock: &[Fault]) -> bool {
        self.difference
            .is_worse_than(of_stock.iter().find(|other| other.run == self.run).map(|other| &other.difference))
    }

    fn report(&self, build: &Build, verdict: &str) -> String {
        let Self { case, run: run @ Run { seed, setting }, difference: Difference { description, .. } } = self;
        let units = fortran::program(std::slice::from_ref(&case.text));
        let script = keep_failure(build, &units, *run, &case.prediction.lines);
        let name = build.name();
        format!("solver {seed}, {name}, with {setting}; {verdict}\nsh {}\n{description}", script.display())
    }
}

fn examine<'a>(build: &Build, cases: &[&'a Case]) -> Findings<'a> {
    let mut findings = Findings::default();
    if cases.is_empty() {
        return findings;
    }
    let texts: Vec<_> = cases.iter().map(|case| case.text.clone()).collect();
    let program = match Program::compile(build, &fortran::program(&texts)) {
        Ok(program) => program,
        Err(difference) => return find_what_does_not_compile(build, cases, &difference),
    };
    for &case in cases {
        for run in case.runs() {
            let outcome = program.run(run);
            let entries = outcome.maps.created.iter().filter(|&&size| size == BYTES).count();
            if let Err(difference) = outcome.check(&case.prediction.lines) {
                findings.faults.push(Fault { case, run, difference });
                continue;
            }
            // With no entry at all, the log has not been understood.
            let has_kept = (1..case.prediction.entries_unless_kept).contains(&entries);
            findings.kept += usize::from(run.setting == Run::ON_DEVICE && has_kept);
        }
    }
    findings
}

/// Halves the program. If nothing is wrong with either half, all of its solvers share the blame.
fn find_what_does_not_compile<'a>(build: &Build, cases: &[&'a Case], difference: &Difference) -> Findings<'a> {
    if cases.len() > 1 {
        let (first, second) = cases.split_at(cases.len() / 2);
        let (mut findings, others) = (examine(build, first), examine(build, second));
        findings.faults.extend(others.faults);
        findings.kept += others.kept;
        if !findings.faults.is_empty() {
            return findings;
        }
    }
    let runs = cases.iter().flat_map(|&case| case.runs().into_iter().map(move |run| (case, run)));
    Findings { faults: runs.map(|(case, run)| Fault { case, run, difference: difference.clone() }).collect(), kept: 0 }
}
