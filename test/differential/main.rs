//! Generates Fortran routines from seeds, and checks that `offload-flang` makes them print what a
//! model of host and device memory predicts. `docs/developers/differential.md` describes it.

mod builds;
mod case;
mod compare;
mod flang_faults;
mod fortran;
mod generate;
#[allow(dead_code, unused_imports, reason = "each test target uses its own part")]
#[path = "../generators/mod.rs"]
mod generators;
mod model;
mod prune;
mod reduce;
mod shapes;
#[allow(dead_code, reason = "each test target uses its own part")]
#[path = "../support.rs"]
mod support;
mod syntax;

use builds::{Builds, ROUTINES_PER_PROGRAM};
use case::Case;
use clap::Parser;
use compare::{Batch, Setting, Tally};
use generators::{SeedOptions, Stock};
use libtest_mimic::{Arguments, Failed, Trial};
use std::{
    ops::Range,
    path::{self, PathBuf},
    process::ExitCode,
    sync::{Arc, Mutex},
};

/// The seeds of the share that runs by default.
const QUICK_SHARE: Range<u64> = 0..80;
/// Those of them that run on the simulator too.
const SIMULATED_SHARE: Range<u64> = 0..20;

#[derive(Parser)]
#[command(name = "differential", about = "Checks generated Fortran routines against a model and stock flang")]
struct Options {
    #[command(flatten)]
    seeds: SeedOptions,
    /// The offload-flang to test
    #[arg(long, value_name = "PATH", default_value = env!("CARGO_BIN_EXE_offload-flang"))]
    compiler: PathBuf,
    /// Shrink each failing routine before keeping it, which takes up to a minute
    #[arg(long)]
    reduce: bool,
    /// Print the routines as one program, and run nothing
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    harness: Arguments,
}

fn main() -> ExitCode {
    let options = Options::parse();
    if options.print {
        let cases: Vec<_> = options.seeds.seeds(QUICK_SHARE).map(Case::new).collect();
        let routines: Vec<_> = cases.iter().map(|case| &case.routine).collect();
        fortran::program(&routines).iter().for_each(|unit| print!("{}", unit.text));
        return ExitCode::SUCCESS;
    }

    let builds = Builds::new(path::absolute(&options.compiler).unwrap());
    let setting = Arc::new(Setting { builds, stock: Stock::prepare(), reduces: options.reduce });
    let total = Arc::new(Mutex::new(Tally::default()));
    let mut trials = vec![Trial::test("the quick share has every shape", || shapes::check(QUICK_SHARE))];
    let shared = setting.clone();
    trials.push(Trial::test("the quick share leaves out every pass", move || shared.builds.check(QUICK_SHARE)));
    for share in options.seeds.shares(QUICK_SHARE, SIMULATED_SHARE, ROUTINES_PER_PROGRAM) {
        let (setting, total) = (setting.clone(), total.clone());
        trials.push(Trial::test(share.name("routines"), move || {
            let (tally, reports) = Batch::new(share).judge(&setting);
            total.lock().unwrap().add(&tally);
            if reports.is_empty() { Ok(()) } else { Err(Failed::from(reports.join("\n\n"))) }
        }));
    }
    let conclusion = libtest_mimic::run(&options.harness, trials);
    summarize(&total.lock().unwrap());
    conclusion.exit_code()
}

fn summarize(tally: &Tally) {
    let Tally { routines, wrong, worse, sampled, stock_compiles, stock_right } = *tally;
    if routines > 0 {
        eprintln!("{routines} routines, {wrong} with a difference, {worse} worse than stock.");
    }
    if sampled > 0 {
        eprintln!("Of a sample of {sampled}, stock flang compiles {stock_compiles} and gets {stock_right} right.");
    }
}
