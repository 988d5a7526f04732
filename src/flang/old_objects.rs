//! Refuses to link an object that was compiled for another version of `runtime/abi.h`.

use super::{inputs, jobs::Job};
use memchr::memmem;
use std::io;

/// How the symbols start by which the releases before the interface had a version called their runtimes.
const UNVERSIONED: [&str; 5] = [
    "offload_opt_keep_",
    "offload_opt_label_next",
    "offload_opt.teams_stand_in",
    "offload_cpu_loop_begin",
    "offload_sanitize_must_be_linked",
];

pub fn refuse(link: &Job) -> io::Result<()> {
    let Some(old) = inputs::find(link, is_old) else { return Ok(()) };
    let text = format!("'{}' has code from another release of offload-flang: compile it again", old.display());
    Err(io::Error::other(text))
}

fn is_old(bytes: &[u8]) -> bool {
    memmem::find_iter(bytes, "\0offload_").filter_map(|at| bytes[at + 1..].split(|&byte| byte == 0).next()).any(
        |name| {
            // flang ends the name of a user's procedure so.
            if name.ends_with(b"_") {
                return false;
            }
            let is_versioned =
                name.strip_prefix(b"offload_opt_v").is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_digit));
            UNVERSIONED.iter().any(|old| name.starts_with(old.as_bytes()))
                || (is_versioned && !name.starts_with(native::prefix().as_bytes()))
        },
    )
}
