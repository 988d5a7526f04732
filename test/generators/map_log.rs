//! Reads what libomptarget logs of its table of mapped data. Asking `omp_target_is_present` would let the address of
//! a local escape, and so hide the faults that depend on what LLVM may assume of it.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct MapLog {
    /// The size of each entry that the run has made.
    pub created: Vec<usize>,
    /// The sizes of those that it has not removed.
    pub left: Vec<usize>,
}

impl MapLog {
    /// The setting under which a run logs each entry that it makes or removes.
    pub const SETTING: &str = "LIBOMPTARGET_INFO=8";

    /// The lines of two threads can run into each other, so this looks for the messages and not for lines.
    pub fn parse(messages: &str) -> Self {
        let (mut created, mut live) = (Vec::new(), BTreeMap::new());
        for (position, phrase) in messages.match_indices(" map entry with ") {
            let (before, fields) = (&messages[..position], &messages[position + phrase.len()..]);
            let field = |name: &str| fields.split_once(name)?.1.split(',').next();
            let (Some(address), Some(Ok(size))) = (field("HstPtrBegin="), field("Size=").map(str::parse)) else {
                continue;
            };
            if before.ends_with("Creating new") {
                created.push(size);
                live.insert(address, size);
            } else if before.ends_with("Removing") {
                live.remove(address);
            }
        }
        Self { created, left: live.into_values().collect() }
    }

    pub fn has_line(line: &str) -> bool {
        line.contains("omptarget device 0 info:") || line.contains(" map entry with ")
    }
}
