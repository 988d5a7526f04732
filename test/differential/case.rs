//! A routine with its right answers, and what its shape says about where it can be judged.

use crate::{
    flang_faults, generate,
    model::{self, Checked, Mode, Prediction},
    prune::prune,
    syntax::*,
};

pub struct Case {
    pub routine: Routine,
    pub prediction: Prediction,
}

/// The most ordinary flang that compiles a routine.
#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Stock,
    /// `private` and `firstprivate` on `target` itself need delayed privatization.
    Staged,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        Self::of(generate::routine(seed)).expect("the generator keeps only what the model accepts")
    }

    pub fn of(mut routine: Routine) -> Checked<Self> {
        prune(&mut routine);
        let prediction = accept(&routine)?;
        Ok(Self { routine, prediction })
    }

    pub fn seed(&self) -> u64 {
        self.routine.seed
    }

    pub fn expected(&self, mode: Mode) -> &[String] {
        match mode {
            Mode::Device => &self.prediction.on_device,
            Mode::Host => &self.prediction.on_host,
        }
    }

    /// No stock flang compiles `depend` on a data directive.
    pub fn peer(&self) -> Option<Peer> {
        let mut peer = Peer::Stock;
        for statement in self.routine.statements() {
            match statement {
                Statement::Transfer { tasking, .. } if !tasking.depends.is_empty() => return None,
                Statement::Target(target) if target.form == Form::Plain && has_privates(target) => peer = Peer::Staged,
                _ => {}
            }
        }
        Some(peer)
    }

    /// Whether a deferred target needs data that its launcher changes or frees. Unless that data is
    /// kept alive, the result is a matter of timing.
    pub fn needs_data_kept_alive(&self) -> bool {
        self.prediction.facts.outlives_launcher || self.prediction.facts.changes_captured
    }
}

/// Predicts the results of a routine that has a right answer, and that flang can be expected to give.
pub fn accept(routine: &Routine) -> Checked<Prediction> {
    let prediction = model::predict(routine)?;
    flang_faults::check(routine)?;
    Ok(prediction)
}

fn has_privates(target: &Target) -> bool {
    !target.private.is_empty() || !target.firstprivate.is_empty()
}
