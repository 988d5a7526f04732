//! Has the job that makes the host's object load the plugin by which its routines keep data on the device.

use super::{jobs::Job, options::Options, plugins, runner::Runner};
use crate::passes::{KEEP_DATA, RESIDENCY_PASSES};
use native::libraries::RESIDENCY_PLUGIN;
use std::{fs::File, io};

pub fn add_plugin(runner: &mut Runner, job: &mut Job, options: &Options) -> io::Result<Vec<File>> {
    let pipeline = options.pipeline(job);
    if !job.is_front_end() || job.is_for_device() || !RESIDENCY_PASSES.into_iter().any(|pass| pipeline.runs(pass)) {
        return Ok(Vec::new());
    }
    // The profile names the lines that bring data back.
    if options.offload_profile {
        job.keep_lines();
    }
    // No optimisation may follow the plugin's changes.
    if !job.has("-emit-obj") && !job.has("-S") {
        return Ok(Vec::new());
    }
    if pipeline.runs(&KEEP_DATA) {
        runner.set_variable("OFFLOAD_PLUGIN_KEEPS_DATA");
    }
    Ok(vec![plugins::load(job, RESIDENCY_PLUGIN)?])
}
