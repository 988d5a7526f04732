//! Generates Fortran routines from seeds, and checks that `offload-flang` makes them print what a
//! model of host and device memory predicts. `docs/differential.md` describes it.

mod case;
mod compare;
mod execute;
mod flang_faults;
mod fortran;
mod generate;
mod model;
mod prune;
mod reduce;
mod shapes;
#[allow(dead_code, reason = "each test target uses its own part")]
#[path = "../support.rs"]
mod support;
mod syntax;

use case::Case;
use clap::Parser;
use compare::{Batch, ROUTINES_PER_PROGRAM, Setting, Tally};
use libtest_mimic::{Arguments, Failed, Trial};
use std::{
    ops::Range,
    path::{self, Path, PathBuf},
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
        print!("{}", execute::source(&cases.iter().collect::<Vec<_>>()));
        return ExitCode::SUCCESS;
    }

    let folder = tempfile::tempdir().unwrap();
    let compiler = path::absolute(&options.compiler).unwrap();
    let setting = Arc::new(Setting {
        passes: default_passes(&compiler),
        compiler,
        device_runtime: compile_device_runtime(folder.path()),
        failures: Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential"),
        reduces: options.reduce,
    });
    let total = Arc::new(Mutex::new(Tally::default()));
    let mut trials = vec![Trial::test("the quick share has every shape", || shapes::check(QUICK_SHARE))];
    for batch_seeds in programs(seeds) {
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

/// Splits the seeds at the multiples of a program's size.
fn programs(mut seeds: Range<u64>) -> Vec<Range<u64>> {
    let mut programs = Vec::new();
    while !seeds.is_empty() {
        let room = ROUTINES_PER_PROGRAM - seeds.start % ROUTINES_PER_PROGRAM;
        let end = seeds.start.saturating_add(room).min(seeds.end);
        programs.push(seeds.start..end);
        seeds.start = end;
    }
    programs
}

fn compile_device_runtime(folder: &Path) -> PathBuf {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/runtime/cpu_device.c");
    let output = execute::execute(&["cc", "-fPIC", "-O2", "-c", source, "-o", "runtime.o"].map(String::from), folder);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder.join("runtime.o")
}

/// The values that the compiler's help lists for `--offload-passes`.
fn default_passes(compiler: &Path) -> Vec<String> {
    let output = execute::execute(&[compiler.display().to_string(), "--help".into()], Path::new("."));
    let help = String::from_utf8_lossy(&output.stdout);
    let (_, option) = help.split_once("--offload-passes").expect("the help should have --offload-passes");
    let (_, values) = option.split_once("values:").expect("the help should list the passes");
    let values = values.split(']').next().unwrap().split(',').map(str::trim);
    values.filter(|&name| name != "none").map(String::from).collect()
}

fn summarize(tally: &Tally) {
    let Tally { routines, wrong, sampled, stock_compiles, stock_right } = *tally;
    if routines > 0 {
        eprintln!("{routines} routines, {wrong} with a difference.");
    }
    if sampled > 0 {
        eprintln!("Of a sample of {sampled}, stock flang compiles {stock_compiles} and gets {stock_right} right.");
    }
}
