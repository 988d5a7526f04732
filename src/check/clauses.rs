//! Reads a directive in the source, for what the IR does not tell. flang lowers a scalar that is in no clause
//! just as one that is `firstprivate`.

use dialects::ir::Op;
use std::fs;

/// Whether a clause of this kind lists the variable. None if the source cannot be read.
pub fn lists(directive: Op, clause: &str, variable: &str) -> Option<bool> {
    let at = directive.location().position()?;
    let source = String::from_utf8_lossy(&fs::read(&at.file).ok()?).to_lowercase();
    let lines = source.lines().skip(at.line.checked_sub(1)? as usize);
    // The next directive may be taken in too.
    let lines: Vec<_> = lines.map_while(|line| Some(line.split_once("$omp")?.1)).collect();
    let mut items = Vec::new();
    for rest in lines.join(" ").split(clause).skip(1) {
        let list = rest.split(')').next()?;
        items.extend(list.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned));
    }
    (!lines.is_empty()).then(|| items.iter().any(|item| item == variable))
}
