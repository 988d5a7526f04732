//! Generates solvers from seeds, and checks that they print what a model predicts when their data is kept
//! on the device. `docs/developers/differential.md` describes it.

mod compare;
mod flang_faults;
mod fortran;
mod generate;
#[path = "../generators/mod.rs"]
mod generators;
mod jobs;
mod mistakes;
mod model;
mod shapes;
#[allow(dead_code, reason = "each test target uses its own part")]
#[path = "../support.rs"]
mod support;
mod syntax;

use clap::Parser;
use compare::{Batch, Depth, Tally};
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
const SIMULATED_SHARE: Range<u64> = 0..10;

#[derive(Parser)]
#[command(name = "solvers", about = "Checks generated time loops against a model")]
struct Options {
    #[command(flatten)]
    seeds: SeedOptions,
    /// Spoil a map or an update in solvers until this many compute wrong values, and count those that are pointed out
    #[arg(long, value_name = "N", default_value_t = 0)]
    mistakes: usize,
    /// Build only at -O2, with more solvers in each program, and do not ask stock flang about a failure
    #[arg(long)]
    model_only: bool,
    /// The offload-flang to test
    #[arg(long, value_name = "PATH", default_value = env!("CARGO_BIN_EXE_offload-flang"))]
    compiler: PathBuf,
    /// Print the solvers as one program, and run nothing
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    harness: Arguments,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let seeds = options.seeds.seeds(QUICK_SHARE);
    if options.print {
        let texts: Vec<_> = match options.mistakes {
            0 => seeds.map(|seed| fortran::text(&generate::solver(seed), None)).collect(),
            _ => seeds.filter_map(mistakes::spoilt).collect(),
        };
        fortran::program(&texts).iter().for_each(|unit| print!("{}", unit.text));
        return ExitCode::SUCCESS;
    }

    let compiler = path::absolute(&options.compiler).unwrap();
    let (stock, total) = (Arc::new(Stock::prepare()), Arc::new(Mutex::new(Tally::default())));
    let mut trials = vec![Trial::test("the quick share has every shape", || shapes::check(QUICK_SHARE))];
    let depth = if options.model_only { Depth::ModelOnly } else { Depth::Full };
    for share in options.seeds.shares(QUICK_SHARE, SIMULATED_SHARE, depth.solvers_per_program()) {
        let (compiler, stock, total) = (compiler.clone(), stock.clone(), total.clone());
        trials.push(Trial::test(share.name("solvers"), move || {
            let (tally, reports) = Batch::new(share, depth).judge(&compiler, &stock);
            total.lock().unwrap().add(&tally);
            if reports.is_empty() { Ok(()) } else { Err(Failed::from(reports.join("\n\n"))) }
        }));
    }
    if options.mistakes > 0 {
        let (seed, count) = (seeds.start, options.mistakes);
        trials.push(Trial::test("mistakes are pointed out", move || mistakes::check(&compiler, seed, count)));
    }
    let conclusion = libtest_mimic::run(&options.harness, trials);
    let Tally { solvers, wrong, worse, kept } = *total.lock().unwrap();
    if solvers > 0 {
        eprintln!("{solvers} solvers, {wrong} with a difference, {worse} worse than stock. {kept} have kept data.");
    }
    conclusion.exit_code()
}
