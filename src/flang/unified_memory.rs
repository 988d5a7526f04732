//! flang forgets `requires unified_shared_memory` in a file that has no code for a device. The file's `declare target`
//! variables would then have copies there, which the kernels of other files would use.

use super::{jobs::Job, messages::contains, runner::Runner};
use crate::fortran::directive::Directive;
use std::{fs, io, process::Stdio};

/// Gives the job flang's option for the requirement, if its source has the directive.
pub fn keep_requirement(runner: &Runner, job: &mut Job) -> io::Result<()> {
    let names_it = |source: Vec<u8>| contains(&source.to_ascii_lowercase(), b"unified_shared_memory");
    if !job.input().is_file() || !fs::read(job.input()).is_ok_and(names_it) {
        return Ok(());
    }
    let output = runner.command(&job.preprocessing())?.stderr(Stdio::null()).output()?.stdout;
    let text = String::from_utf8_lossy(&output);
    let lines: Vec<_> = text.lines().collect();
    let mut directives = (0..lines.len()).filter_map(|start| Directive::starting(lines[start..].iter().copied()));
    if directives.any(|directive| directive.requires_unified_memory()) {
        job.insert(["-fopenmp-force-usm".into()]);
    }
    Ok(())
}
