//! Links into a program what our passes call on the host, and what watches it run.

use super::{jobs::Job, options::Options, runner::Runner};
use std::io;

const DEFERRED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/deferred.o"));
const LAUNCHES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/launches.o"));
const WATCH: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/watch.o"));
const PROFILE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/profile.o"));
const SANITIZE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sanitize.o"));

/// What `runtime/tools/watch/calls.c` wraps.
const WRAPPED: [&str; 8] = [
    "__tgt_target_kernel",
    "__tgt_target_data_begin_mapper",
    "__tgt_target_data_end_mapper",
    "__tgt_target_data_update_mapper",
    "__tgt_target_data_begin_nowait_mapper",
    "__tgt_target_data_end_nowait_mapper",
    "__tgt_target_data_update_nowait_mapper",
    "__tgt_push_mapper_component",
];

/// What the device's images, and libraries that are loaded later, must find in the program.
const EXPORTED: [&str; 3] = ["sanitize_*", "count_profiles", "label_next"];

pub fn add(runner: &Runner, link: &mut Job, options: &Options) -> io::Result<()> {
    // The link that takes a relocatable object in will add it.
    if link.is_relocatable() {
        return Ok(());
    }
    let objects = [
        ("deferred.o", DEFERRED, true),
        ("watch.o", WATCH, options.is_watched()),
        ("profile.o", PROFILE, options.offload_profile),
        ("sanitize.o", SANITIZE, options.offload_sanitize),
    ];
    for (name, bytes, _) in objects.into_iter().filter(|&(.., is_wanted)| is_wanted) {
        link.insert([runner.scratch().write(name, bytes)?.into()]);
    }
    link.insert(["--wrap=__kmpc_omp_target_task_alloc".into()]);
    if options.is_watched() {
        link.insert(WRAPPED.map(|name| format!("--wrap={name}").into()));
        link.insert(["--export-dynamic-symbol=__wrap___tgt_*".into()]);
        link.insert(EXPORTED.map(|pattern| format!("--export-dynamic-symbol={}{pattern}", native::prefix()).into()));
    }
    Ok(())
}

/// For a runtime that `runtime/launches.c` calls.
pub fn intercept_launches(runner: &Runner, link: &mut Job) -> io::Result<()> {
    let object = runner.scratch().write("launches.o", LAUNCHES)?;
    if !link.mentions(&object) {
        link.insert([object.into()]);
    }
    Ok(())
}
