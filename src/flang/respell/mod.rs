//! Respells the directives that flang refuses as exact equivalents that it takes.
//!
//! The rules work on flang's preprocessed text, and flang itself tells them what it objects to. The result goes to a
//! job's standard input, with markers that name the user's files and lines.

mod construct;
mod directive;
mod front_end;
mod rules;
mod site;
mod source;
mod text;
pub mod workarounds;

use super::{jobs::Job, runner::Runner};
use crate::diagnostic::{Diagnostic, Severity};
use front_end::{Complaint, FrontEnd};
use rules::Rule;
use site::{Site, Verdict};
use source::Source;
use std::{ffi::OsString, io};

/// What the rules have made of a job's source.
#[derive(Clone, Default)]
pub struct Respelling {
    /// None if nothing has been respelt.
    pub text: Option<Vec<u8>>,
    /// A remark for each change, in the order of the source.
    pub remarks: Vec<Diagnostic>,
    /// A note for each directive that a rule has left alone.
    pub declined: Vec<Diagnostic>,
    /// The preprocessor's warnings, which a compile of `text` does not give.
    pub messages: Vec<u8>,
    preprocessed: Vec<u8>,
    triples: Vec<String>,
    options: Vec<&'static str>,
}

impl Respelling {
    /// A device's job passes what has been made for the host's, so that both get the same directives.
    pub fn of(runner: &Runner, job: &Job, host: Option<&Self>) -> io::Result<Self> {
        let flang = FrontEnd { runner, job };
        let output = flang.preprocess()?;
        if let Some(host) = host.filter(|host| host.preprocessed == output.stdout) {
            return Ok(host.clone());
        }
        let mut original = Source::read(&output.stdout);
        if job.last_of(&["-fbackslash", "-fno-backslash"]) != Some("-fbackslash") {
            original.halve_backslashes();
        }
        if !output.status.success() || !(0..original.len()).any(|line| original.is_directive(line)) {
            return Ok(Self::default());
        }
        let triples = host.map_or_else(|| job.triples(), |host| host.triples.clone());
        let result = Self { messages: output.stderr, preprocessed: output.stdout, triples, ..Self::default() };
        let mut work = Work { flang, source: original.clone(), result };
        work.run()?;
        let Work { flang, source, mut result } = work;
        if !result.remarks.is_empty() {
            if !flang.reads_alike(&original)? {
                let text =
                    "no directive is respelt, as flang does not read its own preprocessed text as it reads this file";
                return Ok(Self { declined: vec![Diagnostic::note_in_file(job.input(), text)], ..Self::default() });
            }
            result.text = Some(source.marked());
        }
        for list in [&mut result.remarks, &mut result.declined] {
            list.sort_by(|left, right| (left.location(), left.message()).cmp(&(right.location(), right.message())));
            list.dedup_by_key(|diagnostic| diagnostic.to_string());
        }
        Ok(result)
    }

    /// The job that compiles `text` in place of the user's file.
    pub fn job(&self, runner: &Runner, job: &Job) -> Job {
        let mut job = FrontEnd { runner, job }.job_for_source();
        job.insert(self.options.iter().map(OsString::from));
        job
    }
}

struct Work<'a> {
    flang: FrontEnd<'a>,
    source: Source,
    result: Respelling,
}

impl Work<'_> {
    fn run(&mut self) -> io::Result<()> {
        self.apply(rules::SYNTAX, &[])?;
        // What a metadirective selects may need any of the rules.
        if self.settle()? && (!self.apply(rules::CHOICES, &[])? || self.settle()?) {
            self.apply(rules::LOWERING, &[])?;
        }
        Ok(())
    }

    /// Answers flang's complaints until it has none, and returns whether that came about. It checks in stages, and stops
    /// after one with errors. Each rule removes what it answers, so this ends.
    fn settle(&mut self) -> io::Result<bool> {
        let standing = self.result.declined.len();
        while self.flang.runner.interruption().is_none() {
            self.result.declined.truncate(standing);
            let Some(complaints) = self.flang.complaints(&self.source)? else { return Ok(true) };
            if !self.apply(rules::SEMANTICS, &complaints)? {
                break;
            }
        }
        Ok(false)
    }

    /// Returns whether anything has changed. It works from the end, as a rule may move later lines.
    fn apply(&mut self, rules: &[Rule], complaints: &[Complaint]) -> io::Result<bool> {
        let changes = self.result.remarks.len();
        for line in (0..self.source.len()).rev() {
            for rule in rules {
                let Some(directive) = self.source.directive(line) else { break };
                let is_answered = |complaint: &&Complaint| {
                    complaint.line == line && rule.answers.iter().any(|part| complaint.text.contains(part))
                };
                let complaints: Vec<_> = complaints.iter().filter(is_answered).collect();
                if complaints.is_empty() && !rule.answers.is_empty() {
                    continue;
                }
                let (at, Respelling { triples, options, remarks, declined, .. }) =
                    (Some(self.source.position(line)), &mut self.result);
                let site = Site {
                    source: &mut self.source,
                    line,
                    directive,
                    complaints,
                    flang: &self.flang,
                    triples,
                    options,
                };
                match (rule.apply)(site)? {
                    Verdict::Unconcerned => {}
                    Verdict::Respelt(text) => remarks.push(Diagnostic::new(Severity::Remark, at, text)),
                    Verdict::Declined(reason) => {
                        declined.push(Diagnostic::new(Severity::Note, at, format!("this is not respelt: {reason}")))
                    }
                }
            }
        }
        Ok(self.result.remarks.len() > changes)
    }
}
