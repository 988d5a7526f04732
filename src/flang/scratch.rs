//! The temporary folder of one command, and what to say when it runs out of space.

use super::messages::contains;
use rustix::{fs::statvfs, io::Errno};
use std::{
    env, fs,
    io::{self, Write},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// What a job prints when it has run out of space.
const SIGNS: [(&str, Errno); 2] = [("No space left on device", Errno::NOSPC), ("Disk quota exceeded", Errno::DQUOT)];

pub struct Scratch(TempDir);

impl Scratch {
    /// flang needs no temporary file for many compiles, and so takes a `TMPDIR` that does not exist.
    pub fn new() -> io::Result<Self> {
        let make_in = |folder: &Path| tempfile::Builder::new().prefix("offload-flang-").tempdir_in(folder);
        let wanted = env::temp_dir();
        let made = make_in(&wanted).or_else(|error| {
            make_in(Path::new("/tmp")).or_else(|_| make_in(Path::new("."))).map_err(|_| cannot_write(&wanted, error))
        });
        made.map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Makes a file here, and returns its path.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let file = self.path().join(name);
        fs::write(&file, bytes).map_err(|error| self.blame(error))?;
        Ok(file)
    }

    /// Names the folder in an error that has come from writing to it.
    pub fn blame(&self, error: io::Error) -> io::Error {
        cannot_write(self.path().parent().unwrap_or(self.path()), error)
    }

    /// Fails if the folder has no room for one more byte.
    fn check_room(&self) -> io::Result<()> {
        let probe = tempfile::tempfile_in(self.path()).and_then(|mut file| file.write_all(&[0]));
        probe.map_err(|error| self.blame(error))
    }

    /// The error behind the failure of a job that was to write `output`, if that was for want of space here.
    pub fn shortage(&self, output: Option<&Path>, messages: &[u8]) -> Option<io::Error> {
        // A job removes its unfinished output, so there may be room again.
        self.check_room().err().or_else(|| {
            let (_, error) = SIGNS.into_iter().find(|(sign, _)| contains(messages, sign.as_bytes()))?;
            (!output.is_some_and(|output| self.has_more_room_than(output))).then(|| self.blame(error.into()))
        })
    }

    /// Whether `file` goes to another file system, which is the fuller one.
    fn has_more_room_than(&self, file: &Path) -> bool {
        let measure = |folder: &Path| {
            let system = statvfs(folder).ok()?;
            Some((folder.metadata().ok()?.dev(), system.f_bavail.saturating_mul(system.f_frsize)))
        };
        let theirs = std::path::absolute(file).ok().and_then(|file| measure(file.parent()?));
        measure(self.path()).zip(theirs).is_some_and(|(ours, theirs)| ours.0 != theirs.0 && ours.1 > theirs.1)
    }
}

fn cannot_write(folder: &Path, error: io::Error) -> io::Error {
    let text = format!("cannot write to the temporary folder '{}': {error}; TMPDIR can name another", folder.display());
    io::Error::new(error.kind(), text)
}
