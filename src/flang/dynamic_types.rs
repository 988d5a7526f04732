//! Pairs the host's tables of derived types with a device's records of them: see `native/fixes/dynamic_types.h`.
//!
//! The link lists the types for the C of both sides. A record keeps its type's bindings in the image, so a program
//! whose kernels ask for no dynamic type gets no list.

use super::{gpu::Device, host_runtime, inputs, jobs::Job, runner::Runner};
use memchr::memmem;
use std::{collections::BTreeSet, ffi::OsString, io, path::Path};

/// The symbol of a record is this, the symbol of the table, and a dollar sign.
const RECORD: &str = "offload_opt_type$";
/// How the functions of `runtime/types/device.c` start.
pub const QUESTION: &str = "offload_opt_dynamic_type_";
const ON_DEVICE: &str = include_str!("../../runtime/types/device.c");
const ON_HOST: &str = include_str!("../../runtime/types/host.c");

/// Gives the link what the host and the CPU device need. Returns the C for a GPU.
pub fn add(runner: &Runner, link: &mut Job, devices: &BTreeSet<Device>) -> io::Result<String> {
    let tables = if devices.is_empty() { BTreeSet::new() } else { tables_of(link) };
    if tables.is_empty() {
        return Ok(ON_DEVICE.into());
    }
    let each: Vec<_> = tables.iter().map(|table| format!("EACH({table})")).collect();
    let list = format!("#define TABLE_COUNT {}\n#define TABLES(EACH) {}\n", tables.len(), each.join(" "));
    let (on_host, on_device) = ([&list, ON_HOST].concat(), [&list, ON_DEVICE].concat());

    let object = compile(runner, link, "host_types.c", &on_host)?;
    link.insert([object]);
    host_runtime::intercept_launches(runner, link)?;
    let cpus: BTreeSet<_> = devices.iter().filter(|one| one.vendor().is_none()).map(|one| &one.triple).collect();
    for triple in cpus {
        let object = compile(runner, link, "device_types.c", &on_device)?;
        link.insert([OsString::from_iter([format!("--device-linker={triple}=").into(), object])]);
    }
    Ok(on_device)
}

/// Bitcode too holds the names of its symbols as they are.
fn tables_of(link: &Job) -> BTreeSet<String> {
    let (mut tables, mut is_asked) = (BTreeSet::new(), false);
    // No input ends the search.
    inputs::find(link, |bytes| {
        is_asked |= memmem::find(bytes, QUESTION.as_bytes()).is_some();
        tables.extend(memmem::find_iter(bytes, RECORD).filter_map(|at| table_at(&bytes[at + RECORD.len()..])));
        false
    });
    if is_asked { tables } else { BTreeSet::new() }
}

fn table_at(bytes: &[u8]) -> Option<String> {
    let length = bytes.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    let table = str::from_utf8(&bytes[..length]).ok().filter(|table| table.starts_with("_Q"))?;
    (bytes[length] == b'$').then(|| table.into())
}

/// Returns the path of an object for the host's processor.
fn compile(runner: &Runner, link: &Job, name: &str, text: &str) -> io::Result<OsString> {
    let source = runner.scratch().write(name, text.as_bytes())?;
    let (clang, object) = (Path::new(&link.0[0]).with_file_name("clang"), source.with_extension("o"));
    let mut words = vec![clang.into(), source.into(), "-o".into(), object.clone().into()];
    words.extend(
        ["-c", "-O2", "-fPIC", "-ffreestanding", "-fvisibility=hidden", "-Wall", "-Werror"].map(OsString::from),
    );
    runner.build(&Job(words), "clang cannot build the list of types")?;
    Ok(object.into())
}
