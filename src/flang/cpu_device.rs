//! Links our runtime into the images of the CPU device.

use super::{jobs::Job, runner::Runner};
use std::{collections::BTreeSet, ffi::OsString, fs, io};

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu_device.o"));
/// The ways in which a triple can start that LLVM takes for x86-64.
const ARCHITECTURES: [&str; 3] = ["x86_64", "amd64", "x86_64h"];

pub fn add_runtime(runner: &Runner, link: &mut Job) -> io::Result<()> {
    let object = runner.scratch().join("device_runtime.o");
    fs::write(&object, RUNTIME)?;
    for triple in triples(runner, link)? {
        link.insert([OsString::from_iter([format!("--device-linker={triple}=").as_ref(), object.as_os_str()])]);
    }
    Ok(())
}

/// The linker matches a triple by its spelling, and that is the one with which each object was
/// compiled. Only the linker can tell, as the objects may sit in libraries.
fn triples(runner: &Runner, link: &Job) -> io::Result<BTreeSet<String>> {
    let mut rehearsal = link.clone();
    rehearsal.insert(["--dry-run".into()]);
    let commands = runner.run_job(&rehearsal)?.messages;
    let commands = String::from_utf8_lossy(&commands);
    let triples = commands.split_whitespace().filter_map(|word| word.strip_prefix("--target="));
    let is_cpu = |triple: &&str| triple.split('-').next().is_some_and(|first| ARCHITECTURES.contains(&first));
    Ok(triples.filter(is_cpu).map(str::to_owned).collect())
}
