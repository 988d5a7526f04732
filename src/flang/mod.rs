//! The `offload-flang` command: flang's own jobs, with our passes in place of LLVM's.

mod attempt;
mod cache;
mod compilation;
mod cpu_device;
mod dynamic_types;
mod gpu;
mod handover;
mod host_runtime;
mod inputs;
mod intrinsic_headers;
mod jobs;
mod locate;
mod messages;
mod mpi;
mod old_objects;
mod options;
mod other_compilers;
mod plugins;
mod repeated_archives;
mod residency;
mod respell;
mod response;
mod runner;
mod scratch;
mod unified_memory;

use crate::diagnostic::{Diagnostic, Printer};
use clap::CommandFactory;
use compilation::Compilation;
use jobs::Job;
use locate::Flang;
use messages::{NAME, contains};
use options::Options;
use response::Word;
use runner::Runner;
use std::{
    env,
    ffi::OsString,
    io::{self, IsTerminal, Write},
    os::unix::{ffi::OsStrExt, process::CommandExt},
    path::Path,
    process::{Command, ExitCode},
};

pub fn command() -> clap::Command {
    Options::command()
}

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    if let Some(code) = gpu::assemble::stand_in(env::args_os().next().unwrap_or_default().as_ref(), &arguments) {
        return code;
    }
    if env::var_os(locate::PROBING).is_some() {
        let _ = writeln!(io::stdout(), "{NAME} itself");
        return ExitCode::FAILURE;
    }
    let (options, words) = Options::extract(response::expand(arguments));
    if words.iter().any(|word| word.text == "--help" || word.text == "-help") {
        let _ = writeln!(io::stdout(), "{}", command().render_help());
    }
    let outcome = locate::flang(options.offload_flang.as_deref())
        .and_then(|flang| run(&flang, words, &options).map_err(|error| Diagnostic::general(error.to_string()).into()));
    ExitCode::from(outcome.inspect_err(|error| Printer::new(NAME, None).print(error)).unwrap_or(1))
}

fn run(flang: &Flang, words: Vec<Word>, options: &Options) -> io::Result<u8> {
    if !options.offload_fetch.is_empty() {
        return gpu::fetch::run(&flang.path, &options.offload_fetch).map(|()| 0);
    }
    let mut words = other_compilers::translate(words);
    mpi::supply(&flang.path, &mut words);
    let arguments = response::collapse(&words)?;
    if may_use_openmp(flang, &words)
        && let Some(code) = compile(&flang.path, &words, &arguments, options)?
    {
        return Ok(code);
    }
    let error = Command::new(&flang.path).args(&arguments).exec();
    Err(io::Error::new(error.kind(), format!("cannot run '{}': {error}", flang.path.display())))
}

/// To ask the driver for its jobs costs a tenth of a small compile, so we do only if this holds.
fn may_use_openmp(flang: &Flang, words: &[Word]) -> bool {
    let may_enable =
        |word: &[u8]| contains(word, b"openmp") || word.starts_with(b"--config") || word == b"--offload-link";
    !flang.is_plain
        || env::var_os("FCC_OVERRIDE_OPTIONS").is_some()
        || words.iter().any(|word| may_enable(word.text.as_bytes()))
}

/// The exit code, or None if there is nothing for us to do and flang should take over.
fn compile(flang: &Path, words: &[Word], arguments: &[OsString], options: &Options) -> io::Result<Option<u8>> {
    let has = |flag: &str| words.iter().any(|word| word.text == flag);
    if has("-###") {
        return Ok(None);
    }
    let mut runner = Runner::new()?;
    let is_one_job = words.first().is_some_and(|first| first.text == "-fc1");
    let jobs = if is_one_job {
        vec![Job::by_hand(flang, words.iter().map(|word| word.text.clone()))]
    } else {
        // The driver cannot see our terminal. An option of the user's comes later, and wins.
        let colour =
            (io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none()).then(|| "-fcolor-diagnostics".into());
        let arguments: Vec<_> = colour.into_iter().chain(arguments.iter().cloned()).collect();
        let listing = jobs::list(flang, &arguments, has("-v"), runner.scratch())?;
        let Some(listing) =
            listing.filter(|listing| listing.jobs.iter().any(|job| job.reads_openmp() || job.links_devices()))
        else {
            runner.finish();
            return Ok(None);
        };
        runner.show(&listing.messages);
        listing.jobs
    };
    if jobs.iter().any(|job| job.is_front_end() && job.input() == Path::new("-")) {
        runner.keep_input()?;
    }
    // Whoever runs the host's job by hand runs the device's too, and gives it no plan.
    let plans = (!is_one_job).then(Vec::new);
    let code =
        Compilation { runner: &mut runner, options, is_verbose: has("-v"), plans, respelt: Vec::new() }.run(jobs);
    runner.finish();
    code.map(Some)
}
