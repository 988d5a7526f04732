//! Judges one batch of solvers under its builds, and asks stock flang about those that fail.

use crate::{
    fortran::{self, Text},
    generate,
    generators::{Build, Device, Difference, Level, Program, Run, Share, Split, Stock, keep_failure, verdict},
    model::{self, Prediction},
    syntax::BYTES,
};
use std::path::Path;

pub const SOLVERS_PER_PROGRAM: u64 = 25;

/// One program in this many is built in a second split. It shares no factor with the number of levels.
const SAMPLE: usize = 5;

/// There is then room to spare for one array.
const LITTLE_ROOM: &str = "OFFLOAD_KEEP_BYTES=52";

/// The solvers of one program.
pub struct Batch {
    cases: Vec<Case>,
    /// Decides the builds.
    number: usize,
    device: Device,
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

impl Batch {
    pub fn new(Share { seeds, device }: Share) -> Self {
        Self {
            number: (seeds.start / SOLVERS_PER_PROGRAM) as usize,
            cases: seeds.map(|seed| Case::new(seed, device)).collect(),
            device,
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
            let of_stock = examine(&stock.like(&build), &doubted).faults;
            for faults in by_solver {
                let worse = faults.iter().find(|fault| fault.is_worse_than(&of_stock));
                reports.push(worse.unwrap_or(&faults[0]).report(&build, worse.is_some()));
                tally.wrong += 1;
                tally.worse += usize::from(worse.is_some());
            }
            tally.kept = tally.kept.max(kept);
            cases.retain(|case| faults.iter().all(|fault| fault.run.seed != case.text.seed));
        }
        if tally.kept == 0 && tally.solvers as u64 == SOLVERS_PER_PROGRAM {
            reports.push("no solver has kept data on the device, so these have tested nothing".into());
        }
        (tally, reports)
    }

    fn builds(&self, compiler: &Path) -> Vec<Build> {
        let level = Level::OPTIMISING[self.number % Level::OPTIMISING.len()];
        let mut splits = vec![Split::Seeded];
        if self.number % SAMPLE == 1 {
            splits.push([Split::Layered, Split::OneFile][self.number / SAMPLE % 2]);
        }
        splits.into_iter().map(|split| Build::new(compiler, level, split).on(self.device)).collect()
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
    fn new(seed: u64, device: Device) -> Self {
        let solver = generate::solver_for(seed, device);
        Self { text: fortran::text(&solver, None), prediction: model::predict(&solver) }
    }

    fn runs(&self) -> Vec<Run> {
        let seed = self.text.seed;
        let second = [Some(LITTLE_ROOM), Some(Run::ON_HOST), None, None][seed as usize % 4];
        [Run::ON_DEVICE].into_iter().chain(second).map(|setting| Run { seed, setting }).collect()
    }
}

impl Fault<'_> {
    fn is_worse_than(&self, of_stock: &[Fault]) -> bool {
        self.difference
            .is_worse_than(of_stock.iter().find(|other| other.run == self.run).map(|other| &other.difference))
    }

    fn report(&self, build: &Build, is_worse: bool) -> String {
        let Self { case, run: run @ Run { seed, setting }, difference: Difference { description, .. } } = self;
        let units = fortran::program(std::slice::from_ref(&case.text));
        let script = keep_failure(build, &units, *run, &case.prediction.lines);
        let (name, verdict) = (build.name(), verdict(is_worse));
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
