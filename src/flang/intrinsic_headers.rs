//! `omp_lib.h` lies among flang's intrinsic modules, where flang does not look for an included file.

use super::jobs::Job;
use std::path::Path;

/// Makes the job search that folder, after all of the user's.
pub fn supply(job: &mut Job) {
    let Ok(flang) = Path::new(&job.0[0]).canonicalize() else { return };
    let folder = flang.ancestors().nth(2).map(|prefix| prefix.join("include/flang"));
    if let Some(folder) = folder.filter(|folder| folder.join("omp_lib.h").is_file()) {
        // With -I, the folder's modules would not count as intrinsic.
        job.append(["-fintrinsic-modules-path".into(), folder.into()]);
    }
}
