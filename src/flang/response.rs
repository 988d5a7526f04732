//! Response files, by LLVM's rules.

use rustix::fs::{MemfdFlags, memfd_create};
use std::{
    ffi::OsString,
    fs::File,
    io::{self, Write},
    os::{
        fd::IntoRawFd,
        unix::ffi::{OsStrExt, OsStringExt},
    },
};

/// One argument of a command line whose response files have been read.
pub struct Word {
    pub text: OsString,
    pub is_from_file: bool,
}

/// A file that LLVM cannot read stays as it is, for flang to complain of.
pub fn expand(arguments: Vec<OsString>) -> Vec<Word> {
    let mut words = Vec::new();
    for argument in arguments {
        let is_file = argument.as_bytes().starts_with(b"@");
        match is_file.then(|| dialects::process::expand_response_file(argument.as_bytes())).flatten() {
            Some(inner) => {
                words.extend(inner.into_iter().map(|text| Word { text: OsString::from_vec(text), is_from_file: true }))
            }
            None => words.push(Word { text: argument, is_from_file: false }),
        }
    }
    words
}

/// The arguments for a child. Words from a file go back into one, as they may be more than a command
/// line holds, and their own file may be a pipe that we have emptied.
pub fn collapse(words: &[Word]) -> io::Result<Vec<OsString>> {
    let mut arguments = Vec::new();
    for run in words.chunk_by(|left, right| left.is_from_file && right.is_from_file) {
        arguments.push(if run[0].is_from_file {
            store(run.iter().map(|word| &word.text))?
        } else {
            run[0].text.clone()
        });
    }
    Ok(arguments)
}

/// Puts words into a file in memory, which children inherit, and returns the argument that names it.
pub fn store<'w>(words: impl IntoIterator<Item = &'w OsString>) -> io::Result<OsString> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word.as_bytes() {
            if matches!(byte, b'"' | b'\\') {
                text.push(b'\\');
            }
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    let mut file = File::from(memfd_create("offload-flang-arguments", MemfdFlags::empty())?);
    file.write_all(&text)?;
    Ok(format!("@/proc/self/fd/{}", file.into_raw_fd()).into())
}
