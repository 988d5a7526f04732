//! The objects and archives of a link.

use super::jobs::Job;
use std::{
    ffi::{OsStr, OsString},
    fs,
    io::Read,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// The type of an ELF file that is an object.
const RELOCATABLE: u8 = 1;

/// The first whose bytes `are_wanted`. A shared library does not count, as it has its own runtimes and images. The
/// linker speaks of a file that cannot be read.
pub fn find(link: &Job, mut are_wanted: impl FnMut(&[u8]) -> bool) -> Option<PathBuf> {
    let mut is_wanted = |file: &Path| fs::read(file).is_ok_and(|bytes| are_wanted(&bytes));
    files(link).map(|(_, file)| file).find(|file| match header(file) {
        Some(header) if header.starts_with(b"!<thin>\n") => members(file).iter().any(|member| is_wanted(member)),
        Some(header) if header.starts_with(b"\x7fELF") => header[16] == RELOCATABLE && is_wanted(file),
        Some(header) => (header.starts_with(b"!<arch>\n") || header.starts_with(b"BC")) && is_wanted(file),
        None => false,
    })
}

/// Each archive, with the position of the argument that names it.
pub fn archives(link: &Job) -> impl Iterator<Item = (usize, PathBuf)> {
    let is_archive = |start: [u8; 17]| start.starts_with(b"!<arch>\n") || start.starts_with(b"!<thin>\n");
    files(link).filter(move |(_, file)| header(file).is_some_and(is_archive))
}

fn files(link: &Job) -> impl Iterator<Item = (usize, PathBuf)> {
    let apart = link.0.windows(2).filter(|pair| pair[0] == "-L").map(|pair| &*pair[1]);
    let folders: Vec<_> = apart.chain(link.values_after("-L")).map(Path::new).collect();
    let find = move |name: &[u8]| {
        let archive = match name.strip_prefix(b":") {
            Some(exact) => OsStr::from_bytes(exact).into(),
            None => OsString::from_iter(["lib".as_ref(), OsStr::from_bytes(name), ".a".as_ref()]),
        };
        folders.iter().map(|folder| folder.join(&archive)).find(|file| file.is_file())
    };
    let file = move |word: &OsString| match word.as_bytes().strip_prefix(b"-l") {
        Some(name) if name.starts_with(b"flang_rt") => None,
        Some(name) => find(name),
        None => Some(PathBuf::from(word)).filter(|file| file.is_file() && Some(&**file) != link.output()),
    };
    link.0.iter().enumerate().skip(1).filter_map(move |(position, word)| Some((position, file(word)?)))
}

fn header(file: &Path) -> Option<[u8; 17]> {
    let mut bytes = [0; 17];
    fs::File::open(file).and_then(|mut file| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}

/// A thin archive has the paths of its members as lines that end in a slash.
fn members(archive: &Path) -> Vec<PathBuf> {
    let bytes = fs::read(archive).unwrap_or_default();
    let names = bytes.split(|&byte| byte == b'\n').filter_map(|line| line.strip_suffix(b"/"));
    names.map(|name| archive.with_file_name("").join(OsStr::from_bytes(name))).collect()
}
