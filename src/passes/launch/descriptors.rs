//! `omp-pass-descriptors`: a descriptor travels as kernel arguments, so a launch on resident data
//! copies nothing.
//!
//! ```text
//! %m = map %descriptor, f64 (tofrom) var_ptr_ptr(%field) bounds(%b)
//! %d = map %descriptor (always, to) members(%m)
//!
//! %m = map %data, f64 (tofrom) bounds(%b)
//! %d = map %descriptor (always, attach)
//! %w = map %word (implicit) capture(ByCopy)        one for each word of the descriptor
//! ```
//!
//! The descriptor that flang sends is the host's, with the device's address in it. The device's kernel
//! [builds the same](crate::kernel_edit::by_value) in its frame, and cannot tell the two apart if it only
//! reads it. The data keeps its flags, its section and its place among the entries, so it is mapped
//! exactly as before, whatever other threads and aliases do.
//!
//! Other code may find the descriptor itself on the device: a callee, if it is a `declare target`
//! variable under another name, or a kernel that maps the structure which holds it. The `attach` entry keeps
//! such a copy up to date, and costs a transfer only when it has changed. Only a dummy needs one.
//!
//! The descriptor of an item of `has_device_addr` has the device's address already, and travels as it is.

use crate::{
    analysis::{
        Facts,
        kernel::{self, Names},
    },
    fortran::names::is_temporary,
    kernel_edit::by_value::{ArgumentList, ByValue, has_descriptor, kind_of_descriptor, launches},
    model::{
        list::{MapList, has_parts},
        variable::Variable,
    },
    program::Program,
    rewrite::{
        codes::Reason,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::ir::Rewriter;

pub static PASS: Definition = Definition {
    name: "omp-pass-descriptors",
    summary: "Pass descriptors as kernel arguments, and not as copies",
    stage: Stage::Default,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(PassDescriptors, rewriter, log)),
};

struct PassDescriptors;

impl<'m> Pass<'m> for PassDescriptors {
    type Plan = ByValue<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<ByValue<'m>> {
        let (mut lists, mut plans) = (launches(facts, log), Vec::new());
        lists.retain(|list| list.variables.iter().any(has_descriptor) || list.target().uses_device_addresses());
        for list in &lists {
            let names = Names::of(facts, list.target());
            let arguments = ArgumentList::new(facts, list)
                .with_variables(log, has_descriptor, |variable| kind_of_descriptor(facts, &names, variable))
                .with_device_addresses(log, |item| check_device_address(facts, list, &names, item));
            plans.extend(arguments.plan(log));
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: ByValue<'m>) {
        plan.apply(program, rewriter);
    }
}

fn check_device_address<'m>(
    facts: &Facts<'m>,
    list: &MapList<'m>,
    names: &Names<'m>,
    item: &Variable<'m>,
) -> Result<(), Reason> {
    let (launch, info) = (list.construct.op(), item.parent.info);
    let is_copy = is_temporary(info.var_ptr());
    // flang's map refreshes a copy that the device has under another name.
    if names.finds(facts, item) || (item.may_be_found(facts) && names.first_route.is_some()) {
        return Err(Reason::DescriptorGlobal);
    }
    if has_parts(info) || !item.is_ordinary() {
        return Err(Reason::SpecialModifier);
    }
    if list.duplicates(facts, item).next().is_some() {
        return Err(Reason::MappedTwice);
    }
    // The launch reads it at once, when it may be absent, or a task may have yet to set it.
    if !is_copy && (launch.has_dependences() || item.optional(facts, launch).is_some()) {
        return Err(Reason::UnknownPassing);
    }
    let descriptor = item.parent.argument.ok_or(Reason::NoBody)?;
    // flang's copy is of an assumed-shape array, which no procedure can change, unless the dummy is optional.
    let is_fixed = is_copy && item.optional(facts, launch).is_none();
    if kernel::keeps_descriptor(facts, descriptor, is_fixed) { Ok(()) } else { Err(Reason::DescriptorWritten) }
}
