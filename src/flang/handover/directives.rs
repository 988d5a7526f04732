//! The directives of a job's source, as flang's preprocessor leaves them.

use super::task::Handover;
use crate::fortran::directive::{Directive, Directives};
use dialects::ir::Position;
use std::{
    path::Path,
    process::Stdio,
    sync::{Arc, LazyLock},
};

/// The preprocessor runs when a pass first asks. It leaves `include` lines alone, so their files are read as they are.
pub fn of(handover: &Handover) -> Option<Directives> {
    let mut command = handover.runner.command(&handover.job.preprocessing()).ok()?;
    let text = LazyLock::new(move || {
        let output = command.stderr(Stdio::null()).output().map(|output| output.stdout);
        String::from_utf8_lossy(&output.unwrap_or_default()).into_owned()
    });
    Some(Arc::new(move |at| find(&text, at).or_else(|| Directive::in_file(at))))
}

/// The text has markers of the forms `#line "file" 12` and `#line 12`.
fn find(text: &str, at: &Position) -> Option<Directive> {
    let (mut lines, mut is_in_file, mut number) = (text.lines(), false, 1);
    loop {
        let from_here = lines.clone();
        let Some(marker) = lines.next()?.strip_prefix("#line ") else {
            if is_in_file
                && number == at.line
                && let Some(directive) = Directive::starting(from_here)
            {
                return Some(directive);
            }
            number += 1;
            continue;
        };
        let (file, line) = marker.rsplit_once(' ').unwrap_or(("", marker));
        if !file.is_empty() {
            is_in_file = Path::new(file.trim_matches('"')).file_name() == at.file.file_name();
        }
        number = line.parse().ok()?;
    }
}
