//! The `offload-flang` command: flang's own jobs, with our passes in place of LLVM's.

mod handover;
mod jobs;
mod locate;
mod options;
mod runner;

use crate::diagnostic::{Diagnostic, Printer, Severity};
use clap::CommandFactory;
use jobs::{Job, contains};
use options::Options;
use runner::{Finished, Runner};
use std::{
    env,
    ffi::OsString,
    fs,
    io::{self, IsTerminal, Write},
    os::unix::{
        ffi::OsStrExt,
        process::{CommandExt, ExitStatusExt},
    },
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

const NAME: &str = "offload-flang";
const DELAYED_PRIVATIZATION: &str = "--enable-delayed-privatization-staging";
const DEVICE_RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/device_runtime.o"));

pub fn command() -> clap::Command {
    Options::command()
}

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    if env::var_os(locate::PROBING).is_some() {
        let _ = writeln!(io::stdout(), "{NAME} itself");
        return ExitCode::FAILURE;
    }
    let (options, arguments) = Options::extract(arguments);
    if arguments.iter().any(|argument| argument == "--help" || argument == "-help") {
        let _ = writeln!(io::stdout(), "{}", command().render_help());
    }
    let outcome = locate::flang(options.offload_flang.as_deref()).and_then(|flang| {
        let code = compile(&flang, &arguments, &options).map_err(|error| Diagnostic::general(error.to_string()))?;
        code.ok_or_else(|| {
            let error = Command::new(&flang).args(&arguments).exec();
            Diagnostic::general(format!("cannot run '{}': {error}", flang.display())).into()
        })
    });
    ExitCode::from(outcome.inspect_err(|error| Printer::new(NAME, None).print(error)).unwrap_or(1))
}

/// The exit code, or None if there is nothing for us to do and flang should take over.
fn compile(flang: &Path, arguments: &[OsString], options: &Options) -> io::Result<Option<u8>> {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let may_enable_openmp =
        |word: &[u8]| contains(word, b"openmp") || word.starts_with(b"@") || word.starts_with(b"--config");
    if has("-###") || !arguments.iter().any(|argument| may_enable_openmp(argument.as_bytes())) {
        return Ok(None);
    }
    let mut runner = Runner::new()?;
    let jobs = if arguments.first().is_some_and(|first| first == "-fc1") {
        vec![Job([flang.into()].into_iter().chain(arguments.iter().cloned()).collect())]
    } else {
        // The driver cannot see our terminal. An option of the user's comes later, and wins.
        let colour =
            (io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none()).then(|| "-fcolor-diagnostics".into());
        let arguments: Vec<_> = colour.into_iter().chain(arguments.iter().cloned()).collect();
        let listing = jobs::list(flang, &arguments, runner.scratch())?;
        let Some(listing) =
            listing.filter(|listing| listing.jobs.iter().any(|job| job.lowers_openmp() || job.links_devices()))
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
    let code = run_all(&mut runner, jobs, options, has("-v"));
    runner.finish();
    code.map(Some)
}

/// As flang does, a failure skips only the jobs that need its output.
fn run_all(runner: &mut Runner, jobs: Vec<Job>, options: &Options, is_verbose: bool) -> io::Result<u8> {
    let (mut code, mut missing) = (0, Vec::<PathBuf>::new());
    for mut job in jobs {
        let is_skipped = missing.iter().any(|file| job.mentions(file));
        if !is_skipped && runner.interruption().is_some() {
            break;
        }
        if !is_skipped {
            adapt(&mut job, runner, options)?;
            if is_verbose {
                let _ = io::stderr().write_all(&job.line());
            }
            let finished = if job.translates_host_module() {
                handover::run(runner, &job, options)?
            } else {
                runner.run_job(&job)?
            };
            runner.show(&finished.messages);
            if finished.status.success() {
                continue;
            }
            if runner.interruption().is_none() {
                explain(&job, &finished).iter().for_each(|diagnostic| Printer::new(NAME, None).print(diagnostic));
            }
            let own_code = finished.status.code().filter(|_| job.is_front_end());
            code = if code == 0 { own_code.map_or(1, |code| code as u8) } else { code };
        }
        if let Some(output) = job.output() {
            // An object from an earlier compile must not pass for this one's.
            if (!is_skipped || job.is_front_end())
                && output != Path::new("-")
                && output.symlink_metadata().is_ok_and(|file| file.is_file())
            {
                let _ = fs::remove_file(output);
            }
            missing.push(output.into());
        }
    }
    Ok(code)
}

fn adapt(job: &mut Job, runner: &Runner, options: &Options) -> io::Result<()> {
    if job.lowers_openmp() && !options.offload_no_delayed_privatization {
        job.add_mlir_options([DELAYED_PRIVATIZATION.into()]);
    }
    // With -save-temps, flang 22 asks itself to assemble, which only clang can.
    if job.has("-cc1as") {
        job.0[0] = Path::new(&job.0[0]).with_file_name("clang").into();
    }
    if job.links_devices() {
        let object = runner.scratch().join("device_runtime.o");
        fs::write(&object, DEVICE_RUNTIME)?;
        let triples =
            ["pc", "unknown"].map(|vendor| format!("--device-linker={}-{vendor}-linux-gnu=", env::consts::ARCH));
        job.insert(triples.map(|option| OsString::from_iter([option.as_ref(), object.as_os_str()])));
    }
    Ok(())
}

/// What a failed job's own messages leave unsaid.
fn explain(job: &Job, finished: &Finished) -> Option<Diagnostic> {
    let signs = ["ompdevice", "libomptarget-nvptx", "libomptarget-amdgpu", "__kmpc_target_init"];
    if job.links_devices() && signs.iter().any(|sign| contains(&finished.messages, sign.as_bytes())) {
        let text = "the link failed because this toolchain has no OpenMP device runtime for the GPU";
        let help = "Debian's LLVM 22 has none: name a flang built with the offload runtimes for your GPU with --offload-flang, \
            or test on the CPU device with -fopenmp-targets=x86_64-pc-linux-gnu";
        return Some(Diagnostic::new(Severity::Error, None, text).help(help));
    }
    if job.is_front_end() && contains(&finished.messages, b"Minimum required PTX version") {
        let help = "install one and put its ptxas on PATH, or choose the PTX version with -Xflang -target-feature -Xflang +ptx80";
        return Some(Diagnostic::general("flang has found no CUDA toolkit that knows this GPU").help(help));
    }
    let program = Path::new(&job.0[0]).file_name()?.display();
    match finished.status.signal() {
        Some(signal) => Some(Diagnostic::general(format!("{program} was killed by signal {signal}"))),
        None => {
            (!job.is_front_end()).then(|| Diagnostic::general(format!("{program} failed with {}", finished.status)))
        }
    }
}
