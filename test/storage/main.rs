//! Generates routines that test which storage a construct uses: sections at every rank, and `declare target` data
//! across files. `docs/developers/differential.md` describes it.

#[allow(dead_code, unused_imports, reason = "each test target uses its own part")]
#[path = "../generators/mod.rs"]
mod generators;
mod routine;
mod scalars;
mod sections;
#[allow(dead_code, reason = "each test target uses its own part")]
#[path = "../support.rs"]
mod support;

use clap::Parser;
use generators::{Build, Level, Program, Run, SeedOptions, Share, Split, keep_failure};
use libtest_mimic::{Arguments, Failed, Trial};
use routine::Routine;
use std::{
    ops::Range,
    path::{self, Path, PathBuf},
    process::ExitCode,
};

/// The seeds of the share that runs by default.
const QUICK_SHARE: Range<u64> = 0..60;
/// Those of them that run on the simulator too.
const SIMULATED_SHARE: Range<u64> = 0..20;
const ROUTINES_PER_PROGRAM: u64 = 20;

#[derive(Parser)]
#[command(name = "storage", about = "Checks generated sections and declare target data against a model")]
struct Options {
    #[command(flatten)]
    seeds: SeedOptions,
    /// The offload-flang to test
    #[arg(long, value_name = "PATH", default_value = env!("CARGO_BIN_EXE_offload-flang"))]
    compiler: PathBuf,
    /// Print the routines as one program, and run nothing
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    harness: Arguments,
}

fn main() -> ExitCode {
    let options = Options::parse();
    if options.print {
        let routines: Vec<_> = options.seeds.seeds(QUICK_SHARE).map(Routine::new).collect();
        routine::program(&routines).iter().for_each(|unit| print!("{}", unit.text));
        return ExitCode::SUCCESS;
    }
    let mut trials = vec![Trial::test("the quick share has every shape", check_shapes)];
    for share in options.seeds.shares(QUICK_SHARE, SIMULATED_SHARE, ROUTINES_PER_PROGRAM) {
        let compiler = path::absolute(&options.compiler).unwrap();
        trials.push(Trial::test(share.name("routines"), move || judge(&compiler, share)));
    }
    libtest_mimic::run(&options.harness, trials).exit_code()
}

fn check_shapes() -> Result<(), Failed> {
    let made: Vec<_> = QUICK_SHARE.flat_map(|seed| Routine::new(seed).shapes).collect();
    let missing: Vec<_> = sections::shapes().chain(scalars::shapes()).filter(|shape| !made.contains(shape)).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("no routine has: {}", missing.join("; ")).into()) }
}

fn judge(compiler: &Path, Share { seeds, device }: Share) -> Result<(), Failed> {
    let number = (seeds.start / ROUTINES_PER_PROGRAM) as usize;
    let level = [Level::O2, Level::O0, Level::O3, Level::Lto][number % 4];
    let split = [Split::Layered, Split::Seeded, Split::OneFile, Split::Layered, Split::Seeded][number % 5];
    let build = Build::new(compiler, level, split).on(device);
    let routines: Vec<_> = seeds.map(Routine::new).collect();
    let program =
        Program::compile(&build, &routine::program(&routines)).map_err(|difference| difference.description)?;
    let mut reports = Vec::new();
    for routine in routines.chunks(1) {
        let (run, expected) = (Run { seed: routine[0].seed, setting: Run::ON_DEVICE }, &routine[0].expected);
        if let Err(difference) = program.run(run).check(expected) {
            let script = keep_failure(&build, &routine::program(routine), run, expected);
            reports.push(format!("routine {}\nsh {}\n{}", run.seed, script.display(), difference.description));
        }
    }
    if reports.is_empty() { Ok(()) } else { Err(reports.join("\n\n").into()) }
}
