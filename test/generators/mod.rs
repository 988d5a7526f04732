//! What `test/differential/` and `test/solvers/` share: how a generated program is split into files, compiled, run
//! and judged.

mod build;
mod difference;
mod map_log;
mod program;
mod split;

pub use build::{Build, Level, Stock};
pub use difference::{Difference, Kind, verdict};
pub use map_log::MapLog;
pub use program::{Program, Run, keep_failure};
pub use split::{LAST_FILE, Split, Unit, main_program};

use std::ops::Range;

/// Splits the seeds at the multiples of a program's size, so that a routine meets the same builds when it runs alone.
pub fn batches(mut seeds: Range<u64>, size: u64) -> Vec<Range<u64>> {
    let mut batches = Vec::new();
    while !seeds.is_empty() {
        let end = seeds.start.saturating_add(size - seeds.start % size).min(seeds.end);
        batches.push(seeds.start..end);
        seeds.start = end;
    }
    batches
}
