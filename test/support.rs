//! What the test targets share.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Where the LLVM that we are built against is installed.
pub fn llvm() -> &'static Path {
    Path::new(option_env!("MLIR_SYS_220_PREFIX").unwrap_or("/usr/lib/llvm-22"))
}

/// The files under `folder`, at any depth, that have one of the `extensions`. `Inputs` folders hold
/// what other tests read.
pub fn files_under(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("Inputs") {
            found.extend(files_under(&path, extensions));
        } else if extensions.iter().any(|&extension| path.extension().is_some_and(|own| own == extension)) {
            found.push(path);
        }
    }
    found.sort();
    found
}
