//! Changes the jobs that compile for a GPU.

use super::{Vendor, cuda::Toolkit, device::ptx_version};
use crate::flang::{jobs::Job, options::Options, runner::Runner};
use std::{io, path::Path};

const FORTRAN_FOR_NVIDIA: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fortran-nvptx64.bc"));
const FORTRAN_FOR_AMD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fortran-amdgcn.bc"));

/// Gives a job our library of Fortran's runtime, of which flang takes what the module calls. It must come before the
/// vendor's library, which it calls in turn.
pub fn supply_fortran(runner: &Runner, job: &mut Job, options: &Options) -> io::Result<()> {
    let vendor = job.device_triple().and_then(Vendor::of);
    let Some(vendor) = vendor.filter(|_| job.translates_openmp() && options.has_passes()) else { return Ok(()) };
    let bitcode = if vendor == Vendor::Nvidia { FORTRAN_FOR_NVIDIA } else { FORTRAN_FOR_AMD };
    job.insert(["-mlink-builtin-bitcode".into(), runner.scratch().write("fortran.bc", bitcode)?.into()]);
    Ok(())
}

/// Gives a job for NVIDIA what flang's driver finds only in an installed toolkit, or not at all.
pub fn supply_toolkit(job: &mut Job, options: &Options) -> io::Result<()> {
    if job.0[0] == "ptxas" {
        job.0[0] = Toolkit::find()?.ptxas.into();
    }
    if job.device_triple().and_then(Vendor::of) != Some(Vendor::Nvidia) {
        return Ok(());
    }
    // This version of PTX has none of today's GPUs.
    if let Some(processor) = job.value_of("-target-cpu").and_then(|name| name.to_str()) {
        job.replace("+ptx42", format!("+ptx{}", ptx_version(processor)));
    }
    if job.translates_openmp() && options.has_gpu_math() {
        job.insert(["-mlink-builtin-bitcode".into(), Toolkit::find()?.libdevice.into()]);
    }
    Ok(())
}

/// Where a device's code goes through `ptxas` into the host's object, it now goes there as bitcode. The link can
/// then optimise it together with the other files and the device runtime.
pub fn keep_bitcode(jobs: &mut Vec<Job>) {
    while let Some((producer, assembler)) = (0..jobs.len()).find_map(|at| Some((producer_of_ptx(jobs, at)?, at))) {
        let assembler = jobs.remove(assembler);
        jobs[producer].replace("-S", "-emit-llvm-bc");
        jobs[producer].set("-o", assembler.output().expect("a later job reads its output"));
    }
}

/// The position of the job whose PTX the job at `position` assembles for another.
fn producer_of_ptx(jobs: &[Job], position: usize) -> Option<usize> {
    let (assembler, later) = (&jobs[position], &jobs[position + 1..]);
    let object = assembler.output().filter(|_| is_ptxas(assembler))?;
    let produces = |job: &Job| job.is_front_end() && job.output().is_some_and(|ptx| assembler.mentions(ptx));
    jobs[..position].iter().position(produces).filter(|_| later.iter().any(|job| job.mentions(object)))
}

fn is_ptxas(job: &Job) -> bool {
    Path::new(&job.0[0]).ends_with("ptxas")
}
