//! The directives of a job's source, as flang's preprocessor leaves them.

use super::task::Handover;
use crate::fortran::directive::{Directive, Directives, is_same_line};
use dialects::ir::Position;
use std::{
    path::Path,
    process::Stdio,
    sync::{Arc, LazyLock},
};

/// The preprocessor runs when a pass first asks.
pub fn of(handover: &Handover) -> Option<Directives> {
    let mut command = handover.runner.command(&handover.job.preprocessing()).ok()?;
    Some(Arc::new(LazyLock::new(Box::new(move || {
        let output = command.stderr(Stdio::null()).output().map(|output| output.stdout);
        directives(&String::from_utf8_lossy(&output.unwrap_or_default()))
    }))))
}

/// What the directives at a place may make private, with commas between the names. `place` is as in `12 file.f90`.
/// None if that may be any variable.
pub fn privates_at(directives: &Directives, place: &[u8]) -> Option<String> {
    let place = String::from_utf8_lossy(place);
    let (line, file) = place.split_once(' ')?;
    let place = Position { file: file.into(), line: line.parse().ok()?, column: 1 };
    let there = directives.iter().filter(|(at, _)| is_same_line(at, &place));
    let lists: Vec<_> = there.map(|(_, directive)| directive.all_privates()).collect::<Option<_>>()?;
    (!lists.is_empty()).then(|| lists.concat().join(","))
}

/// The text has markers of the forms `#line "file" 12` and `#line 12`.
fn directives(text: &str) -> Vec<(Position, Directive)> {
    let (mut lines, mut found) = (text.lines(), Vec::new());
    let mut at = Position { file: Default::default(), line: 1, column: 1 };
    loop {
        let from_here = lines.clone();
        let Some(line) = lines.next() else { return found };
        if let Some(marker) = line.strip_prefix("#line ") {
            let (file, number) = marker.rsplit_once(' ').unwrap_or(("", marker));
            if !file.is_empty() {
                at.file = Path::new(file.trim_matches('"')).to_owned();
            }
            at.line = number.parse().unwrap_or(at.line);
        } else {
            found.extend(Directive::starting(from_here).map(|directive| (at.clone(), directive)));
            at.line += 1;
        }
    }
}
