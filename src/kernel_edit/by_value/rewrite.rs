//! The change as a whole, checked against either module's target.

use super::{argument::Argument, device, host};
use crate::{
    kernel_plan::{ArgumentKind, Passed},
    model::list::MapList,
    program::Program,
    rewrite::{codes::Reason, runtime::Runtime},
};
use dialects::{
    ir::Rewriter,
    omp::{self, Target},
};

pub struct ByValue<'m> {
    target: Target<'m>,
    side: Side<'m>,
}

enum Side<'m> {
    Host(Vec<host::Sent<'m>>),
    Device { parameters: usize, items: Vec<Argument<'m>> },
}

impl<'m> ByValue<'m> {
    pub fn plan(program: &Program<'m>, list: &MapList<'m>, passed: &[Passed]) -> Result<Self, Reason> {
        let rank = |passed: &Passed| (passed.device_address, passed.parameter);
        if !passed.is_sorted_by(|left, right| rank(left) < rank(right)) {
            return Err(Reason::NoSuchParameter);
        }
        let items =
            passed.iter().map(|&passed| Argument::find(program, list, passed)).collect::<Result<Vec<_>, _>>()?;
        let allocates = items.iter().any(|item| item.kind == ArgumentKind::Reallocatable);
        if allocates && [Runtime::Malloc, Runtime::Free].iter().any(|function| function.clash(program).is_some()) {
            return Err(Reason::NoAllocator);
        }
        let side = if omp::is_device_module(program.module) {
            Side::Device { parameters: list.variables.len(), items }
        } else {
            Side::Host(items.into_iter().map(|item| host::Sent::new(program, item)).collect())
        };
        Ok(Self { target: list.target(), side })
    }

    pub fn apply(self, program: &mut Program<'m>, rewriter: &Rewriter<'m>) {
        match self.side {
            Side::Host(items) => host::send(rewriter, self.target, &items),
            Side::Device { parameters, items } => device::receive(program, rewriter, self.target, parameters, &items),
        }
    }
}
