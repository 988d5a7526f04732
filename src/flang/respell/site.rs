//! What a rule works on, and what it answers.

use super::{
    directive::Directive,
    front_end::{Complaint, FrontEnd},
    source::Source,
};
use std::io;

/// One directive. A rule decides everything before it edits the source, and moves no earlier line.
pub struct Site<'a> {
    pub source: &'a mut Source,
    pub line: usize,
    /// A copy, which the rule may change and then `write`.
    pub directive: Directive,
    /// What flang has said of it that the rule answers.
    pub complaints: Vec<&'a Complaint>,
    pub flang: &'a FrontEnd<'a>,
    /// The triples of the host and then of each device.
    pub triples: &'a [String],
    /// The options that the compile needs from now on.
    pub options: &'a mut Vec<&'static str>,
}

pub enum Verdict {
    /// The rule is not about this directive.
    Unconcerned,
    /// What has been done, for a remark.
    Respelt(String),
    /// Why there may be no exact equivalent.
    Declined(&'static str),
}

pub type Outcome = io::Result<Verdict>;

impl Site<'_> {
    /// Puts the changed directive in the source.
    pub fn write(self, remark: impl Into<String>) -> Outcome {
        self.source.set(self.line, &self.directive);
        Ok(Verdict::Respelt(remark.into()))
    }

    /// The variables that flang has named.
    pub fn named(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.complaints.iter().filter_map(|complaint| complaint.name()).map(String::from).collect();
        names.sort();
        names.dedup();
        names
    }
}

pub fn decline(reason: &'static str) -> Outcome {
    Ok(Verdict::Declined(reason))
}
