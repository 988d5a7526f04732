//! `omp_lib.h` lies among flang's intrinsic modules, where flang does not look for an included file.

use super::{jobs::Job, scratch::Scratch};
use std::{fs, os::unix::fs::symlink, path::Path};

const HEADER: &str = "omp_lib.h";

/// Makes the job find it, after all of the user's folders. It gets a folder of its own: modules that flang finds on a
/// search path do not count as intrinsic, and calls such as `c_associated` would then not link.
pub fn supply(job: &mut Job, scratch: &Scratch) {
    let Ok(flang) = Path::new(&job.0[0]).canonicalize() else { return };
    let Some(header) = flang.ancestors().nth(2).map(|prefix| prefix.join("include/flang").join(HEADER)) else { return };
    let folder = scratch.path().join("include");
    // A file that does not include it must compile even if this fails.
    if folder.is_dir() || fs::create_dir(&folder).and_then(|()| symlink(header, folder.join(HEADER))).is_ok() {
        job.append(["-fintrinsic-modules-path".into(), folder.into()]);
    }
}
