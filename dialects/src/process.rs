//! What the commands need as processes: their arguments, and a child that keeps a crash or
//! hang inside MLIR from taking the whole command with it.

use crate::{gaps, interrupts};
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
    let words = gaps::expand_response_file(argument)?;
    Some(words.split_inclusive(|&byte| byte == 0).map(|word| word[..word.len() - 1].to_vec()).collect())
}

/// The signal that ends a process whose [`CpuLimit`] runs out.
pub const OUT_OF_TIME: i32 = libc::SIGVTALRM;

/// Runs `work` in a forked child, whose exit code is the result of `work`; a panic aborts it.
/// The child dies with its parent, and takes the default action on the interrupts that are not ignored.
///
/// A process with several threads is refused: a lock that another thread holds would stay locked in the child.
pub fn contain(work: impl FnOnce() -> u8) -> io::Result<ExitStatus> {
    if std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() > 1) {
        return Err(io::Error::other("a process with several threads cannot fork"));
    }
    // SAFETY: this is the only thread. The child never returns into the caller, and skips the parent's destructors.
    unsafe {
        // A parent that ignores SIGCHLD would leave us no status to collect.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        let child = libc::fork();
        if child == 0 {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            interrupts::release();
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
