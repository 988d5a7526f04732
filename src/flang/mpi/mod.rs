//! Lets flang use an MPI that was built for gfortran.
//!
//! flang can read neither its `mpi.mod` nor all of Open MPI's `mpif.h`, but it calls that library's routines just as
//! gfortran does. So where the first `mpi.mod` among the folders of `-I` is gfortran's, a folder of ours goes before it,
//! with [a header and a module](sources) that flang can read. It is made once, in the user's cache.

mod sources;

use super::{cache, messages::NAME, response::Word};
use crate::diagnostic::{Diagnostic, Printer, Severity};
use dialects::LLVM_MAJOR;
use rustc_hash::FxBuildHasher;
use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    hash::BuildHasher,
    io::{self, Read},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// gfortran's modules are compressed with gzip.
const GFORTRAN_MODULE: [u8; 2] = [0x1f, 0x8b];

/// How the options start that MPICH's wrapper has kept from the build of its library, and that flang refuses.
const WRAPPER_OPTIONS: [&str; 8] = [
    "-fallow-argument-mismatch",
    "-fallow-invalid-boz",
    "-fcf-protection",
    "-fdebug-prefix-map=",
    "-ffile-prefix-map=",
    "-fstack-clash-protection",
    "-fstack-protector",
    "-mno-omit-leaf-frame-pointer",
];

pub fn supply(flang: &Path, words: &mut Vec<Word>) {
    let (positions, folders): (Vec<_>, Vec<_>) = include_folders(words).unzip();
    let Some((rank, start)) =
        folders.iter().enumerate().find_map(|(rank, folder)| Some((rank, start_of_module(folder)?)))
    else {
        return;
    };
    let header = folders.iter().enumerate().find(|(_, folder)| folder.join("mpif.h").is_file());
    let Some((header_rank, home)) = header.filter(|_| start == GFORTRAN_MODULE) else { return };
    match own_folder(flang, home) {
        Ok(folder) => {
            let text = OsString::from_iter(["-I".as_ref(), folder.as_os_str()]);
            words.insert(positions[rank.min(header_rank)], Word { text, is_from_file: false });
        }
        // The file may not use MPI.
        Err(error) => {
            let text = format!("cannot make MPI's module from '{}': {error}", home.join("mpif.h").display());
            Printer::new(NAME, None).print(&Diagnostic::new(Severity::Warning, None, text));
        }
    }
    words.retain(|word| !WRAPPER_OPTIONS.iter().any(|start| word.text.as_bytes().starts_with(start.as_bytes())));
}

/// Each with the position of its `-I`.
fn include_folders(words: &[Word]) -> impl Iterator<Item = (usize, PathBuf)> {
    words.iter().enumerate().filter_map(|(position, word)| match word.text.as_bytes().strip_prefix(b"-I")? {
        b"" => Some((position, words.get(position + 1)?.text.clone().into())),
        folder => Some((position, OsStr::from_bytes(folder).into())),
    })
}

fn start_of_module(folder: &Path) -> Option<[u8; 2]> {
    let mut start = [0; 2];
    File::open(folder.join("mpi.mod")).and_then(|mut file| file.read_exact(&mut start)).ok().map(|()| start)
}

/// Its name holds all that it depends on, so it is never out of date. Compiles that run at once may each make it.
fn own_folder(flang: &Path, home: &Path) -> io::Result<PathBuf> {
    let (header, cache) = (sources::header(home)?, cache::folder()?);
    let key = FxBuildHasher.hash_one((&header, env!("CARGO_PKG_VERSION"), LLVM_MAJOR));
    let folder = cache.join(format!("mpi-{key:016x}"));
    if folder.is_dir() {
        return Ok(folder);
    }
    let made = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache)).map_err(|error| {
        io::Error::other(format!(
            "cannot write to '{}': {error}; XDG_CACHE_HOME can name another folder",
            cache.display()
        ))
    })?;
    fs::write(made.path().join("mpif.h"), &header)?;
    fs::write(made.path().join("mpi.f90"), sources::module(home, &header)?)?;
    // A path with no folder is one to search for.
    let flang = if flang.components().count() > 1 { std::path::absolute(flang)? } else { flang.into() };
    let mut compile = Command::new(flang);
    let answer = compile.args(["-fsyntax-only", "mpi.f90"]).current_dir(&made).stdin(Stdio::null()).output()?;
    if !answer.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&answer.stderr).trim_end().to_owned()));
    }
    match fs::rename(&made, &folder) {
        Err(error) if !folder.is_dir() => Err(error),
        _ => Ok(folder),
    }
}
