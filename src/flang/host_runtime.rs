//! Links into a program what our passes call on the host.

use super::{jobs::Job, runner::Runner};
use std::{fs, io};

const KEEP: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/keep.o"));

pub fn add(runner: &Runner, link: &mut Job) -> io::Result<()> {
    // The link that takes a relocatable object in will add it.
    if link.has("-r") || link.has("--relocatable") {
        return Ok(());
    }
    let object = runner.scratch().join("keep.o");
    fs::write(&object, KEEP)?;
    link.insert([object.into()]);
    Ok(())
}
