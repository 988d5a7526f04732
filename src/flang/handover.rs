//! Gets the host's module out of flang, runs our passes on it, and lets flang go on with the result.
//!
//! flang has no flag to stop before its own preparation pass. So a small library, preloaded into the
//! job, takes that pass's place and exchanges the module with us over a socket. It cannot load into
//! a flang that is linked statically. Then the job runs twice: once to dump the module, and once to
//! compile the LLVM IR that we make of it.

use super::{
    NAME,
    jobs::Job,
    options::Options,
    runner::{Finished, Runner, blocks, is_warning},
};
use crate::{
    Driver, Format, Pipeline,
    diagnostic::{Diagnostic, Printer},
    driver::{files, input},
    report::Report,
};
use dialects::Printing;
use rustix::{
    fs::{MemfdFlags, memfd_create},
    io::{FdFlags, fcntl_setfd},
};
use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Write},
    os::{
        fd::AsRawFd,
        unix::{net::UnixStream, process::ExitStatusExt},
    },
    path::{Path, PathBuf},
    process::ExitStatus,
};

pub fn run(runner: &Runner, job: &Job, options: &Options) -> io::Result<Finished> {
    let hooked = if options.offload_use_dump { None } else { through_hook(runner, job, options)? };
    hooked.map_or_else(|| through_dump(runner, job, options), Ok)
}

/// None if the library did not load.
fn through_hook(runner: &Runner, job: &Job, options: &Options) -> io::Result<Option<Finished>> {
    let mut library = File::from(memfd_create("offload-flang", MemfdFlags::empty())?);
    library.write_all(dialects::FLANG_HOOK)?;
    let (mut ours, theirs) = UnixStream::pair()?;
    fcntl_setfd(&theirs, FdFlags::empty())?;

    let mut preload = OsString::from(format!("/proc/self/fd/{} ", library.as_raw_fd()));
    preload.push(env::var_os("LD_PRELOAD").unwrap_or_default());
    let mut command = runner.command(job)?;
    command.env("LD_PRELOAD", preload).env("OFFLOAD_HOOK_SOCKET", theirs.as_raw_fd().to_string());
    let switches =
        [("OFFLOAD_HOOK_EVERY_MODULE", kept_stem(job).is_some()), ("OFFLOAD_HOOK_REPAIR", options.has_passes())];
    command.envs(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| (name, "1")));

    let (finished, loaded) = runner.run(command, move || {
        drop(theirs);
        // The library sends one byte when it loads, and then the module if it has one for us.
        let mut module = Vec::new();
        let loaded = ours.read_exact(&mut [0]).is_ok();
        if ours.read_to_end(&mut module).is_ok_and(|size| size > 0) {
            // A write fails only if flang has died, and then its status tells of that.
            transform(job, options, module, Format::Mlir, |result| drop(ours.write_all(result)));
        }
        loaded
    })?;
    Ok((loaded || runner.interruption().is_some()).then_some(finished))
}

fn through_dump(runner: &Runner, job: &Job, options: &Options) -> io::Result<Finished> {
    let folder = tempfile::tempdir_in(runner.scratch())?;
    let (mut dumping, bitcode) = (job.clone(), folder.path().join("module.bc"));
    let tree = OsString::from_iter(["--mlir-print-ir-tree-dir=".into(), folder.path().as_os_str().to_owned()]);
    let printing = ["--mlir-print-ir-before-all", "--mlir-print-debuginfo", "--mlir-print-local-scope"];
    dumping.add_mlir_options(printing.map(OsString::from).into_iter().chain([tree]));
    dumping.set("-o", &bitcode);
    let first = runner.run_job(&dumping)?;

    let dumps = fs::read_dir(folder.path())?
        .flatten()
        .filter_map(|module| fs::read_dir(module.path()).ok())
        .flatten()
        .flatten();
    let Some(dump) =
        dumps.map(|dump| dump.path()).find(|dump| dump.to_string_lossy().ends_with("privatization-prepare.mlir"))
    else {
        return if first.status.success() { Err(io::Error::other("flang did not dump its module")) } else { Ok(first) };
    };
    // Whatever else flang has said comes from LLVM's pass, or follows from it.
    let warnings = blocks(&first.messages).filter(|block| is_warning(block)).collect::<Vec<_>>().concat();
    let keep = |result: &[u8]| fs::write(&bitcode, result).expect("the temporary folder has just taken the dump");
    if runner.interruption().is_some() || !transform(job, options, fs::read(dump)?, Format::LlvmBitcode, keep) {
        return Ok(Finished { status: ExitStatus::from_raw(1 << 8), messages: warnings });
    }
    let mut compiling = job.clone();
    compiling.set("-x", "ir");
    compiling.0.pop();
    compiling.0.push(bitcode.into());
    let second = runner.run_job(&compiling)?;
    let fresh = blocks(&second.messages).filter(|block| !blocks(&warnings).any(|known| known == *block));
    Ok(Finished { messages: blocks(&warnings).chain(fresh).collect::<Vec<_>>().concat(), ..second })
}

/// Runs the passes in a child process, which prints what they have to say. Returns whether it has
/// called `deliver` with their result.
fn transform(job: &Job, options: &Options, module: Vec<u8>, format: Format, deliver: impl FnOnce(&[u8])) -> bool {
    let work = || {
        let source = input::accept(job.input(), module)?;
        let whole = || 0..source.bytes().len();
        let driver = |pipeline| Driver {
            threads: false,
            is_contained: true,
            ..Driver::new(pipeline).allow_unregistered_dialects(true)
        };
        if let Some(stem) = kept_stem(job) {
            for (pipeline, suffix) in
                [(Pipeline::default(), "-offload-before.mlir"), (options.pipeline(false), "-offload-after.mlir")]
            {
                let Ok(text) = driver(pipeline).print_locations(true).process(&source, whole(), None) else { continue };
                files::write(Path::new(&OsString::from_iter([stem.as_os_str(), suffix.as_ref()])), &text.bytes)?;
            }
        }
        let mut report = options.offload_report.map(|_| Report::default());
        let printing = Printing { generic: true, locations: true, local_scope: false };
        let outcome =
            Driver { printing, format, ..driver(options.pipeline(false)) }.process(&source, whole(), report.as_mut());
        let mut printer = Printer::new(NAME, None);
        let diagnostics: &[Diagnostic] =
            outcome.as_ref().map_or_else(|failure| &failure.diagnostics, |output| &output.diagnostics);
        diagnostics.iter().for_each(|diagnostic| printer.print(diagnostic));
        let Ok(output) = outcome else { return Ok(false) };
        if let Some((report, format)) = report.zip(options.offload_report) {
            files::show(&report.render(format), job.output().unwrap_or(job.input()))?;
        }
        deliver(&output.bytes);
        Ok(true)
    };
    files::contain(NAME, job.input(), work).inspect_err(|crash| Printer::new(NAME, None).print(crash)).unwrap_or(false)
}

/// With `-save-temps`, the start of the names of the files that we keep.
fn kept_stem(job: &Job) -> Option<PathBuf> {
    let folder = match (job.has("-save-temps=obj"), job.has("-save-temps=cwd") || job.has("-save-temps")) {
        (true, _) => job.output().and_then(Path::parent).unwrap_or(Path::new("")),
        (false, true) => Path::new(""),
        (false, false) => return None,
    };
    Some(folder.join(job.input().file_stem()?))
}
