//! Runs jobs: their temporary folder, their messages, and the signals that stop them.

use super::{
    jobs::Job,
    messages::{NAME, blocks, is_warning},
    response,
};
use crate::diagnostic::{Diagnostic, Printer};
use dialects::process::{INTERRUPTS, is_ignored};
use rustc_hash::FxHashSet;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::iterator::Signals;
use std::{
    env,
    fs::File,
    io::{self, Read, Seek, Write},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Command, ExitStatus},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
    },
};
use tempfile::TempDir;

/// Linux takes at least twice this many bytes of arguments. A longer job gets a response file.
const LONGEST_COMMAND: usize = 64 << 10;

pub struct Runner {
    scratch: TempDir,
    /// The signal that has asked us to stop, or 0. It is set before any wait that the signal ends returns.
    signal: Arc<AtomicUsize>,
    /// The job that is running.
    child: Arc<Mutex<Option<Pid>>>,
    /// A copy of standard input, for when several jobs read it.
    input: Option<File>,
    /// The host's and each device's job give the same warnings.
    shown: FxHashSet<Vec<u8>>,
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

impl Runner {
    /// From here on, a signal stops the running job and leaves the caller to clean up.
    pub fn new() -> io::Result<Self> {
        let (signal, child) = (Arc::new(AtomicUsize::new(0)), Arc::new(Mutex::new(None)));
        let heeded: Vec<_> = INTERRUPTS.into_iter().filter(|&number| !is_ignored(number)).collect();
        for &number in &heeded {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        let (mut signals, running) = (Signals::new(heeded)?, Arc::clone(&child));
        std::thread::spawn(move || {
            for number in signals.forever() {
                forward(number, *lock(&running));
            }
        });
        Ok(Self { scratch: make_scratch()?, signal, child, input: None, shown: FxHashSet::default() })
    }

    /// Reads all of standard input, so that each job can have it.
    pub fn keep_input(&mut self) -> io::Result<()> {
        let mut copy = tempfile::tempfile_in(self.scratch())?;
        let reader = std::thread::spawn(move || io::copy(&mut io::stdin(), &mut copy).map(|_| copy));
        // A terminal may never end its input, and Ctrl-C must still work.
        while !reader.is_finished() {
            if self.interruption().is_some() {
                return Ok(());
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        self.input = Some(reader.join().expect("the reader does not panic")?);
        Ok(())
    }

    /// Removes the temporary folder. After an interruption, the process then dies of that signal.
    pub fn finish(self) {
        let signal = self.interruption();
        drop(self);
        if let Some(signal) = signal {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// The signal that has asked us to stop.
    pub fn interruption(&self) -> Option<i32> {
        Some(self.signal.load(Ordering::SeqCst) as i32).filter(|&number| number != 0)
    }

    pub fn command(&self, job: &Job) -> io::Result<Command> {
        let mut command = Command::new(&job.0[0]);
        let arguments = &job.0[1..];
        if arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() > LONGEST_COMMAND {
            command.arg(response::store(arguments)?);
        } else {
            command.args(arguments);
        }
        command.env("TMPDIR", self.scratch());
        if let Some(mut input) = self.input.as_ref().map(File::try_clone).transpose()? {
            input.rewind()?;
            command.stdin(input);
        }
        Ok(command)
    }

    /// Starts `command`, calls `meanwhile`, and waits for the end.
    pub fn run<T>(&self, mut command: Command, meanwhile: impl FnOnce() -> T) -> io::Result<(Finished, T)> {
        let mut log = tempfile::tempfile_in(self.scratch())?;
        let program = command.get_program().to_owned();
        let spawned = command.stderr(log.try_clone()?).spawn();
        let mut child = spawned
            .map_err(|error| io::Error::new(error.kind(), format!("cannot run '{}': {error}", program.display())))?;
        let pid = Some(Pid::from_child(&child));
        *lock(&self.child) = pid;
        if let Some(number) = self.interruption() {
            forward(number, pid);
        }
        let result = meanwhile();
        let status = child.wait()?;
        *lock(&self.child) = None;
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

fn forward(signal: i32, child: Option<Pid>) {
    if let Some((child, signal)) = child.zip(Signal::from_named_raw(signal)) {
        let _ = kill_process(child, signal);
    }
}

/// flang needs no temporary file for many compiles, and so takes a `TMPDIR` that does not exist.
fn make_scratch() -> io::Result<TempDir> {
    let make_in = |folder: &Path| tempfile::Builder::new().prefix("offload-flang-").tempdir_in(folder);
    make_in(&env::temp_dir()).or_else(|_| make_in(Path::new("/tmp"))).or_else(|_| make_in(Path::new(".")))
}

fn lock(child: &Mutex<Option<Pid>>) -> MutexGuard<'_, Option<Pid>> {
    child.lock().expect("no holder panics")
}
