//! Our own options, picked out of flang's command line.

use super::{gpu::Vendor, jobs::Job, response::Word};
use crate::{
    Pipeline,
    passes::{
        self, CALL_LOCATIONS, CHECK_LIFETIMES, CHECK_MAPS, CHECK_RUNTIME_CALLS, CPU_CLAUSES, CPU_PRIVATES,
        DEVICE_REPAIRS, DYNAMIC_TYPES, GPU_MATH, GPU_PASSES, HOST_FIXES, LABEL_MAPS, LINKED_VARIABLES, MAP_DIRECTIONS,
        MERGE_MAPS, OVERLAP, REDUCTION_REPAIRS, REFUSE_GPU_IO, RESIDENCY_PASSES,
    },
    report::ReportFormat,
    rewrite::pass::{Body, Definition, Stage},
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
    /// Warn of mistakes in maps and lifetimes, and with =error fail the compile; name what a GPU lacks of Fortran's runtime
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, require_equals = true, default_missing_value = "warning")]
    offload_check: Option<Level>,
    /// Tell what each construct moves and what the passes did, on standard output
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub offload_report: Option<ReportFormat>,
    /// Make the program print at exit what each construct has launched and copied, or write that to the file OFFLOAD_PROFILE names; for compiling and linking
    #[arg(long)]
    pub offload_profile: bool,
    /// Make kernels on the CPU device stop at data that is not mapped or not written, and warn of stale data; for compiling and linking
    #[arg(long)]
    pub offload_sanitize: bool,
    /// Make the program run its code for an NVIDIA GPU on a simulated one; for linking
    #[arg(long)]
    pub offload_simulate: bool,
    /// Download what this machine lacks to link for these vendors' GPUs into the user's cache, and compile nothing
    #[arg(long, value_name = "VENDORS", value_delimiter = ',', num_args = 0..=1, require_equals = true, default_missing_value = "nvidia")]
    pub offload_fetch: Vec<Vendor>,
    /// Run only the repairs and these of the default passes, in their usual order; `none` runs no pass
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_names(["none"]))]
    offload_passes: Option<Vec<String>>,
    /// Switch these passes or repairs off
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_names(switchable_passes()), hide_possible_values = true)]
    offload_disable_pass: Vec<String>,
    /// Leave delayed privatization off; flang then refuses private and firstprivate on target
    #[arg(long)]
    pub offload_no_delayed_privatization: bool,
    /// Do not respell the directives that flang refuses
    #[arg(long)]
    pub offload_no_respelling: bool,
    /// Say which directives are respelt, and how
    #[arg(long)]
    pub offload_show_respelling: bool,
    /// The flang to run, of version 22
    #[arg(long, value_name = "PATH", env = "OFFLOAD_FLANG")]
    pub offload_flang: Option<PathBuf>,
    /// Take the module from flang's IR dump, as is done anyway when flang is linked statically
    #[arg(long)]
    pub offload_use_dump: bool,
    /// Print our version; --version prints flang's
    #[arg(long, action = clap::ArgAction::Version)]
    offload_version: (),
    /// Whether flang has the option to link no device runtime.
    #[arg(skip)]
    pub declines_gpu_libraries: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Level {
    Warning,
    Error,
}

/// The passes that `--offload-passes` chooses from, in their order.
fn optional_passes() -> impl Iterator<Item = &'static Definition> {
    passes::all().filter(|pass| matches!(pass.stage, Stage::Default | Stage::Optimizing))
}

/// What `--offload-disable-pass` takes beside those.
fn switchable_passes() -> impl Iterator<Item = &'static str> {
    let repairs = passes::all().filter(|pass| pass.stage == Stage::Repair);
    repairs
        .chain([&CPU_PRIVATES, &CPU_CLAUSES, &LINKED_VARIABLES, &DYNAMIC_TYPES])
        .chain(REDUCTION_REPAIRS)
        .chain(HOST_FIXES)
        .chain(GPU_PASSES)
        .map(|pass| pass.name)
}

fn pass_names(more: impl IntoIterator<Item = &'static str>) -> PossibleValuesParser {
    PossibleValuesParser::new(optional_passes().map(|pass| pass.name).chain(more))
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
        let declines_gpu_libraries =
            theirs.iter().any(|word| word.text == "-nogpulib" || word.text == "--no-offloadlib");
        (Self { declines_gpu_libraries, ..Self::parse_from(ours) }, theirs)
    }

    /// The repairs and default passes that are switched on. To choose passes keeps the repairs, as
    /// delayed privatization without them gives results that stock flang does not.
    fn chosen(&self) -> Vec<&'static Definition> {
        let is_among = |names: &[String], name| names.iter().any(|known| known == name);
        let is_wanted = |pass: &Definition| self.offload_passes.as_ref().is_none_or(|only| is_among(only, pass.name));
        let has_repairs = optional_passes().any(is_wanted);
        let mut chosen: Vec<_> = passes::all().collect();
        chosen.retain(|pass| match pass.stage {
            Stage::Repair => has_repairs,
            Stage::Default | Stage::Optimizing => is_wanted(pass),
            Stage::OnRequest => false,
        });
        chosen.retain(|pass| !self.is_disabled(pass));
        chosen
    }

    /// The names of the repairs that the hook makes straight after lowering, for the host and for each device.
    pub fn early_repairs(&self) -> Vec<&'static str> {
        self.chosen().into_iter().filter(|pass| matches!(pass.body, Body::Early(_))).map(|pass| pass.name).collect()
    }

    /// Without any pass, the LLVM IR is left as flang makes it too.
    pub fn has_passes(&self) -> bool {
        !self.chosen().is_empty()
    }

    /// The checker runs apart from the passes, on the whole module as flang has made it.
    pub fn checks(&self) -> Option<Pipeline> {
        self.offload_check
            .map(|level| Pipeline::of([&CHECK_LIFETIMES, &CHECK_MAPS].map(|lint| (lint, level == Level::Error))))
    }

    /// Whether the program follows its own maps and copies as it runs.
    pub fn is_watched(&self) -> bool {
        self.offload_profile || self.offload_sanitize
    }

    /// Whether the kernels of the CPU device get more than one thread.
    pub fn has_parallel_kernels(&self) -> bool {
        self.has_passes() && !self.is_disabled(&CPU_CLAUSES)
    }

    /// Whether a GPU's mathematics goes to its vendor's library.
    pub fn has_gpu_math(&self) -> bool {
        self.has_passes() && !self.declines_gpu_libraries && !self.is_disabled(&GPU_MATH)
    }

    fn is_disabled(&self, pass: &Definition) -> bool {
        self.offload_disable_pass.iter().any(|name| name == pass.name)
    }

    /// What runs on a device's module once it has followed the plan.
    pub fn device_pipeline(&self, is_cpu: bool, has_flang_runtime: bool) -> Pipeline {
        let mut passes = Vec::from_iter(self.offload_check.map(|_| &CHECK_RUNTIME_CALLS));
        if self.has_passes() {
            passes.extend(DEVICE_REPAIRS);
        }
        if is_cpu && self.has_parallel_kernels() {
            passes.extend([&CPU_PRIVATES].into_iter().chain(REDUCTION_REPAIRS).chain([&CPU_CLAUSES]));
        } else if !is_cpu && self.has_passes() {
            passes.extend([&CPU_PRIVATES].into_iter().chain(REDUCTION_REPAIRS).chain(GPU_PASSES));
            passes.retain(|&pass| !has_flang_runtime || *pass != REFUSE_GPU_IO);
        }
        self.switched_on(passes.into_iter().chain([&CALL_LOCATIONS]))
    }

    /// What runs on the host's module.
    pub fn pipeline(&self, job: &Job) -> Pipeline {
        // The sanitizer must see the copies that the source asks for.
        let optimizes = job.optimizes() && !self.offload_sanitize;
        let mut passes = self.chosen();
        passes.retain(|pass| optimizes || pass.stage != Stage::Optimizing);
        passes.retain(|pass| job.can_carry_runtime() || !RESIDENCY_PASSES.contains(pass));
        passes.extend(self.offload_overlap.then_some(&OVERLAP));
        passes.extend(self.is_watched().then_some(&LABEL_MAPS));
        if self.has_passes() {
            // That fix merges the duplicates that only the run can find.
            let merges = passes.contains(&&MERGE_MAPS);
            let fixes = HOST_FIXES.into_iter().filter(|&fix| merges || *fix != MAP_DIRECTIONS);
            passes.extend([&CPU_PRIVATES].into_iter().chain(REDUCTION_REPAIRS).chain(fixes).chain([&DYNAMIC_TYPES]));
        } else {
            // It changes only a module that stock flang refuses.
            passes.push(&CALL_LOCATIONS);
        }
        self.switched_on(passes)
    }

    fn switched_on(&self, passes: impl IntoIterator<Item = &'static Definition>) -> Pipeline {
        Pipeline::of(passes.into_iter().filter(|pass| !self.is_disabled(pass)).map(|pass| (pass, false)))
    }
}
