//! Gives a link what its GPUs need.

use super::{
    Device, Vendor, assemble,
    cuda::Toolkit,
    device::{compute_capability, ptx_version},
    runtime::{self, Builder, Needs, OWN_RUNTIME},
};
use crate::flang::{host_runtime, inputs, jobs::Job, options::Options, runner::Runner};
use memchr::memmem;
use std::{
    collections::BTreeSet,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

const SIMULATOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/simulate.o"));
const CONSOLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/console_host.o"));

/// `types` is the C that knows the program's derived types.
pub fn prepare(
    runner: &Runner,
    link: &mut Job,
    devices: &BTreeSet<Device>,
    options: &Options,
    types: &str,
) -> io::Result<()> {
    let gpus: Vec<_> = devices.iter().filter(|device| device.vendor().is_some()).collect();
    let nvidia: Vec<_> = gpus.iter().copied().filter(|gpu| gpu.vendor() == Some(Vendor::Nvidia)).collect();
    let simulates = options.offload_simulate && !devices.is_empty();
    let settings = if simulates { add_simulator(runner, link, &nvidia)? } else { String::new() };
    if gpus.is_empty() {
        return Ok(());
    }
    let wrapper = PathBuf::from(&link.0[0]);
    let toolkit = (!nvidia.is_empty()).then(Toolkit::find).transpose()?;
    let console = inputs::find(link, needs_console).is_some();
    if console {
        link.insert([runner.scratch().write("console_host.o", CONSOLE)?.into()]);
        host_runtime::intercept_launches(runner, link)?;
    }
    let mut all_needs = Vec::new();
    for &device in &gpus {
        let openmp = !options.declines_gpu_libraries && lacks_runtime(link, &device.triple);
        all_needs.push(Needs { device, openmp, console, types });
    }
    for needs in all_needs.iter().filter(|needs| needs.openmp) {
        link.0.retain(|word| *word != *request_for_runtime(&needs.device.triple));
    }
    let host_triple = link.values_after("--host-triple=").last().map(OsString::from).unwrap_or_default();
    let builder = Builder { runner, tools: wrapper.parent().unwrap_or(Path::new("")) };
    link.insert([builder.object(&host_triple, &all_needs, &settings)?.into()]);
    match toolkit {
        Some(toolkit) => finish_with_toolkit(runner, link, &nvidia, &toolkit, options),
        None => Ok(()),
    }
}

/// Whether a GPU's bitcode in an object names the console or the heap.
fn needs_console(object: &[u8]) -> bool {
    memmem::find(object, [native::prefix(), "gpu_"].concat().as_bytes()).is_some()
}

fn request_for_runtime(triple: &str) -> String {
    format!("--device-linker={triple}=-lompdevice")
}

fn lacks_runtime(link: &Job, triple: &str) -> bool {
    let own_options = format!("--device-linker={triple}=");
    let given = link.values_after(&own_options).chain(link.values_after("--device-linker="));
    let mut folders = given.filter_map(|option| option.to_str()).map(|option| option.trim_start_matches("-L"));
    !runtime::is_beside(link.0[0].as_ref(), triple)
        && !folders.any(|folder| Path::new(folder).join(OWN_RUNTIME).is_file())
}

/// Returns the C that tells the simulator which GPU to be.
fn add_simulator(runner: &Runner, link: &mut Job, nvidia: &[&Device]) -> io::Result<String> {
    let Some(device) = nvidia.first() else {
        return Err(io::Error::other("--offload-simulate needs code for an NVIDIA GPU: add --offload-arch=sm_90"));
    };
    // The link that takes a relocatable object in will add it.
    if !link.is_relocatable() {
        link.insert([runner.scratch().write("simulate.o", SIMULATOR)?.into()]);
    }
    let capability = compute_capability(device.processor()).unwrap_or_default();
    Ok(format!("__attribute__((weak)) const char offload_opt_simulated_gpu[] = \"sm_{capability}\";"))
}

/// The wrapper's options hold for all the architectures of a triple.
fn finish_with_toolkit(
    runner: &Runner,
    link: &mut Job,
    nvidia: &[&Device],
    toolkit: &Toolkit,
    options: &Options,
) -> io::Result<()> {
    let triple = &nvidia[0].triple;
    let version = nvidia.iter().map(|device| ptx_version(device.processor())).max().unwrap_or_default();
    let mut arguments = assemble::take_over(runner.scratch(), toolkit, options.offload_simulate)?;
    arguments.push(format!("--plugin-opt=-mattr=+ptx{version}").into());
    if options.offload_simulate && !options.has_passes() {
        // Stock flang's code is to run as it is, and only bitcode can be simulated.
        arguments.push("--lto-newpm-passes=globaldce".into());
    }
    let prefix = OsString::from(format!("--device-linker={triple}="));
    link.insert(arguments.iter().map(|argument| OsString::from_iter([&prefix, argument].map(OsString::as_os_str))));
    Ok(())
}
