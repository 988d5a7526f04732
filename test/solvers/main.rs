//! Generates solvers from seeds, and checks that they print what a model predicts when their data is kept
//! on the device. `docs/differential.md` describes it.

mod fortran;
mod generate;
mod mistakes;
mod model;
mod program;
mod syntax;

use clap::Parser;
use libtest_mimic::{Arguments, Failed, Trial};
use program::Program;
use std::{
    path::{self, Path, PathBuf},
    process::ExitCode,
};

const SOLVERS_PER_PROGRAM: usize = 25;

#[derive(Parser)]
#[command(name = "solvers", about = "Checks generated time loops against a model")]
struct Options {
    /// How many solvers to run
    #[arg(long, value_name = "N", default_value_t = 100)]
    routines: u64,
    /// The seed of the first; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Spoil a map or an update in solvers until this many compute wrong values, and count those that are pointed out
    #[arg(long, value_name = "N", default_value_t = 0)]
    mistakes: usize,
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
    let seeds: Vec<_> = (options.seed..).take(options.routines as usize).collect();
    if options.print {
        let spoilt = || seeds.iter().copied().filter_map(mistakes::spoilt).collect();
        print!("{}", fortran::program(&if options.mistakes > 0 { spoilt() } else { right_texts(&seeds) }));
        return ExitCode::SUCCESS;
    }
    let mut trials = Vec::new();
    for (number, seeds) in seeds.chunks(SOLVERS_PER_PROGRAM).enumerate() {
        let (compiler, seeds) = (path::absolute(&options.compiler).unwrap(), seeds.to_vec());
        let level = ["-O1", "-O2"][number % 2];
        let name = format!("solvers {} to {} at {level}", seeds[0], seeds[seeds.len() - 1]);
        trials.push(Trial::test(name, move || agree_with_model(&compiler, &seeds, level)));
    }
    if options.mistakes > 0 {
        let (compiler, seed, count) = (path::absolute(&options.compiler).unwrap(), options.seed, options.mistakes);
        trials.push(Trial::test("mistakes are pointed out", move || mistakes::check(&compiler, seed, count)));
    }
    libtest_mimic::run(&options.harness, trials).exit_code()
}

fn right_texts(seeds: &[u64]) -> Vec<fortran::Text> {
    seeds.iter().map(|&seed| fortran::text(&generate::solver(seed), None)).collect()
}

fn agree_with_model(compiler: &Path, seeds: &[u64], level: &str) -> Result<(), Failed> {
    let (program, mut faults) = (Program::compile(compiler, &right_texts(seeds), &[level])?, Vec::new());
    for &seed in seeds {
        // There is then room to spare for one array.
        let second =
            [Some("OFFLOAD_KEEP_BYTES=48"), Some("OMP_TARGET_OFFLOAD=DISABLED"), None, None][seed as usize % 4];
        for setting in ["OMP_TARGET_OFFLOAD=MANDATORY"].into_iter().chain(second) {
            let (output, expected) = (program.run(seed, &[setting]), model::output(&generate::solver(seed)));
            let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            if printed != expected || !output.status.success() {
                faults.push(format!("solver {seed} with {setting} printed\n{printed}{errors}and not\n{expected}"));
            }
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}
