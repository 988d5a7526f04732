//! Runs the jobs of one command line in order, and carries each kernel plan from the host's job to the devices'.

use super::{
    attempt::Attempt,
    cpu_device, dynamic_types,
    gpu::{self, Device},
    handover::Side,
    host_runtime, intrinsic_headers,
    jobs::{Job, is_cpu_triple},
    messages::{contains, tells_of_wrong_code},
    old_objects,
    options::Options,
    repeated_archives, residency,
    respell::{Respelling, workarounds},
    runner::{Finished, Runner},
    unified_memory,
};
use crate::{diagnostic::Diagnostic, driver::files, passes::UNIFIED_VARIABLES};
use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
};

pub struct Compilation<'a> {
    pub runner: &'a mut Runner,
    pub options: &'a Options,
    pub is_verbose: bool,
    /// The output of each host job so far, with the file for its plan. None if no plans are written.
    pub plans: Option<Vec<(PathBuf, PathBuf)>>,
    /// The output of each host job so far whose directives have been respelt.
    pub respelt: Vec<(PathBuf, Respelling)>,
}

impl Compilation<'_> {
    /// Returns the exit code. As with flang, a failure skips only the jobs that need its output.
    pub fn run(mut self, mut jobs: Vec<Job>) -> io::Result<u8> {
        self.require_cpu_device(jobs.iter().filter_map(Job::device_triple).find(|triple| !is_cpu_triple(triple)))?;
        if self.options.has_passes() || self.options.offload_simulate {
            gpu::compile::keep_bitcode(&mut jobs);
        }
        let (mut code, mut missing) = (0, Vec::<PathBuf>::new());
        for mut job in jobs {
            let is_skipped = missing.iter().any(|file| job.mentions(file));
            if !is_skipped {
                if self.runner.interruption().is_some() {
                    break;
                }
                let own_code = self.run_job(&mut job)?;
                if own_code == 0 {
                    continue;
                }
                code = if code == 0 { own_code } else { code };
            }
            if let Some(output) = job.output() {
                // An object from an earlier compile must not pass for this one's.
                let is_file = output != Path::new("-") && output.symlink_metadata().is_ok_and(|file| file.is_file());
                if is_file && (!is_skipped || job.is_front_end()) {
                    let _ = fs::remove_file(output);
                }
                missing.push(output.into());
            }
        }
        Ok(code)
    }

    fn run_job(&mut self, job: &mut Job) -> io::Result<u8> {
        self.adapt(job)?;
        let side = self.side(job);
        let is_on_cpu = matches!(side, Some(Side::Device(_))) && job.is_for_cpu_device();
        let _plugins = if is_on_cpu {
            cpu_device::add_plugins(job, self.options)?
        } else {
            residency::add_plugin(self.runner, job, self.options)?
        };
        let (Attempt { mut finished, held }, notes) = self.attempt(job, side)?;
        let report = held.release()?;
        let missing = gpu::missing::take_errors(&mut finished);
        if !missing.is_empty() {
            missing.iter().for_each(|diagnostic| self.runner.say(diagnostic));
            return Ok(1);
        }
        self.runner.show(&finished.messages);
        notes.iter().for_each(|note| self.runner.say(note));
        if !report.is_empty()
            && let Err(error) = files::show(&report, job.output().unwrap_or(job.input()))
        {
            self.runner.say(&error);
            return Ok(1);
        }
        if !finished.status.success() {
            let shortage = self.runner.scratch().shortage(job.output(), &finished.messages);
            let cause =
                shortage.map(|error| Diagnostic::general(error.to_string())).or_else(|| explain(job, &finished));
            cause.iter().for_each(|diagnostic| self.runner.say(diagnostic));
            return Ok(finished.status.code().filter(|_| job.is_front_end()).map_or(1, |code| code as u8));
        }
        if job.is_front_end() && tells_of_wrong_code(&finished.messages) {
            let text = "flang has left out what it could not compile, so the program would be wrong";
            self.runner.say(&Diagnostic::in_file(job.input(), text).help("correct the error above"));
            return Ok(1);
        }
        Ok(0)
    }

    /// Runs the job and, if flang refuses the source, runs it again with its directives respelt. Returns the attempt that
    /// counts, and the notes that follow its messages.
    fn attempt(&mut self, job: &Job, side: Option<Side>) -> io::Result<(Attempt, Vec<Diagnostic>)> {
        // A device's directives are respelt just where the host's have been, or its kernels could differ from the host's.
        if let Some((_, host)) = self.respelt.iter().rfind(|(host, _)| job.host_bitcode() == Some(host)) {
            let respelling = Respelling::of(self.runner, job, Some(host))?;
            return Ok((self.attempt_on(&respelling, job, side)?, Vec::new()));
        }
        let first = self.attempt_on(&Respelling::default(), job, side.clone())?;
        if !job.checks_openmp() || !first.is_refused() || self.runner.interruption().is_some() {
            return Ok((first, Vec::new()));
        }
        let follows_host = job.is_for_device() && self.plans.is_some();
        let has_printed = first.finished.status.success() && job.output() == Some(Path::new("-"));
        let respelling = if self.options.offload_no_respelling || follows_host || has_printed {
            Respelling::default()
        } else {
            Respelling::of(self.runner, job, None)?
        };
        if respelling.text.is_none() {
            let notes = [respelling.declined, advice(job, &first)].concat();
            return Ok((first, notes));
        }
        if let Some(Side::Host(Some(plan))) = &side {
            let _ = fs::remove_file(plan);
        }
        let mut second = self.attempt_on(&respelling, job, side)?;
        if second.is_refused() {
            // flang's own errors stand. The remarks tell which of them need no change.
            let notes = [respelling.remarks, respelling.declined, advice(job, &second)].concat();
            second.finished.messages = [first.finished.messages.clone(), second.errors_beyond(&first)].concat();
            return Ok((second, notes));
        }
        self.runner.show(&respelling.messages);
        let notes = if self.options.offload_show_respelling { respelling.remarks.clone() } else { Vec::new() };
        self.respelt.extend(job.output().map(|output| (output.into(), respelling)));
        Ok((second, notes))
    }

    /// Runs the job on the respelt text or, if there is none, as it is.
    fn attempt_on(&mut self, respelling: &Respelling, job: &Job, side: Option<Side>) -> io::Result<Attempt> {
        let (source, options, is_verbose) = (job.input(), self.options, self.is_verbose);
        let run = |runner: &Runner, job: &Job| {
            if is_verbose {
                let _ = io::stderr().write_all(&job.line());
            }
            Attempt::run(runner, job, source, side, options)
        };
        match &respelling.text {
            Some(text) => self.runner.with_input(text, |runner| run(runner, &respelling.job(runner, job))),
            None => run(self.runner, job),
        }
    }

    /// None if we have nothing to do with the job's module.
    fn side(&mut self, job: &Job) -> Option<Side> {
        if !job.translates_openmp() {
            return None;
        }
        if job.is_for_device() {
            let (_, plan) = self.plans.as_ref()?.iter().rfind(|(host, _)| job.host_bitcode() == Some(host))?;
            return Some(Side::Device(plan.exists().then(|| plan.clone())));
        }
        let Some((plans, output)) = self.plans.as_mut().zip(job.output()) else { return Some(Side::Host(None)) };
        let plan = self.runner.scratch().path().join(format!("plan-{}.json", plans.len()));
        plans.push((output.into(), plan.clone()));
        Some(Side::Host(Some(plan)))
    }

    fn adapt(&self, job: &mut Job) -> io::Result<()> {
        if job.lowers_openmp() && !self.options.offload_no_delayed_privatization {
            job.delay_privatization();
        }
        if job.reads_openmp() {
            intrinsic_headers::supply(job, self.runner.scratch());
        }
        // With -save-temps, flang 22 asks itself to assemble, which only clang can.
        if job.has("-cc1as") {
            job.0[0] = Path::new(&job.0[0]).with_file_name("clang").into();
        }
        if let Some(question) = job.asking_for_version() {
            *job = question;
        }
        if job.links_devices() {
            if self.is_verbose {
                job.quieten_host_link();
            }
            old_objects::refuse(job)?;
            repeated_archives::hide(job, self.runner.scratch())?;
            let mut devices = self.devices_of(job)?;
            // The wrapper takes an archive's code only for a device that it has met, or a GPU that the driver names.
            if devices.is_empty() {
                job.insert(["--should-extract=generic".into()]);
                devices = self.devices_of(job)?;
            }
            self.require_cpu_device(
                devices.iter().map(|device| &*device.triple).find(|triple| !is_cpu_triple(triple)),
            )?;
            cpu_device::add_runtime(self.runner, job, &devices, self.options)?;
            let types = dynamic_types::add(self.runner, job, &devices)?;
            gpu::link::prepare(self.runner, job, &devices, self.options, &types)?;
            host_runtime::add(self.runner, job, self.options)?;
        }
        if job.packs_images() && self.options.has_passes() {
            cpu_device::carry_runtime(self.runner, job)?;
        }
        gpu::compile::supply_toolkit(job, self.options)?;
        gpu::compile::supply_fortran(self.runner, job, self.options)?;
        if job.lowers_openmp() && self.options.early_repairs().contains(&UNIFIED_VARIABLES.name) {
            unified_memory::keep_requirement(self.runner, job)?;
        }
        Ok(())
    }

    /// The linker matches a triple by its spelling, and that is the one with which each object was
    /// compiled. Only the linker can tell, as the objects may sit in libraries.
    fn devices_of(&self, link: &Job) -> io::Result<BTreeSet<Device>> {
        let mut rehearsal = link.clone();
        rehearsal.insert(["--dry-run".into()]);
        let commands = self.runner.run_job(&rehearsal)?.messages;
        Ok(String::from_utf8_lossy(&commands).lines().filter_map(Device::of_link).collect())
    }

    fn require_cpu_device(&self, other_triple: Option<&str>) -> io::Result<()> {
        let Some(triple) = other_triple.filter(|_| self.options.offload_sanitize) else { return Ok(()) };
        Err(io::Error::other(format!(
            "--offload-sanitize needs the CPU device, and this build is for {triple}: use -fopenmp-targets=x86_64-pc-linux-gnu alone"
        )))
    }
}

/// The manual's workarounds for the errors of an attempt.
fn advice(job: &Job, attempt: &Attempt) -> Vec<Diagnostic> {
    let note = || Diagnostic::note_in_file(job.input(), "if the directive is right, there is a workaround");
    workarounds::of(&attempt.finished.messages).map(|workaround| note().help(workaround)).collect()
}

/// What a failed job's own messages leave unsaid.
fn explain(job: &Job, finished: &Finished) -> Option<Diagnostic> {
    if job.links_devices() && contains(&finished.messages, b"sanitize_must_be_linked") {
        let text = "the link failed because some of its objects were compiled with --offload-sanitize";
        return Some(Diagnostic::general(text).help("link with --offload-sanitize too"));
    }
    let program = Path::new(&job.0[0]).file_name()?.display();
    match finished.status.signal() {
        Some(signal) => Some(Diagnostic::general(format!("{program} was killed by signal {signal}"))),
        None => {
            (!job.is_front_end()).then(|| Diagnostic::general(format!("{program} failed with {}", finished.status)))
        }
    }
}
