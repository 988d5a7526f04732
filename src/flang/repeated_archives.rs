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
        let word = link.0[position].as_bytes();
        let is_searched = word.starts_with(b"-l");
        // The linker may take that in its place.
        let is_shared = is_searched && archive.with_extension("so").exists();
        let is_value = link.0[position - 1].as_bytes().ends_with(b"-exclude-libs");
        // The driver names this one twice itself, and it has no device's code.
        if is_shared || is_value || word == b"-lgcc" || named.insert(archive.canonicalize()?) {
            continue;
        }
        let archive = path::absolute(archive)?;
        // A script has no way to spell a quote.
        if !archive.as_os_str().as_bytes().contains(&b'"') {
            // The linker's own search may find a shared library in an earlier folder.
            let input =
                if is_searched { word.to_vec() } else { [b"\"", archive.as_os_str().as_bytes(), b"\""].concat() };
            let script = [b"INPUT(", &input[..], b")\n"].concat();
            link.0[position] = scratch.write(&format!("archive-{position}.ld"), &script)?.into();
        }
    }
    Ok(())
}
