//! Puts questions to flang, with the options of the job that it has refused. flang knows Fortran, and we do not.

use super::{source::Source, text::squeeze};
use crate::flang::{jobs::Job, runner::Runner};
use std::{
    ffi::OsString,
    io,
    process::{Output, Stdio},
};

/// The extensions of the files that flang reads in fixed form.
const FIXED_FORM: [&str; 8] = ["f", "F", "f77", "ff", "for", "FOR", "fpp", "FPP"];

pub struct FrontEnd<'a> {
    pub runner: &'a Runner,
    pub job: &'a Job,
}

/// An error of flang's parser or semantics.
pub struct Complaint {
    pub line: usize,
    pub text: String,
}

impl Complaint {
    /// The first name in quotes.
    pub fn name(&self) -> Option<&str> {
        self.text.split('\'').nth(1)
    }
}

impl FrontEnd<'_> {
    /// The job, reading a `Source` from standard input. Macros have been expanded, and lines have no limit.
    pub fn job_for_source(&self) -> Job {
        let mut job = self.job.clone();
        let is_fixed = match job.last_of(&["-ffixed-form", "-ffree-form"]) {
            Some(form) => form == "-ffixed-form",
            None => job.input().extension().is_some_and(|own| FIXED_FORM.iter().any(|known| own == *known)),
        };
        let form = if is_fixed { "-ffixed-form" } else { "-ffree-form" };
        job.append([form, "-ffixed-line-length=none", "-nocpp"].map(OsString::from));
        job.set("-x", "f95");
        job.set_input("-");
        job
    }

    pub fn preprocess(&self) -> io::Result<Output> {
        self.runner.command(&self.job.preprocessing())?.output()
    }

    /// Whether flang reads the same program in `source` as in the user's file. That is judged by the parse trees or,
    /// if the file has none, by the text that the parser gets.
    pub fn reads_alike(&self, source: &Source) -> io::Result<bool> {
        let mut action = &["-fdebug-unparse-no-sema"][..];
        let mut original = self.runner.command(&self.job.with_action(action))?.output()?;
        if !original.status.success() {
            // A conditional `include` stays in that text, and its file would be sought in other folders.
            let is_include = |code: &str| code.starts_with("include") && code.ends_with(['\'', '"']);
            let mut lines = (0..source.len()).filter_map(|line| source.code(line)).map(|code| squeeze(&code));
            if lines.any(|code| is_include(&code) && !code.contains("omp_lib.h")) {
                return Ok(false);
            }
            action = &["-E", "-fpreprocess-include-lines", "-fno-reformat"];
            original = self.runner.command(&self.job.with_action(action))?.output()?;
        }
        let ours = self.ask(action, &source.marked())?;
        let lines = |output: &Output| -> Vec<_> {
            output.stdout.split(|&byte| byte == b'\n').map(essence).filter(|line| !line.is_empty()).collect()
        };
        Ok(original.status.success() && ours.status.success() && lines(&original) == lines(&ours))
    }

    /// None if flang finds the source sound.
    pub fn complaints(&self, source: &Source) -> io::Result<Option<Vec<Complaint>>> {
        let answer = self.ask(&["-fsyntax-only"], &source.unmarked())?;
        let complaint = |message: &str| {
            let (place, text) = message.strip_prefix("standard input:")?.split_once(": error: ")?;
            Some(Complaint { line: place.split(':').next()?.parse::<usize>().ok()?.checked_sub(1)?, text: text.into() })
        };
        let messages = String::from_utf8_lossy(&answer.stderr);
        Ok((!answer.status.success()).then(|| messages.lines().filter_map(complaint).collect()))
    }

    /// flang's listing of the source's symbols. It gives none after an error, so all directives but `requires` are left out.
    pub fn symbols(&self, source: &Source) -> io::Result<Option<String>> {
        let mut plain = source.clone();
        for line in (0..source.len()).filter(|&line| source.is_directive(line)) {
            if !source.directive(line).is_some_and(|directive| directive.is("requires")) {
                plain.clear(line);
            }
        }
        let answer = self.ask(&["-fdebug-dump-symbols"], &plain.unmarked())?;
        let listing = String::from_utf8_lossy(&answer.stdout).into_owned();
        Ok((answer.status.success() && !listing.is_empty()).then_some(listing))
    }

    fn ask(&self, action: &[&str], text: &[u8]) -> io::Result<Output> {
        let scratch = self.runner.scratch();
        let modules = tempfile::tempdir_in(scratch.path()).map_err(|error| scratch.blame(error))?;
        let mut job = self.job_for_source().with_action(action);
        job.0.retain(|word| word != "-fcolor-diagnostics");
        job.divert_modules(modules.path());
        let input = std::fs::File::open(scratch.write("question", text)?)?;
        self.runner.command(&job)?.stdin(Stdio::from(input)).output()
    }
}

/// The line without its blanks outside strings, and without any time of day, which `__TIME__` changes between two runs.
fn essence(line: &[u8]) -> Vec<u8> {
    let mut quote = None;
    let is_kept = |&byte: &u8| {
        match (quote, byte) {
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_some() || byte != b' '
    };
    let mut line: Vec<_> = line.iter().copied().filter(is_kept).collect();
    let is_time = |text: &[u8]| matches!(text, [b'"' | b' ', _, _, b':', _, _, b':', _, _, b'"' | b' ']);
    while let Some(start) = line.windows(10).position(is_time) {
        line.drain(start + 1..start + 9);
    }
    line
}
