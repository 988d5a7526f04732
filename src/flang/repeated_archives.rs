//! Hides from LLVM's wrapper each mention of an archive but the first.
//!
//! The wrapper gives a device's link all of an archive's code each time that it is named, and CMake often names one twice.
//! It does not read linker scripts, so a script that names the archive keeps the host's link as it was.

use super::{inputs, jobs::Job, scratch::Scratch};
use rustc_hash::FxHashSet;
use std::{
    io,
    os::unix::ffi::OsStrExt,
    path::{self, PathBuf},
};

pub fn hide(link: &mut Job, scratch: &Scratch) -> io::Result<()> {
    let mut named = FxHashSet::default();
    let archives: Vec<(usize, PathBuf)> = inputs::archives(link).collect();
    for (position, archive) in archives {
        // The linker may take that in its place.
        let word = link.0[position].as_bytes();
        let is_shared = word.starts_with(b"-l") && archive.with_extension("so").exists();
        // The driver names this one twice itself, and it has no device's code.
        if is_shared || word == b"-lgcc" || named.insert(archive.canonicalize()?) {
            continue;
        }
        let archive = path::absolute(archive)?;
        // A script has no way to spell a quote.
        if !archive.as_os_str().as_bytes().contains(&b'"') {
            let script = [b"INPUT(\"", archive.as_os_str().as_bytes(), b"\")\n"].concat();
            link.0[position] = scratch.write(&format!("archive-{position}.ld"), &script)?.into();
        }
    }
    Ok(())
}
