//! Compiles kernels for the CPU device with our plugins, and links our runtime into its images.

use super::{
    jobs::{Job, is_cpu_triple},
    options::Options,
    runner::Runner,
};
use rustix::fs::{MemfdFlags, memfd_create};
use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    os::fd::AsRawFd,
};

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu_device.o"));
const PARALLEL_PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu_device.so"));

/// The files must stay open until the job has run. They are in memory, as a temporary folder may forbid code.
pub fn add_plugins(job: &mut Job, options: &Options) -> io::Result<Vec<File>> {
    let mut files = Vec::new();
    for plugin in options.has_parallel_kernels().then_some(PARALLEL_PLUGIN).into_iter() {
        let mut file = File::from(memfd_create("offload-flang", MemfdFlags::empty())?);
        file.write_all(plugin)?;
        job.insert([format!("-fpass-plugin=/proc/self/fd/{}", file.as_raw_fd()).into()]);
        files.push(file);
    }
    Ok(files)
}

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
    Ok(triples.filter(|triple| is_cpu_triple(triple)).map(str::to_owned).collect())
}
