//! `omp-use-private-buffers`: a kernel's private copy is the buffer that the runtime makes for it.
//!
//! ```text
//! %m = map %descriptor, f64 (to) var_ptr_ptr(%field) bounds(%b)
//! omp.target map_entries(%d, %m) private(@p %descriptor)      allocates, and calls _FortranAAssign
//!
//! %m = map %data, i8 (private, to) bounds(%bytes)
//! omp.target map_entries(%d, %m, %words...)
//! ```
//!
//! A `private` entry never enters the runtime's table. So it starts from the host's values whatever is
//! on the device, no other kernel can find it, and this one may write to it. The device's kernel
//! [drops its privatizer](crate::kernel_edit::by_value), and the host's keeps it for fallback.
//!
//! The buffer is a copy of bytes, so the elements must own no allocations. A kernel that may deallocate
//! the array gets a copy of the buffer on its heap. A small scalar needs no buffer, and goes as arguments.

mod strings;

use crate::{
    analysis::{Facts, kernel},
    fortran::{
        descriptor::Described,
        privatizer::{Privatized, only_copies_bytes},
    },
    kernel_edit::by_value::{ArgumentList, ByValue, launches},
    kernel_plan::ArgumentKind,
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{
        codes::Reason,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    omp::{MapFlags, Privatizer},
};
use strings::{HeapStrings, ReadOnlyStrings};

pub static PASS: Definition = Definition {
    name: "omp-use-private-buffers",
    summary: "Give a kernel its private arrays in the runtime's buffers, and small scalars as arguments",
    stage: Stage::Default,
    switch: None,
    body: Body::Rewrite(|rewriter, log| {
        drive(HeapStrings, rewriter, log);
        drive(ReadOnlyStrings, rewriter, log);
        drive(PrivateBuffers, rewriter, log);
    }),
};

struct PrivateBuffers;

impl<'m> Pass<'m> for PrivateBuffers {
    type Plan = ByValue<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<ByValue<'m>> {
        let mut plans = Vec::new();
        for list in launches(facts, log).iter().filter(|list| list.variables.iter().any(is_sent_original)) {
            plans.extend(
                ArgumentList::new(facts, list)
                    .with_variables(log, is_sent_original, |variable| choose(facts, list, variable))
                    .plan(log),
            );
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: ByValue<'m>) {
        plan.apply(program, rewriter);
    }
}

fn is_sent_original(variable: &Variable) -> bool {
    let parent = &variable.parent;
    let is_buffer = parent.flags.contains(MapFlags::PRIV) && !parent.info.var_type().is_descriptor();
    variable.is_privatized() && !parent.info.is_by_copy() && parent.flags.contains(MapFlags::TO) && !is_buffer
}

fn choose<'m>(facts: &Facts<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Result<ArgumentKind, Reason> {
    let [privatizer] = variable.privatizers[..] else { return Err(Reason::UnknownPassing) };
    if variable.is_used() {
        return Err(Reason::OriginalUsed);
    }
    if variable.is_declare_target(facts) {
        return Err(Reason::DescriptorGlobal);
    }
    let is_shape = variable.parent.flags == MapFlags::PRIV | MapFlags::TO && privatizer.copy().is_none();
    if !is_shape && !variable.is_ordinary() {
        return Err(Reason::SpecialModifier);
    }
    match Privatized::of(privatizer) {
        Privatized::Pointer => Err(Reason::PrivatePointer),
        Privatized::Other => Err(Reason::UnknownPassing),
        _ if !only_copies_bytes(privatizer) => Err(Reason::OwnsAllocations),
        Privatized::Value => choose_for_value(facts, variable, privatizer),
        kind @ (Privatized::Array | Privatized::Allocatable) => {
            let has_plain_data =
                variable.is_lone_descriptor() && variable.data().all(|data| !data.info.var_type().may_hold_pointer());
            if !is_shape && !has_plain_data {
                return Err(Reason::OwnsAllocations);
            }
            let copy = list.private_copy(variable).ok_or(Reason::NoBody)?;
            let is_fixed = kernel::keeps_descriptor(facts, copy, kind == Privatized::Array);
            match (privatizer.copy(), is_fixed) {
                (Some(_), true) => Ok(ArgumentKind::Firstprivate),
                (Some(_), false) if kind == Privatized::Allocatable => Ok(ArgumentKind::Reallocatable),
                (None, true) => Ok(ArgumentKind::Private),
                _ => Err(Reason::DescriptorWritten),
            }
        }
    }
}

fn choose_for_value<'m>(
    facts: &Facts<'m>,
    variable: &Variable<'m>,
    privatizer: Privatizer<'m>,
) -> Result<ArgumentKind, Reason> {
    let ty = privatizer.ty();
    if ty.may_hold_pointer() || !variable.is_one_entry() {
        return Err(Reason::OwnsAllocations);
    }
    let size = facts.layout.size(ty).filter(|&size| size > 0);
    let is_mapped_whole = size.is_some() && size == variable.parent.size(facts);
    if !is_mapped_whole || privatizer.copy().is_none() || ty.is_descriptor() {
        return Err(Reason::UnknownPassing);
    }
    Ok(ArgumentKind::Value)
}
