//! What becomes of a module once a route has brought it to us.

use super::{Handover, Side};
use crate::{
    Driver, Format, Output, Pipeline,
    diagnostic::{Diagnostic, Printer},
    driver::{Failure, Pairing, files, input},
    flang::NAME,
    report::Report,
};
use dialects::{Printing, Source};
use std::{ffi::OsString, path::Path, process::Stdio};

type Outcome<T> = Result<T, Box<Diagnostic>>;

pub enum Delivery<'a> {
    /// flang may go on with the module that it has.
    Unchanged,
    Module(&'a [u8]),
}

impl Handover<'_> {
    /// Runs the passes in a child process, which prints what they have to say. Returns whether it has
    /// called `deliver` with their result.
    pub(super) fn transform(
        &self,
        module: Vec<u8>,
        format: Format,
        deliver: impl FnOnce(Delivery) -> Outcome<()>,
    ) -> bool {
        let work = || {
            let Some(output) = self.run_passes(&input::accept(self.job.input(), module)?, format)? else {
                return Ok(false);
            };
            deliver(if output.bytes.is_empty() { Delivery::Unchanged } else { Delivery::Module(&output.bytes) })?;
            Ok(true)
        };
        files::contain(NAME, self.job.input(), work).inspect_err(|crash| self.runner.say(crash)).unwrap_or(false)
    }

    /// None after errors that have been printed.
    fn run_passes(&self, source: &Source, format: Format) -> Outcome<Option<Output>> {
        let mut driver = self.driver(format)?;
        self.keep("before.mlir", Driver::new(Pipeline::default()), source)?;
        let (mut outcome, mut report) = self.process(&driver, source);
        if outcome.as_ref().is_ok_and(|output| output.asks_about_clauses) && self.compiles_without_delay() {
            driver.pipeline = self.options.pipeline(true);
            (outcome, report) = self.process(&driver, source);
        }
        let diagnostics = outcome.as_ref().map_or_else(|failure| &failure.diagnostics, |output| &output.diagnostics);
        let mut printer = Printer::new(NAME, None);
        diagnostics.iter().for_each(|diagnostic| printer.print(diagnostic));
        let Ok(output) = outcome else { return Ok(None) };

        self.keep("after.mlir", Driver { pairing: driver.pairing, ..Driver::new(driver.pipeline) }, source)?;
        if let (Side::Host(Some(file)), Some(plan)) = (&self.side, &output.plan) {
            // With no kernel to check, the device jobs need not come to us.
            if !plan.kernels.is_empty() {
                files::write(file, plan.to_json().as_bytes())?;
            }
            self.keep_bytes("plan.json", plan.to_json().as_bytes())?;
        }
        if let Some((report, format)) = report.zip(self.options.offload_report) {
            files::show(&report.render(format), self.job.output().unwrap_or(self.job.input()))?;
        }
        Ok(Some(output))
    }

    fn driver(&self, format: Format) -> Outcome<Driver> {
        let (pipeline, pairing) = match &self.side {
            Side::Host(None) => (self.options.pipeline(false), Pairing::Unedited),
            Side::Host(Some(_)) => (self.options.pipeline(false), Pairing::WritesPlan),
            Side::Device(plan) => (Pipeline::default(), Pairing::Follows(files::read_plan(plan)?)),
        };
        Ok(Driver {
            pairing,
            format,
            // On the dump route, a host job that went on by itself would run LLVM's own pass.
            omits_unchanged: format == Format::Mlir || matches!(self.side, Side::Device(_)),
            revises_translation: self.repairs_translation(),
            printing: Printing { generic: true, locations: true, local_scope: false },
            threads: false,
            is_contained: true,
            ..Driver::new(pipeline).allow_unregistered_dialects(true)
        })
    }

    fn process(&self, driver: &Driver, source: &Source) -> (Result<Output, Failure>, Option<Report>) {
        let is_reported = matches!(self.side, Side::Host(_)) && self.options.offload_report.is_some();
        let mut report = is_reported.then(Report::default);
        (driver.process(source, 0..source.bytes().len(), report.as_mut()), report)
    }

    /// Without delayed privatization, flang refuses `private` and `firstprivate` on a target. So a
    /// source that it then takes has neither.
    fn compiles_without_delay(&self) -> bool {
        let Ok(mut command) = self.runner.command(&self.job.lowering_without_delay()) else { return false };
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
    }

    /// With `-save-temps`, keeps what `driver` makes of the module.
    fn keep(&self, suffix: &str, driver: Driver, source: &Source) -> Outcome<()> {
        if self.kept_stem().is_none() {
            return Ok(());
        }
        let driver = Driver { threads: false, ..driver.allow_unregistered_dialects(true).print_locations(true) };
        match driver.process(source, 0..source.bytes().len(), None) {
            Ok(text) => self.keep_bytes(suffix, &text.bytes),
            // The run that counts says why.
            Err(_) => Ok(()),
        }
    }

    fn keep_bytes(&self, suffix: &str, bytes: &[u8]) -> Outcome<()> {
        let Some(stem) = self.kept_stem() else { return Ok(()) };
        let infix = if matches!(self.side, Side::Host(_)) { "-offload-" } else { "-offload-device-" };
        let name = OsString::from_iter([stem.as_os_str(), infix.as_ref(), suffix.as_ref()]);
        files::write(Path::new(&name), bytes)
    }
}
