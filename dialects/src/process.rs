//! What the commands need as processes: their arguments, their signals, and a child that keeps a crash or
//! hang inside MLIR from taking the whole command with it.

use crate::ffi;
use std::{
    io,
    os::unix::process::ExitStatusExt,
    panic::{AssertUnwindSafe, catch_unwind},
    process::ExitStatus,
    time::Duration,
};

/// The words that an argument such as `@file` stands for, as LLVM's own tools read them. None if
/// they would refuse it.
pub fn expand_response_file(argument: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut words = Vec::new();
    // SAFETY: the argument outlives the call.
    let is_read = ffi::append_to(&mut words, |callback, user| unsafe {
        ffi::offloadExpandResponseFile(ffi::lend(argument), callback, user)
    });
    is_read.then(|| words.split_inclusive(|&byte| byte == 0).map(|word| word[..word.len() - 1].to_vec()).collect())
}

/// The signals with which a user or a build tool stops a command.
pub const INTERRUPTS: [i32; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

/// Whether the process ignores a signal, as it does SIGHUP under `nohup`.
pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: this only reads the action, into a structure for which zero bytes are valid.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The signal that ends a process whose [`CpuLimit`] runs out.
pub const OUT_OF_TIME: i32 = libc::SIGVTALRM;

/// Runs `work` in a forked child, whose exit code is the result of `work`; a panic aborts it.
/// The child dies with its parent, and takes the default action on the [`INTERRUPTS`] that are not ignored.
///
/// Only the calling thread exists in the child, so call this before any other thread starts.
pub fn contain(work: impl FnOnce() -> u8) -> io::Result<ExitStatus> {
    // SAFETY: the child never returns into the caller, and skips the parent's destructors.
    unsafe {
        // A parent that ignores SIGCHLD would leave us no status to collect.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        let child = libc::fork();
        if child == 0 {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            for signal in INTERRUPTS.into_iter().filter(|&signal| !is_ignored(signal)) {
                libc::signal(signal, libc::SIG_DFL);
            }
            let code = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| std::process::abort());
            libc::_exit(code.into());
        }
        let mut status = 0;
        if child < 0 || libc::waitpid(child, &mut status, 0) < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(ExitStatus::from_raw(status))
    }
}

/// Kills the process with [`OUT_OF_TIME`] unless it is dropped within so much processor time.
pub struct CpuLimit(());

impl CpuLimit {
    pub fn new(limit: Duration) -> Self {
        set_timer(limit);
        Self(())
    }
}

impl Drop for CpuLimit {
    fn drop(&mut self) {
        set_timer(Duration::ZERO);
    }
}

fn set_timer(time: Duration) {
    let seconds = |tv_sec| libc::timeval { tv_sec, tv_usec: 0 };
    let timer = libc::itimerval { it_interval: seconds(0), it_value: seconds(time.as_secs() as _) };
    // SAFETY: the timer is a valid value, and the old one is not asked for.
    unsafe { libc::setitimer(libc::ITIMER_VIRTUAL, &timer, std::ptr::null_mut()) };
}
