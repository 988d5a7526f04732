//! Compiles kernels for the CPU device with our plugins, and gets our runtime into its images.

use super::{
    dynamic_types,
    gpu::Device,
    jobs::{IMAGE, Job, is_cpu_triple},
    options::Options,
    plugins,
    runner::Runner,
};
use memchr::memmem;
use native::libraries::{CPU_DEVICE_PLUGIN, SANITIZER_PLUGIN};
use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    fs::{self, File},
    io,
    os::unix::ffi::OsStrExt,
};

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu_device.o"));
const TYPES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu_types.o"));
const SANITIZER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sanitize_device.o"));

/// What a device's object carries, if it has a name with one of these in it.
const CARRIED: [(&str, &[u8], &[&str]); 2] =
    [("cpu_device.o", RUNTIME, &["__kmpc_", "omp_", "_cpu_"]), ("cpu_types.o", TYPES, &[dynamic_types::QUESTION])];

/// What `runtime/tools/sanitize_device.c` wraps.
const ALLOCATORS: [&str; 7] = ["malloc", "calloc", "aligned_alloc", "realloc", "omp_alloc", "free", "omp_free"];

/// The files must stay open until the job has run.
pub fn add_plugins(job: &mut Job, options: &Options) -> io::Result<Vec<File>> {
    if options.offload_sanitize {
        job.keep_lines();
    }
    // Each goes before the last, and so runs before it.
    let plugins = [(SANITIZER_PLUGIN, options.offload_sanitize), (CPU_DEVICE_PLUGIN, options.has_parallel_kernels())];
    plugins.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(plugin, _)| plugins::load(job, plugin)).collect()
}

/// Joins the runtime to the device's object that the job wraps, so that a link by clang or flang has it too. Its
/// symbols are weak, so all kernels of an image use the first copy. An image of its own would serve but for
/// `-save-temps`, under which LLVM's wrapper gives all of an object's images one file.
pub fn carry_runtime(runner: &Runner, packager: &mut Job) -> io::Result<()> {
    const TRIPLE: &[u8] = b",triple=";
    for (position, word) in packager.0.iter_mut().enumerate() {
        let Some(image) = word.as_bytes().strip_prefix(IMAGE.as_bytes()) else { continue };
        let Some((file, device)) = memmem::rfind(image, TRIPLE).map(|at| image.split_at(at)) else { continue };
        if !is_cpu_triple(&String::from_utf8_lossy(&device[TRIPLE.len()..])) {
            continue;
        }
        let (file, joined) = (OsStr::from_bytes(file), runner.scratch().path().join(format!("joined-{position}.o")));
        let (code, mut parts) = (fs::read(file)?, Vec::new());
        for (name, bytes, signs) in CARRIED {
            if code.starts_with(b"\x7fELF") && signs.iter().any(|sign| memmem::find(&code, sign.as_bytes()).is_some()) {
                parts.push(runner.scratch().write(name, bytes)?.into());
            }
        }
        if !parts.is_empty() {
            let words = ["ld".as_ref(), "-r".as_ref(), "-o".as_ref(), joined.as_os_str(), file].map(OsStr::to_owned);
            runner.build(&Job([words.into(), parts].concat()), "ld cannot add the CPU device's runtime")?;
            *word = OsString::from_iter([IMAGE.as_ref(), joined.as_os_str(), OsStr::from_bytes(device)]);
        }
    }
    Ok(())
}

/// Objects of stock flang's carry no runtime, so our own link adds it all the same.
pub fn add_runtime(runner: &Runner, link: &mut Job, devices: &BTreeSet<Device>, options: &Options) -> io::Result<()> {
    let write = |name: &str, bytes: &[u8]| runner.scratch().write(name, bytes).map(OsString::from);
    let mut arguments = vec![write("device_runtime.o", RUNTIME)?];
    if options.offload_sanitize {
        arguments.push(write("sanitize_device.o", SANITIZER)?);
        arguments.extend(ALLOCATORS.map(|name| format!("--wrap={name}").into()));
    }
    let cpus: BTreeSet<_> =
        devices.iter().map(|device| &device.triple).filter(|triple| is_cpu_triple(triple)).collect();
    for triple in cpus {
        let prefix = OsString::from(format!("--device-linker={triple}="));
        link.insert(arguments.iter().map(|argument| OsString::from_iter([prefix.as_os_str(), argument])));
    }
    Ok(())
}
