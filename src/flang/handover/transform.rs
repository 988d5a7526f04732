//! What becomes of a module once a route has brought it to us.

use super::{
    directives,
    task::{Handover, Side},
};
use crate::{
    Driver, Format, Output, Pipeline,
    diagnostic::{Diagnostic, Printer},
    driver::{Failure, Pairing, files, input},
    flang::messages::NAME,
    report::Report,
};
use dialects::{Printing, Source};
use std::{ffi::OsString, path::Path};

type Outcome<T> = Result<T, Box<Diagnostic>>;

pub enum Delivery<'a> {
    /// flang may go on with the module that it has.
    Unchanged,
    Module(&'a [u8]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// We get an excerpt of the module, and give MLIR back.
    Preload,
    /// We get the whole module, and give LLVM bitcode back.
    Dump,
}

impl Handover<'_> {
    /// Keeps and checks the whole module, as far as the user has asked. This has no bearing on the code
    /// that is made. Returns whether the compile may go on.
    pub(super) fn inspect(&self, module: Vec<u8>) -> bool {
        if self.kept_stem().is_none() && self.checks().is_none() {
            return true;
        }
        self.contain(module, |source| {
            self.keep("before.mlir", Driver::new(Pipeline::default()), source)?;
            let Some(checks) = self.checks() else { return Ok(true) };
            let driver = Driver { omits_unchanged: true, ..contained_driver(checks) };
            Ok(self.hold_diagnostics(driver.process(source, 0..source.bytes().len(), None)).is_some())
        })
    }

    /// Runs the passes, and holds what they have to say. Returns whether it has called `deliver` with
    /// their result.
    pub(super) fn transform(
        &self,
        module: Vec<u8>,
        route: Route,
        deliver: impl FnOnce(Delivery) -> Outcome<()>,
    ) -> bool {
        self.contain(module, |source| {
            let Some(output) = self.run_passes(source, route)? else { return Ok(false) };
            deliver(if output.bytes.is_empty() { Delivery::Unchanged } else { Delivery::Module(&output.bytes) })?;
            Ok(true)
        })
    }

    /// Keeps the whole module with which flang goes on. Returns whether it could.
    pub(super) fn keep_result(&self, module: Vec<u8>) -> bool {
        self.contain(module, |source| self.keep("after.mlir", Driver::new(Pipeline::default()), source).map(|()| true))
    }

    /// Runs `work` in a child process.
    fn contain(&self, module: Vec<u8>, work: impl FnOnce(&Source) -> Outcome<bool>) -> bool {
        let input = self.source;
        let outcome = files::contain(NAME, input, || work(&input::accept(input, module)?));
        outcome.inspect_err(|crash| self.runner.say(crash)).unwrap_or(false)
    }

    /// None after errors, which are held.
    fn run_passes(&self, source: &Source, route: Route) -> Outcome<Option<Output>> {
        let driver = self.driver(route)?;
        if route == Route::Preload {
            self.keep("excerpt.mlir", Driver::new(Pipeline::default()), source)?;
        }
        let (outcome, report) = self.process(&driver, source);
        let Some(output) = self.hold_diagnostics(outcome) else { return Ok(None) };

        if route == Route::Dump {
            self.keep(
                "after.mlir",
                Driver { pairing: driver.pairing, directives: driver.directives, ..Driver::new(driver.pipeline) },
                source,
            )?;
        }
        if let (Side::Host(Some(file)), Some(plan)) = (&self.side, &output.plan) {
            // With nothing to check, the device jobs need no plan.
            if !plan.kernels.is_empty() || !plan.bindings.is_empty() {
                files::write(file, plan.to_json().as_bytes())?;
            }
            self.keep_bytes("plan.json", plan.to_json().as_bytes())?;
        }
        if let Some((report, format)) = report.zip(self.options.offload_report) {
            self.held.add_report(&report.render(format));
        }
        Ok(Some(output))
    }

    fn driver(&self, route: Route) -> Outcome<Driver> {
        let pairing = match &self.side {
            Side::Host(None) | Side::Device(None) => Pairing::Unedited,
            Side::Host(Some(_)) => Pairing::WritesPlan,
            Side::Device(Some(plan)) => Pairing::Follows(files::read_plan(plan)?),
        };
        Ok(Driver {
            pairing,
            directives: directives::of(self),
            format: if route == Route::Dump { Format::LlvmBitcode } else { Format::Mlir },
            // On the dump route, a job that went on by itself would have none of our fixes of LLVM IR.
            omits_unchanged: route == Route::Preload
                || (matches!(self.side, Side::Device(_)) && self.job.is_for_cpu_device()),
            adds_fixes: false,
            printing: Printing { generic: true, locations: true, local_scope: false },
            ..contained_driver(self.pipeline())
        })
    }

    fn process(&self, driver: &Driver, source: &Source) -> (Result<Output, Failure>, Option<Report>) {
        let is_reported = matches!(self.side, Side::Host(_)) && self.options.offload_report.is_some();
        let mut report = is_reported.then(Report::default);
        (driver.process(source, 0..source.bytes().len(), report.as_mut()), report)
    }

    fn hold_diagnostics(&self, outcome: Result<Output, Failure>) -> Option<Output> {
        let diagnostics = outcome.as_ref().map_or_else(|failure| &failure.diagnostics, |output| &output.diagnostics);
        let mut printer = Printer::new(NAME, None);
        for diagnostic in diagnostics {
            self.held.add_message(&printer.render(diagnostic));
        }
        outcome.ok()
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

fn contained_driver(pipeline: Pipeline) -> Driver {
    Driver { threads: false, is_contained: true, ..Driver::new(pipeline).allow_unregistered_dialects(true) }
}
