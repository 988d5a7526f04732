//! Ties each row of `docs/known-faults.md` to a program in `faults/`, and each program there to a row.

use crate::program::Program;
use libtest_mimic::Failed;

const PAGE: &str = include_str!("../../docs/known-faults.md");

pub fn check(programs: &[Program]) -> Result<(), Failed> {
    let mut complaints = Vec::new();
    let mut named = Vec::new();
    for entry in entries() {
        let last_cell = entry.strip_suffix("` |").and_then(|rest| rest.rsplit_once("| `"));
        let name = last_cell.map(|(_, stem)| format!("faults/{stem}.f90"));
        match programs.iter().find(|program| Some(&program.name) == name.as_ref()) {
            Some(program) if program.setting("fails").is_some() => named.push(&program.name),
            Some(program) => complaints.push(format!("{} has no `fails` line", program.name)),
            None => complaints.push(format!("this entry names no program in faults/: {entry}")),
        }
    }
    let unnamed =
        programs.iter().filter(|program| program.name.starts_with("faults/") && !named.contains(&&program.name));
    complaints.extend(unnamed.map(|program| format!("no entry stands for {}", program.name)));
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

/// The rows of the tables and the items of any list, outside the section on our own limits.
fn entries() -> impl Iterator<Item = &'static str> {
    let sections = PAGE.split("\n## ").filter(|section| !section.starts_with("Our own"));
    let is_heading = |line: &str| line.starts_with("| Code |") || line.starts_with("| --- |");
    sections
        .flat_map(str::lines)
        .filter(move |line| line.starts_with("- ") || line.starts_with('|') && !is_heading(line))
}
