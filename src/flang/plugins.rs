//! Hands our plugins for LLVM to a job.

use super::jobs::Job;
use rustix::fs::{MemfdFlags, memfd_create};
use std::{
    fs::File,
    io::{self, Write},
    os::fd::AsRawFd,
};

/// The plugin runs before those that the job already has. Its file must stay open until the job has run. That is in
/// memory, as a temporary folder may forbid code.
pub fn load(job: &mut Job, plugin: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create("offload-flang", MemfdFlags::empty())?);
    file.write_all(plugin)?;
    job.insert([format!("-fpass-plugin=/proc/self/fd/{}", file.as_raw_fd()).into()]);
    Ok(file)
}
