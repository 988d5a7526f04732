//! The route for a flang that cannot take our library. The job runs twice: once to dump the module,
//! and once to compile the LLVM IR that we make of it.

use super::{
    task::Handover,
    transform::{Delivery, Route},
};
use crate::{
    driver::files,
    flang::{
        jobs::Job,
        messages::{blocks, is_lowering_error, is_warning},
        runner::Finished,
    },
};
use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

/// How the names of MLIR's options start that change what it prints, or where.
const PRINTING: [&str; 4] = ["mlir-print-", "mlir-elide-", "mlir-pretty-", "mlir-use-nameloc"];

pub fn run(handover: &Handover) -> io::Result<Finished> {
    let (runner, job) = (handover.runner, handover.job);
    let folder = tempfile::tempdir_in(runner.scratch().path()).map_err(|error| runner.scratch().blame(error))?;
    let (discarded, bitcode) = (folder.path().join("discarded"), folder.path().join("module.bc"));

    let mut dumping = job.clone();
    let user_prints = dumping.remove_mlir_options(&PRINTING);
    let tree = OsString::from_iter(["--mlir-print-ir-tree-dir=".into(), folder.path().as_os_str().to_owned()]);
    let printing = ["--mlir-print-ir-before-all", "--mlir-print-debuginfo", "--mlir-print-local-scope"];
    dumping.add_mlir_options(printing.map(OsString::from).into_iter().chain([tree]));
    dumping.set("-o", &discarded);
    let first = runner.run_job(&dumping)?;
    let Some(dump) = find_dump(folder.path())? else {
        return Ok(if first.status.success() { handover.never_ran(first.messages) } else { first });
    };

    // Whatever else flang has said comes from LLVM's pass, or follows from it.
    let said: Vec<_> = blocks(&first.messages).filter(|block| is_warning(block) || is_lowering_error(block)).collect();
    let keep = |delivery: Delivery| match delivery {
        Delivery::Unchanged => Ok(()),
        Delivery::Module(module) => files::write(&bitcode, module),
    };
    let module = fs::read(dump)?;
    if runner.interruption().is_some()
        || !handover.inspect(module.clone())
        || !handover.transform(module, Route::Dump, keep)
    {
        return Ok(Finished::failure(said.concat()));
    }
    if !bitcode.exists() {
        return runner.run_job(job);
    }

    let mut messages = said.concat();
    if user_prints {
        let mut printing = job.clone();
        printing.set("-o", &discarded);
        let printed = runner.run_job(&printing)?;
        if printed.status.success() {
            messages = printed.messages;
        }
    }
    let second = runner.run_job(&compiling(job, &bitcode))?;
    messages.extend(blocks(&second.messages).filter(|block| !said.contains(block)).flatten());
    Ok(Finished { messages, ..second })
}

fn find_dump(folder: &Path) -> io::Result<Option<PathBuf>> {
    let modules = fs::read_dir(folder)?.flatten().filter_map(|module| fs::read_dir(module.path()).ok());
    let mut dumps = modules.flatten().flatten().map(|dump| dump.path());
    Ok(dumps.find(|dump| dump.to_string_lossy().ends_with("privatization-prepare.mlir")))
}

/// The job, with LLVM bitcode in place of its source.
fn compiling(job: &Job, bitcode: &Path) -> Job {
    let mut job = job.clone();
    job.set("-x", "ir");
    job.set_input(bitcode);
    job
}
