//! Gets a job's module out of flang, runs our passes on it, and lets flang go on with the result.
//!
//! flang has no flag to stop before its own preparation pass. So a small library, preloaded into the
//! job, takes that pass's place. It cannot load into a flang that is linked statically, and the
//! module then comes from flang's IR dump.

mod directives;
mod dump;
mod preload;
mod task;
mod transform;

pub use task::{Handover, Side};

use super::runner::Finished;
use std::io;

impl Handover<'_> {
    pub fn run(&self) -> io::Result<Finished> {
        let preloaded = if self.options.offload_use_dump { None } else { preload::run(self)? };
        preloaded.map_or_else(|| dump::run(self), Ok)
    }
}
