//! One run of a job. What we have to say of it is held back, since a second run on respelt directives may take its place.

use super::{
    handover::{Handover, Side},
    jobs::Job,
    messages::{blocks, contains, tells_of_wrong_code},
    options::Options,
    runner::{Finished, Held, Runner},
};
use std::{io, os::unix::process::ExitStatusExt, path::Path};

pub struct Attempt {
    pub finished: Finished,
    pub held: Held,
}

impl Attempt {
    /// `source` is the user's file, even if the job reads another text. With a `side`, our passes get the module.
    pub fn run(runner: &Runner, job: &Job, source: &Path, side: Option<Side>, options: &Options) -> io::Result<Self> {
        let held = Held::new()?;
        let finished = match side {
            Some(side) => Handover { runner, job, source, options, side, held: &held }.run()?,
            None => runner.run_job(job)?,
        };
        Ok(Self { finished, held })
    }

    /// Whether flang has stopped with an error of its own, or has left out a part of the program.
    pub fn is_refused(&self) -> bool {
        let Finished { status, messages } = &self.finished;
        tells_of_wrong_code(messages)
            || (!status.success() && (contains(messages, b"error: ") || status.signal().is_some()))
    }

    /// Those of flang's errors that an earlier attempt has not given at the same line.
    pub fn errors_beyond(&self, earlier: &Self) -> Vec<u8> {
        let known: Vec<_> = blocks(&earlier.finished.messages).filter_map(error_of).collect();
        let is_fresh = |block: &&[u8]| error_of(block).is_some_and(|error| !known.contains(&error));
        blocks(&self.finished.messages).filter(is_fresh).flatten().copied().collect()
    }
}

/// An error's line, if it has one, and its text. Columns differ between a file and its preprocessed text.
/// None for other messages, and for the headings that flang puts above its errors.
fn error_of(block: &[u8]) -> Option<(Option<u32>, String)> {
    let block = String::from_utf8_lossy(block);
    let headline = block.lines().next().filter(|headline| headline.contains("error: "))?;
    let is_heading = ["Semantic errors in ", "Could not parse "].iter().any(|heading| headline.contains(heading));
    let line = headline.split(':').find_map(|part| part.parse().ok());
    Some((line, headline.rsplit(": ").next().filter(|_| !is_heading)?.into()))
}
