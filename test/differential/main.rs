//! Generates Fortran routines from seeds, and checks that `offload-flang` makes them print what a
//! model of host and device memory predicts. `docs/differential.md` describes it.

mod builds;
mod case;
mod compare;
mod flang_faults;
mod fortran;
mod generate;
#[allow(dead_code, reason = "each test target uses its own part")]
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
use generators::{Stock, batches};
use libtest_mimic::{Arguments, Failed, Trial};
use std::{
    ops::Range,
    path::{self, PathBuf},
    process::ExitCode,
    sync::{Arc, Mutex},
};

/// The seeds of the share that runs by default.
const QUICK_SHARE: Range<u64> = 0..80;

#[derive(Parser)]
#[command(name = "differential", about = "Checks generated Fortran routines against a model and stock flang")]
struct Options {
    /// How many routines to run
    #[arg(long, value_name = "N", default_value_t = QUICK_SHARE.end - QUICK_SHARE.start)]
    routines: u64,
    /// The seed of the first routine; the others count up from it
    #[arg(long, default_value_t = QUICK_SHARE.start)]
    seed: u64,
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
    let seeds = options.seed..options.seed.checked_add(options.routines).expect("the seeds should fit in 64 bits");
    if options.print {
        let cases: Vec<_> = seeds.map(Case::new).collect();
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
    for batch_seeds in batches(seeds, ROUTINES_PER_PROGRAM) {
        let name = format!("routines {} to {}", batch_seeds.start, batch_seeds.end - 1);
        let (setting, total) = (setting.clone(), total.clone());
        trials.push(Trial::test(name, move || {
            let (tally, reports) = Batch::new(batch_seeds).judge(&setting);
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
