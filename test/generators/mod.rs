//! What `test/differential/` and `test/solvers/` share: how a generated program is split into files, compiled, run
//! and judged.

mod build;
mod difference;
mod map_log;
mod program;
mod seeds;
mod split;

pub use build::{Build, Device, Level, Maker, Stock};
pub use difference::{Difference, Kind, verdict};
pub use map_log::MapLog;
pub use program::{Program, Run, keep_failure};
pub use seeds::{SeedOptions, Share};
pub use split::{LAST_FILE, Split, Unit, main_program};
