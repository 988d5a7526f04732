//! `omp-repair-privates`: delayed privatization changes no program's result.
//!
//! flang takes `private` and `firstprivate` on a target only with delayed privatization. With it, flang
//! also gives a privatizer to each scalar that a kernel names in no clause, and gets these wrong:
//!
//! - a variable of the host procedure or of a module is privatized though a clause maps it;
//! - a string is privatized, though it is no scalar to OpenMP, so the kernel's writes are lost;
//! - an equivalenced variable gets a copy of a pointer's size;
//! - an absent optional is read, and its copy is then present.
//!
//! Most of the repairs change the kernel, so they need a plan for the device, or a module that has no
//! device. Without either, the pass says what it has left.
//!
//! The module does not show whether a string is firstprivate by a clause. The pass's switch `implicit`
//! says that no target has such a clause.

mod equivalence;
mod optional;
mod shared;

use crate::fortran::names::variable_in_symbol;
use crate::{
    analysis::{Program, entries::MapList},
    kernel_plan::{Capture, Change},
    passes::{Log, PREPARED, change},
};
use dialects::{
    ir::Rewriter,
    omp::{Construct, Target},
};

/// The attribute on a target whose kernel this pass has changed.
const REPAIRED: &str = "offload_opt.repaired";

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let is_wanted = |construct: Construct| {
        construct.as_target().is_some() && !construct.op().is_marked(PREPARED) && !construct.op().is_marked(REPAIRED)
    };
    for list in log.map_lists(program, is_wanted).into_iter().filter(|list| list.is_regular) {
        let target = list.construct.as_target().expect("only targets are wanted");
        let mut repairer = Repairer { program, rewriter, log, target, list };
        equivalence::resize(&mut repairer);
        // From the last, as a repair may remove the private or the parameter that it is about.
        for private in (0..target.privates().len()).rev() {
            if !shared::repair(&mut repairer, private) {
                equivalence::separate(&mut repairer, private);
                optional::repair(&mut repairer, Capture::Private(private));
            }
        }
        for parameter in 0..repairer.list.groups.len() {
            optional::repair(&mut repairer, Capture::Parameter(parameter));
        }
    }
}

/// One target under repair. Each repair is planned on the target as the last one has left it.
struct Repairer<'a, 'r, 'm> {
    program: &'a Program<'m>,
    rewriter: &'a Rewriter<'m>,
    log: &'a mut Log<'r>,
    target: Target<'m>,
    list: MapList<'m>,
}

impl<'m> Repairer<'_, '_, 'm> {
    /// Makes a change in this module and in the plan, and returns whether that could be done.
    fn change(&mut self, variable: &str, change: Change, what: &str) -> bool {
        let construct = self.target.construct();
        let outcome = if self.log.can_change_kernels(self.program) {
            change::make(self.program, self.rewriter, &self.list, &change)
        } else {
            Err("the device's kernel must change too, and there is no plan to tell it")
        };
        if let Err(why) = outcome {
            self.log.declined(construct, Some(variable), why);
            return false;
        }
        self.log.changed(self.program, self.target, change);
        self.log.did(construct, Some(variable), what);
        self.rewriter.mark(self.target.op(), REPAIRED);
        self.read_again();
        true
    }

    fn read_again(&mut self) {
        self.list = MapList::read(self.program, self.target.construct()).expect("our edits keep the maps well formed");
    }
}

fn private_name(symbol: &str) -> &str {
    variable_in_symbol(symbol).unwrap_or(symbol)
}
