//! Runs jobs: their input, their messages, and the signals that stop them.

use super::{
    jobs::Job,
    messages::{NAME, blocks, is_warning},
    response,
    scratch::Scratch,
};
use crate::diagnostic::{Diagnostic, Printer};
use dialects::interrupts;
use rustc_hash::FxHashSet;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{MemfdFlags, memfd_create},
    io::Errno,
};
use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    os::unix::process::ExitStatusExt,
    process::{Command, ExitStatus},
};

/// Linux takes at least twice this many bytes of arguments. A longer job gets a response file.
const LONGEST_COMMAND: usize = 64 << 10;

pub struct Runner {
    scratch: Scratch,
    /// A copy of standard input, for when several jobs read it.
    input: Option<File>,
    /// The host's and each device's job give the same warnings.
    shown: FxHashSet<Vec<u8>>,
    /// The environment variables that are set to 1 for each job.
    variables: Vec<&'static str>,
}

pub struct Finished {
    pub status: ExitStatus,
    pub messages: Vec<u8>,
}

impl Finished {
    /// A job that we have failed, after saying why.
    pub fn failure(messages: Vec<u8>) -> Self {
        Self { status: ExitStatus::from_raw(1 << 8), messages }
    }
}

/// Our messages and report about a job's module, until it is known that the job counts. Our forks write them.
pub struct Held {
    messages: File,
    report: File,
}

impl Held {
    pub fn new() -> io::Result<Self> {
        Ok(Self { messages: file_in_memory()?, report: file_in_memory()? })
    }

    pub fn add_message(&self, text: &str) {
        let _ = (&self.messages).write_all(text.as_bytes());
    }

    pub fn add_report(&self, text: &str) {
        let _ = (&self.report).write_all(text.as_bytes());
    }

    /// Prints the messages, and returns the report.
    pub fn release(mut self) -> io::Result<String> {
        self.messages.rewind()?;
        let _ = io::copy(&mut self.messages, &mut io::stderr());
        self.report.rewind()?;
        io::read_to_string(self.report)
    }
}

impl Runner {
    /// From here on, a signal stops the running job and leaves the caller to clean up.
    pub fn new() -> io::Result<Self> {
        interrupts::catch();
        Ok(Self { scratch: Scratch::new()?, input: None, shown: FxHashSet::default(), variables: Vec::new() })
    }

    /// Reads all of standard input, so that each job can have it.
    pub fn keep_input(&mut self) -> io::Result<()> {
        let mut copy = file_in_memory()?;
        let (input, mut buffer) = (io::stdin(), vec![0; 64 << 10]);
        // A terminal may never end its input, and Ctrl-C must still work.
        let patience = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        while self.interruption().is_none() {
            match poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&patience)) {
                Ok(0) | Err(Errno::INTR) => continue,
                ready => ready?,
            };
            match rustix::io::read(&input, &mut buffer[..])? {
                0 => break,
                count => copy.write_all(&buffer[..count])?,
            }
        }
        self.input = Some(copy);
        Ok(())
    }

    /// Calls `work`, whose jobs have `text` as their standard input.
    pub fn with_input<T>(&mut self, text: &[u8], work: impl FnOnce(&Self) -> io::Result<T>) -> io::Result<T> {
        let mut input = file_in_memory()?;
        input.write_all(text)?;
        let own = self.input.replace(input);
        let result = work(self);
        self.input = own;
        result
    }

    /// Removes the temporary folder. After an interruption, the process then dies of that signal.
    pub fn finish(self) {
        let signal = self.interruption();
        drop(self);
        if let Some(signal) = signal {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }

    /// Runs a job of our own making. If it fails, the error is `failure` with its messages.
    pub fn build(&self, job: &Job, failure: &str) -> io::Result<()> {
        let finished = self.run_job(job)?;
        if finished.status.success() {
            return Ok(());
        }
        let error = io::Error::other(format!("{failure}: {}", String::from_utf8_lossy(&finished.messages).trim_end()));
        Err(self.scratch().shortage(None, &finished.messages).unwrap_or(error))
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// The signal that has asked us to stop.
    pub fn interruption(&self) -> Option<i32> {
        interrupts::received()
    }

    /// A plugin can take no option.
    pub fn set_variable(&mut self, name: &'static str) {
        self.variables.push(name);
    }

    pub fn command(&self, job: &Job) -> io::Result<Command> {
        let mut command = Command::new(&job.0[0]);
        let arguments = &job.0[1..];
        if arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() > LONGEST_COMMAND {
            command.arg(response::store(arguments)?);
        } else {
            command.args(arguments);
        }
        command.env("TMPDIR", self.scratch.path()).envs(self.variables.iter().map(|name| (name, "1")));
        if let Some(mut input) = self.input.as_ref().map(File::try_clone).transpose()? {
            input.rewind()?;
            command.stdin(input);
        }
        Ok(command)
    }

    /// Starts `command`, calls `meanwhile`, and waits for the end.
    pub fn run<T>(&self, mut command: Command, meanwhile: impl FnOnce() -> T) -> io::Result<(Finished, T)> {
        let mut log = file_in_memory()?;
        let program = command.get_program().to_owned();
        let spawned = command.stderr(log.try_clone()?).spawn();
        let mut child = spawned
            .map_err(|error| io::Error::new(error.kind(), format!("cannot run '{}': {error}", program.display())))?;
        interrupts::forward_to(Some(&child));
        let result = meanwhile();
        let status = child.wait()?;
        interrupts::forward_to(None);
        let mut messages = Vec::new();
        log.rewind()?;
        log.read_to_end(&mut messages)?;
        Ok((Finished { status, messages }, result))
    }

    pub fn run_job(&self, job: &Job) -> io::Result<Finished> {
        Ok(self.run(self.command(job)?, || ())?.0)
    }

    /// Prints a diagnostic of ours, unless the user has stopped the compile and knows why it fails.
    pub fn say(&self, diagnostic: &Diagnostic) {
        if self.interruption().is_none() {
            Printer::new(NAME, None).print(diagnostic);
        }
    }

    /// Prints a job's messages, but not those that an earlier job has given, nor the last words of
    /// one that the user has stopped.
    pub fn show(&mut self, messages: &[u8]) {
        if self.interruption().is_some() {
            return;
        }
        let fresh: Vec<_> = blocks(messages).filter(|block| !self.shown.contains(*block)).collect();
        let _ = io::stderr().write_all(&fresh.concat());
        self.shown.extend(fresh.into_iter().filter(|block| is_warning(block)).map(<[u8]>::to_vec));
    }
}

/// A job must be able to tell that the temporary folder is full, so its messages cannot go there.
fn file_in_memory() -> io::Result<File> {
    Ok(memfd_create("offload-flang", MemfdFlags::CLOEXEC)?.into())
}
