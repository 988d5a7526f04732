//! The signals that ask a command to stop. The handler itself passes them on to the running job, as a
//! thread to do so would rule out forking.

use std::sync::atomic::{AtomicI32, Ordering};

/// The signals with which a user or a build tool stops a command.
pub const INTERRUPTS: [i32; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

/// The last signal that has come, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// The process that is to get each signal too, or 0.
static JOB: AtomicI32 = AtomicI32::new(0);

/// From here on, an interrupt is only noted and passed on. One that is ignored, as SIGHUP is under
/// `nohup`, stays so.
pub fn catch() {
    extern "C" fn note(signal: i32) {
        RECEIVED.store(signal, Ordering::SeqCst);
        pass_on();
    }
    set_action(note as extern "C" fn(i32) as libc::sighandler_t);
}

/// From here on, an interrupt that is not ignored ends the process.
pub(crate) fn release() {
    set_action(libc::SIG_DFL);
}

/// The signal that has asked us to stop. It is set before any wait that the signal ends returns.
pub fn received() -> Option<i32> {
    Some(RECEIVED.load(Ordering::SeqCst)).filter(|&signal| signal != 0)
}

/// Names the child that is to get each interrupt, and gives it one that has come already.
pub fn forward_to(job: Option<&std::process::Child>) {
    JOB.store(job.map_or(0, |job| job.id() as i32), Ordering::SeqCst);
    pass_on();
}

fn pass_on() {
    let job = JOB.load(Ordering::SeqCst);
    if let Some(signal) = received()
        && job != 0
    {
        // SAFETY: a handler may call `kill`, and leaves `errno` as it found it.
        unsafe {
            let errno = *libc::__errno_location();
            libc::kill(job, signal);
            *libc::__errno_location() = errno;
        }
    }
}

fn set_action(action: libc::sighandler_t) {
    for signal in INTERRUPTS {
        // SAFETY: zero bytes are a valid `sigaction`, and our handler only uses atomics and `kill`.
        unsafe {
            let mut old: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut old);
            if old.sa_sigaction != libc::SIG_IGN {
                libc::signal(signal, action);
            }
        }
    }
}
