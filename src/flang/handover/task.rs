//! One job whose module is to be handed over, and what the user has asked of it.

use crate::Pipeline;
use crate::flang::{
    jobs::Job,
    options::Options,
    runner::{Finished, Held, Runner},
};
use std::path::{Path, PathBuf};

/// Whose module a job compiles.
#[derive(Clone)]
pub enum Side {
    /// The kernel plan goes to this file. With none, the device jobs are not ours, and no kernel may change.
    Host(Option<PathBuf>),
    /// The kernel plan is in this file, if the host has kernels.
    Device(Option<PathBuf>),
}

pub struct Handover<'a> {
    pub runner: &'a Runner,
    pub job: &'a Job,
    /// The user's file. The job may read it respelt, from standard input.
    pub source: &'a Path,
    pub held: &'a Held,
    pub options: &'a Options,
    pub side: Side,
}

impl Handover<'_> {
    pub(super) fn pipeline(&self) -> Pipeline {
        match self.side {
            Side::Host(_) => self.options.pipeline(self.job),
            Side::Device(_) => {
                self.options.device_pipeline(self.job.is_for_cpu_device(), self.job.has_fortran_runtime())
            }
        }
    }

    /// The checker, if the user has asked for it.
    pub(super) fn checks(&self) -> Option<Pipeline> {
        self.options.checks().filter(|_| matches!(self.side, Side::Host(_)))
    }

    /// With `-save-temps`, the start of the names of the files that we keep.
    pub(super) fn kept_stem(&self) -> Option<PathBuf> {
        let job = self.job;
        let folder = match (job.has("-save-temps=obj"), job.has("-save-temps=cwd") || job.has("-save-temps")) {
            (true, _) => job.output().and_then(Path::parent).unwrap_or(Path::new("")),
            (false, true) => Path::new(""),
            (false, false) => return None,
        };
        Some(folder.join(self.source.file_stem()?))
    }

    /// What a job that ended well must be told if it has not been through our hands.
    pub(super) fn never_ran(&self, messages: Vec<u8>) -> Finished {
        let error = crate::Diagnostic::in_file(self.source, "flang compiled this file without running our passes")
            .help("an option such as -mmlir --disable-fir-to-llvmir, or a flang that is not stock, has left them out");
        self.runner.say(&error);
        Finished::failure(messages)
    }
}
