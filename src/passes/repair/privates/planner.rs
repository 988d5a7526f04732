//! What the repairs of one target's private variables have in common.

use crate::{
    fortran::names::variable_of_privatizer,
    kernel_edit::{change::Edit, copied::Copied},
    kernel_plan::Change,
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
    },
};
use dialects::omp::MapFlags;

pub enum Repair<'m> {
    /// An edit that each device makes too.
    Kernel(Edit<'m>),
    GuardAbsent(Copied<'m>),
    /// A new map type for a variable of one entry.
    SetFlags(Box<Variable<'m>>, MapFlags),
}

pub struct Planner<'a, 'r, 'm> {
    pub program: &'a Program<'m>,
    pub list: &'a MapList<'m>,
    pub log: &'a mut Log<'r>,
}

impl<'m> Planner<'_, '_, 'm> {
    /// Plans a change in this module and in the kernel plan. None, after saying why, if it cannot be made.
    pub fn change(&mut self, variable: &str, change: Change, action: Action) -> Option<Repair<'m>> {
        let can_change = self.log.can_change_kernels(self.program);
        match if can_change { Edit::plan(self.program, self.list, &change) } else { Err(Reason::NoPlan) } {
            Ok(edit) => {
                self.log.changed(self.program, self.list.target(), change);
                self.log.did(self.list.construct, Some(variable), action);
                Some(Repair::Kernel(edit))
            }
            Err(reason) => {
                self.log.declined(self.list.construct, Some(variable), reason);
                None
            }
        }
    }
}

pub fn private_name(symbol: &str) -> &str {
    variable_of_privatizer(symbol).unwrap_or(symbol)
}
