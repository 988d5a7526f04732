//! Our own options, picked out of flang's command line.

use super::response::Word;
use crate::{
    Pipeline,
    passes::{CHECK, DEFAULT, OVERLAP, Pass, REPAIR},
    report::ReportFormat,
};
use clap::{CommandFactory, Parser, ValueEnum, builder::PossibleValuesParser};
use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::PathBuf};

/// A drop-in flang that keeps the data of deferred targets alive, and makes map clauses correct and cheap.
/// It takes all of flang's options, and these.
#[derive(Parser)]
#[command(
    name = "offload-flang",
    override_usage = "offload-flang [OPTIONS] [FLANG OPTIONS] FILE...",
    version,
    no_binary_name = true,
    args_override_self = true,
    disable_help_flag = true,
    disable_version_flag = true
)]
pub struct Options {
    /// Overlap large transfers with independent host work
    #[arg(long)]
    offload_overlap: bool,
    /// Warn of storage that can die while it is mapped; with =error, fail the compile
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, require_equals = true, default_missing_value = "warning")]
    offload_check: Option<Level>,
    /// Tell what each construct moves and what the passes did, on standard output
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub offload_report: Option<ReportFormat>,
    /// Run only these of the default passes, in their usual order; `none` runs none
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_names(&["none"]))]
    offload_passes: Option<Vec<String>>,
    /// Switch these passes off
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_names(&[]), hide_possible_values = true)]
    offload_disable_pass: Vec<String>,
    /// Leave delayed privatization off; flang then refuses private and firstprivate on target
    #[arg(long)]
    pub offload_no_delayed_privatization: bool,
    /// The flang to run, of version 22
    #[arg(long, value_name = "PATH", env = "OFFLOAD_FLANG")]
    pub offload_flang: Option<PathBuf>,
    /// Take the module from flang's IR dump, as is done anyway when flang is linked statically
    #[arg(long)]
    pub offload_use_dump: bool,
    /// Print our version; --version prints flang's
    #[arg(long, action = clap::ArgAction::Version)]
    offload_version: (),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Level {
    Warning,
    Error,
}

fn pass_names(more: &'static [&'static str]) -> PossibleValuesParser {
    PossibleValuesParser::new(DEFAULT.iter().map(|pass| pass.name).chain(more.iter().copied()))
}

impl Options {
    /// Returns our options and flang's arguments. Exits, as clap does, after a usage error.
    pub fn extract(words: Vec<Word>) -> (Self, Vec<Word>) {
        let command = Self::command();
        let find = |word: &OsStr| {
            let name = word.as_bytes().strip_prefix(b"--")?.split(|&byte| byte == b'=').next()?;
            command.get_arguments().find(|option| option.get_long().is_some_and(|long| long.as_bytes() == name))
        };
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let Some(option) = find(&word.text) else {
                theirs.push(word);
                continue;
            };
            let takes_next = option.get_action().takes_values()
                && !option.is_require_equals_set()
                && !word.text.as_bytes().contains(&b'=');
            ours.push(word.text);
            if takes_next {
                ours.extend(words.next().map(|value| value.text));
            }
        }
        (Self::parse_from(ours), theirs)
    }

    /// The default passes that are switched on.
    fn chosen(&self) -> impl Iterator<Item = &'static Pass> {
        let is_among = |names: &[String], name| names.iter().any(|known| known == name);
        DEFAULT.iter().filter(move |pass| {
            self.offload_passes.as_ref().is_none_or(|only| is_among(only, pass.name))
                && !is_among(&self.offload_disable_pass, pass.name)
        })
    }

    /// Whether the passes may add dependences, whose translation then needs our repair.
    pub fn has_passes(&self) -> bool {
        self.chosen().next().is_some()
    }

    /// The checker comes first, so that it speaks of the program as it was written. The repair runs
    /// beside any other pass, or to switch one off could give a result that stock flang does not.
    pub fn pipeline(&self, has_no_private_clauses: bool) -> Pipeline {
        let check = self.offload_check.map(|level| (CHECK, level == Level::Error));
        let is_off = self.offload_passes.as_ref().is_some_and(|only| only.iter().all(|name| name == "none"));
        let repair = (!is_off).then_some((REPAIR, has_no_private_clauses));
        let rest = self.chosen().chain(self.offload_overlap.then_some(OVERLAP)).map(|pass| (pass, false));
        Pipeline::of(check.into_iter().chain(repair).chain(rest))
    }
}
