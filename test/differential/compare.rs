//! Judges one batch of routines under its builds, and keeps the programs that fail.

use crate::{
    builds::{Builds, Check},
    case::{Case, Peer},
    fortran,
    generators::{self, Build, Device, Difference, Kind, Program, Share, Stock, Unit, keep_failure, verdict},
    model::Mode,
    reduce::reduce,
};

/// Without this pass, a deferred target reads its launcher's data late, as under stock flang.
const KEEPS_DATA_ALIVE: &str = "omp-offload-privatization-prepare";

/// What all batches share.
pub struct Setting {
    pub builds: Builds,
    pub stock: Stock,
    pub reduces: bool,
}

/// The routines of one program.
pub struct Batch {
    cases: Vec<Case>,
    device: Device,
}

#[derive(Default)]
pub struct Tally {
    pub routines: usize,
    pub wrong: usize,
    /// Those of the wrong ones that stock flang gets right.
    pub worse: usize,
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
    difference: Difference,
    /// Stock flang has been given this run too, and gets it right.
    is_worse: bool,
}

impl Batch {
    pub fn new(Share { seeds, device }: Share) -> Self {
        Self { cases: seeds.map(Case::new).collect(), device }
    }

    /// Returns a report for each routine that we get wrong.
    pub fn judge(&self, setting: &Setting) -> (Tally, Vec<String>) {
        let mut runs: Vec<_> =
            self.cases.iter().flat_map(|case| [Mode::Device, Mode::Host].map(|mode| Run { case, mode })).collect();
        let mut tally = Tally { routines: self.cases.len(), ..Tally::default() };
        let mut faults: Vec<Fault> = Vec::new();
        for check in setting.builds.of_program(self.cases[0].seed(), self.device) {
            match check {
                Check::AllPasses(build) => faults.extend(setting.beside_stock(&build, &runs)),
                Check::Without(passes, build) => faults.extend(setting.faults_without(&passes, &build, &runs)),
                Check::Stock(build) => tally.score_stock(&setting.stock.like(&build), &runs),
            }
            runs.retain(|run| !faults.iter().any(|fault| fault.is_worse && fault.run.seed() == run.seed()));
        }
        // One report is enough for a routine: the one that is worse than stock, or else that of the plainest build.
        faults.sort_by_key(|fault| (fault.run.seed(), !fault.is_worse));
        faults.dedup_by_key(|fault| fault.run.seed());
        (tally.wrong, tally.worse) = (faults.len(), faults.iter().filter(|fault| fault.is_worse).count());
        let reports: Vec<_> = faults.iter().map(|fault| fault.report(setting.reduces)).collect();
        (tally, reports)
    }
}

impl Setting {
    /// The faults of a build, once stock flang has been given their runs.
    fn beside_stock<'a>(&self, build: &Build, runs: &[Run<'a>]) -> Vec<Fault<'a>> {
        let (mut faults, stock) = (find_faults(build, runs), self.stock.like(build));
        let staged = stock.clone().with_flag("-mmlir").with_flag("--enable-delayed-privatization-staging");
        for (peer, build) in [(Peer::Stock, stock), (Peer::Staged, staged)] {
            let doubted: Vec<_> = faults.iter_mut().filter(|fault| fault.run.case.peer() == Some(peer)).collect();
            let shared = find_faults(&build, &doubted.iter().map(|fault| fault.run).collect::<Vec<_>>());
            for fault in doubted {
                let of_stock = shared.iter().find(|other| other.run.is(&fault.run));
                fault.is_worse = fault.difference.is_worse_than(of_stock.map(|other| &other.difference));
            }
        }
        faults
    }

    /// Leaving out a pass may bring back a fault of flang's, so a fault is ours only where flang is right.
    fn faults_without<'a>(&self, passes: &[String], build: &Build, runs: &[Run<'a>]) -> Vec<Fault<'a>> {
        let keeps_data_alive = !passes.iter().any(|pass| pass == KEEPS_DATA_ALIVE);
        let mut runs = runs.to_vec();
        runs.retain(|run| run.case.peer().is_some() && (keeps_data_alive || !run.case.needs_data_kept_alive()));
        let mut faults = self.beside_stock(build, &runs);
        faults.retain(|fault| fault.is_worse);
        faults
    }
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.routines += other.routines;
        self.wrong += other.wrong;
        self.worse += other.worse;
        self.sampled += other.sampled;
        self.stock_compiles += other.stock_compiles;
        self.stock_right += other.stock_right;
    }

    fn score_stock(&mut self, stock: &Build, runs: &[Run]) {
        self.sampled += cases_of(runs).len();
        let mut runs = runs.to_vec();
        runs.retain(|run| run.case.peer() == Some(Peer::Stock));
        let mut faults = find_faults(stock, &runs);
        faults.retain(|fault| fault.difference.kind != Kind::LeftMapped);
        for case in cases_of(&runs) {
            let fault = faults.iter().find(|fault| fault.run.seed() == case.seed());
            self.stock_compiles +=
                usize::from(!fault.is_some_and(|fault| fault.difference.kind == Kind::DoesNotCompile));
            self.stock_right += usize::from(fault.is_none());
        }
    }
}

impl Run<'_> {
    fn seed(&self) -> u64 {
        self.case.seed()
    }

    fn process(&self) -> generators::Run {
        let setting = match self.mode {
            Mode::Device => generators::Run::ON_DEVICE,
            Mode::Host => generators::Run::ON_HOST,
        };
        generators::Run { seed: self.seed(), setting }
    }

    fn check(&self, program: &Program) -> Result<(), Difference> {
        program.run(self.process()).check(self.case.expected(self.mode))
    }

    fn is(&self, other: &Run) -> bool {
        self.seed() == other.seed() && self.mode == other.mode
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
    runs.retain(|run| build.device.is_some() || run.mode == Mode::Host);
    let cases = cases_of(&runs);
    if cases.is_empty() {
        return Vec::new();
    }
    let program = match Program::compile(build, &units(&cases)) {
        Ok(program) => program,
        Err(difference) => return find_what_does_not_compile(build, &runs, &difference),
    };
    let mut faults = Vec::new();
    for run in runs {
        if let Err(difference) = run.check(&program) {
            faults.push(Fault { run, build: build.clone(), difference, is_worse: false });
        }
    }
    faults
}

/// Halves the program. If both halves compile, all of its routines share the blame.
fn find_what_does_not_compile<'a>(build: &Build, runs: &[Run<'a>], difference: &Difference) -> Vec<Fault<'a>> {
    let cases = cases_of(runs);
    if cases.len() > 1 {
        let middle = runs.iter().position(|run| run.seed() == cases[cases.len() / 2].seed()).unwrap();
        let mut faults = find_faults(build, &runs[..middle]);
        faults.extend(find_faults(build, &runs[middle..]));
        if faults.iter().any(|fault| fault.difference.kind == Kind::DoesNotCompile) {
            return faults;
        }
    }
    let fault = |&run| Fault { run, build: build.clone(), difference: difference.clone(), is_worse: false };
    runs.iter().map(fault).collect()
}

fn units(cases: &[&Case]) -> Vec<Unit> {
    fortran::program(&cases.iter().map(|case| &case.routine).collect::<Vec<_>>())
}

impl Fault<'_> {
    /// Writes the routine as a program of its own, with a script that repeats the failure.
    fn report(&self, reduces: bool) -> String {
        let Self { run: Run { case, mode }, build, difference: Difference { kind, description }, .. } = self;
        let still_fails = |case: &Case| {
            let faults = find_faults(build, &[Run { case, mode: *mode }]);
            faults.iter().any(|new| new.difference.kind == *kind)
        };
        // A smaller routine is not compared with stock flang again, so it could drift to one of its faults.
        let has_all_passes = build.flags.is_empty();
        let reduced = (reduces && has_all_passes && still_fails(case)).then(|| reduce(case, still_fails));
        let case = reduced.as_ref().unwrap_or(case);
        let script = keep_failure(build, &units(&[case]), self.run.process(), case.expected(*mode));
        let side = if *mode == Mode::Device { "device" } else { "host" };
        let (seed, name, verdict) = (case.seed(), build.name(), verdict(self.is_worse));
        format!("routine {seed}, {name}, on the {side}; {verdict}\nsh {}\n{description}", script.display())
    }
}
