//! The exchange with the library that we preload into a job. `native/hook/hook.cpp` is its other end.

use super::{
    directives,
    task::{Handover, Side},
    transform::{Delivery, Route},
};
use crate::flang::runner::Finished;
use crate::passes::GPU_HEAP;
use rustix::{
    fs::{MemfdFlags, memfd_create},
    io::{FdFlags, fcntl_setfd},
};
use std::{
    cell::OnceCell,
    env,
    ffi::OsString,
    fs::File,
    io::{self, Read, Write},
    os::{fd::AsRawFd, unix::net::UnixStream},
};

// A message is one of these bytes, a length in eight bytes with the lowest first, and that much text.
const LOADED: u8 = b'L';
const NOTHING_TO_SEE: u8 = b'N';
/// The whole module as flang has made it, if we have asked for it.
const BEFORE: u8 = b'B';
/// The part of the module that the passes get.
const EXCERPT: u8 = b'E';
/// The whole module with which flang goes on, if we have asked for it.
const AFTER: u8 = b'A';
/// The line and the file of a directive, with a blank between them. An early repair asks what that makes private.
const QUESTION: u8 = b'Q';
// Our answers to a question: the names, with commas between them, or that they are not known.
const PRIVATES: u8 = b'P';
const UNKNOWN: u8 = b'U';
// Our answers to an excerpt. To give none stops the job.
const KEEP: u8 = b'K';
const REPLACE: u8 = b'R';

#[derive(PartialEq)]
enum Progress {
    NotLoaded,
    Loaded,
    PassRan,
    /// We have said why, and flang may not know.
    Failed,
}

/// None if the library did not load.
pub fn run(handover: &Handover) -> io::Result<Option<Finished>> {
    let runner = handover.runner;
    let mut library = File::from(memfd_create("offload-flang", MemfdFlags::empty())?);
    library.write_all(native::libraries::HOOK)?;
    let (ours, theirs) = UnixStream::pair()?;
    fcntl_setfd(&theirs, FdFlags::empty())?;

    let mut preload = OsString::from(format!("/proc/self/fd/{} ", library.as_raw_fd()));
    preload.push(env::var_os("LD_PRELOAD").unwrap_or_default());
    let (fixes, mut job) = (handover.pipeline().fixes(), handover.job.clone());
    // The hook then leaves only the small temporaries to that option.
    if fixes.contains(&GPU_HEAP.name) {
        job.insert(["-fstack-arrays".into()]);
    }
    let mut command = runner.command(&job)?;
    command.env("LD_PRELOAD", preload).env("OFFLOAD_HOOK_SOCKET", theirs.as_raw_fd().to_string());
    // A device's module that has lost all its kernels must still answer to the plan.
    if matches!(handover.side, Side::Device(Some(_))) || handover.kept_stem().is_some() {
        command.env("OFFLOAD_HOOK_EVERY_MODULE", "1");
    }
    if handover.kept_stem().is_some() || handover.checks().is_some() {
        command.env("OFFLOAD_HOOK_SEND_BEFORE", "1");
    }
    if handover.kept_stem().is_some() {
        command.env("OFFLOAD_HOOK_SEND_AFTER", "1");
    }
    // The host's bitcode is then only on its way to the job that makes the object.
    let is_passed_on =
        job.has("-emit-llvm-bc") && job.output().is_some_and(|file| file.starts_with(runner.scratch().path()));
    if is_passed_on
        && matches!(handover.side, Side::Host(Some(_)))
        && job.triples().len() > 1
        && handover.options.has_passes()
    {
        command.env("OFFLOAD_HOOK_IS_OPTIMISED_AGAIN", "1");
    }
    command.env("OFFLOAD_HOOK_FIXES", [handover.options.early_repairs(), fixes].concat().join(","));

    let (finished, progress) = runner.run(command, move || {
        drop(theirs);
        converse(handover, ours)
    })?;
    Ok(match progress {
        Progress::NotLoaded if runner.interruption().is_none() => None,
        Progress::Loaded if finished.status.success() => Some(handover.never_ran(finished.messages)),
        Progress::Failed if finished.status.success() => Some(Finished::failure(finished.messages)),
        _ => Some(finished),
    })
}

/// A read or write fails only if flang has ended, and then its status tells whether all is well.
fn converse(handover: &Handover, socket: UnixStream) -> Progress {
    let (mut progress, mut may_go_on) = (Progress::NotLoaded, true);
    let source = OnceCell::new();
    while let Ok((kind, text)) = receive(&socket) {
        if kind != LOADED && handover.runner.interruption().is_some() {
            break;
        }
        match kind {
            LOADED => progress = Progress::Loaded,
            NOTHING_TO_SEE => return Progress::PassRan,
            QUESTION => {
                let source = source.get_or_init(|| directives::of(handover));
                let _ = match source.as_ref().and_then(|source| directives::privates_at(source, &text)) {
                    Some(names) => send(&socket, PRIVATES, names.as_bytes()),
                    None => send(&socket, UNKNOWN, &[]),
                };
            }
            BEFORE => may_go_on = handover.inspect(text),
            EXCERPT => {
                if !may_go_on || !answer(handover, &socket, text) {
                    return Progress::Failed;
                }
                progress = Progress::PassRan;
                if handover.kept_stem().is_none() {
                    break;
                }
            }
            AFTER => return if handover.keep_result(text) { Progress::PassRan } else { Progress::Failed },
            _ => return Progress::Failed,
        }
    }
    progress
}

fn answer(handover: &Handover, socket: &UnixStream, excerpt: Vec<u8>) -> bool {
    handover.transform(excerpt, Route::Preload, |delivery| {
        let _ = match delivery {
            Delivery::Unchanged => send(socket, KEEP, &[]),
            Delivery::Module(text) => send(socket, REPLACE, text),
        };
        Ok(())
    })
}

fn send(mut socket: &UnixStream, kind: u8, text: &[u8]) -> io::Result<()> {
    socket.write_all(&[kind])?;
    socket.write_all(&(text.len() as u64).to_le_bytes())?;
    socket.write_all(text)
}

fn receive(mut socket: &UnixStream) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 9];
    socket.read_exact(&mut head)?;
    let [kind, length @ ..] = head;
    let mut text = vec![0; u64::from_le_bytes(length) as usize];
    socket.read_exact(&mut text)?;
    Ok((kind, text))
}
