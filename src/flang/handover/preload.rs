//! The exchange with the library that we preload into a job. `dialects/native/hook.cpp` is its other end.

use super::{Handover, Side, transform::Delivery};
use crate::{Format, flang::runner::Finished};
use rustix::{
    fs::{MemfdFlags, memfd_create},
    io::{FdFlags, fcntl_setfd},
};
use std::{
    env,
    ffi::OsString,
    fs::File,
    io::{self, Read, Write},
    os::{fd::AsRawFd, unix::net::UnixStream},
};

// The library's messages. A module runs to the end of the stream.
const LOADED: u8 = b'L';
const NOTHING_TO_SEE: u8 = b'N';
const MODULE: u8 = b'M';
// Our answers to a module. To give none stops the job.
const KEEP: u8 = b'K';
const REPLACE: u8 = b'R';

#[derive(PartialEq)]
enum Progress {
    NotLoaded,
    Loaded,
    PassRan,
}

/// None if the library did not load.
pub fn run(handover: &Handover) -> io::Result<Option<Finished>> {
    let runner = handover.runner;
    let mut library = File::from(memfd_create("offload-flang", MemfdFlags::empty())?);
    library.write_all(dialects::FLANG_HOOK)?;
    let (ours, theirs) = UnixStream::pair()?;
    fcntl_setfd(&theirs, FdFlags::empty())?;

    let mut preload = OsString::from(format!("/proc/self/fd/{} ", library.as_raw_fd()));
    preload.push(env::var_os("LD_PRELOAD").unwrap_or_default());
    let mut command = runner.command(handover.job)?;
    command.env("LD_PRELOAD", preload).env("OFFLOAD_HOOK_SOCKET", theirs.as_raw_fd().to_string());
    // A device's module that has lost all its kernels must still answer to the plan.
    if matches!(handover.side, Side::Device(_)) || handover.kept_stem().is_some() {
        command.env("OFFLOAD_HOOK_EVERY_MODULE", "1");
    }
    if handover.repairs_translation() {
        command.env("OFFLOAD_HOOK_REPAIR", "1");
    }

    let (finished, progress) = runner.run(command, move || {
        drop(theirs);
        converse(handover, ours)
    })?;
    Ok(match progress {
        Progress::NotLoaded if runner.interruption().is_none() => None,
        Progress::Loaded if finished.status.success() => Some(handover.never_ran(finished.messages)),
        _ => Some(finished),
    })
}

fn converse(handover: &Handover, mut socket: UnixStream) -> Progress {
    if next_message(&mut socket) != Some(LOADED) {
        return Progress::NotLoaded;
    }
    match next_message(&mut socket) {
        Some(NOTHING_TO_SEE) => Progress::PassRan,
        Some(MODULE) => {
            let mut module = Vec::new();
            // A read or write fails only if flang has died, and then its status tells of that.
            if socket.read_to_end(&mut module).is_ok() && handover.runner.interruption().is_none() {
                handover.transform(module, Format::Mlir, |delivery| {
                    let _ = match delivery {
                        Delivery::Unchanged => socket.write_all(&[KEEP]),
                        Delivery::Module(text) => socket.write_all(&[REPLACE]).and_then(|()| socket.write_all(text)),
                    };
                    Ok(())
                });
            }
            Progress::PassRan
        }
        _ => Progress::Loaded,
    }
}

fn next_message(socket: &mut UnixStream) -> Option<u8> {
    let mut message = [0];
    socket.read_exact(&mut message).ok().map(|()| message[0])
}
