//! Which descriptors of mapped variables can travel by value.

use crate::{
    analysis::{
        Facts,
        kernel::{self, Names},
    },
    fortran::descriptor::Described,
    kernel_plan::ArgumentKind,
    model::{
        entry::Entry,
        section::Section,
        variable::{Shape, Variable},
    },
    rewrite::codes::Reason,
};
use dialects::omp::MapFlags;

pub fn has_descriptor(variable: &Variable) -> bool {
    let is_sent = |entry: &Entry| entry.info.var_type().is_descriptor() && entry.flags.contains(MapFlags::TO);
    !variable.is_privatized() && !variable.parent.info.is_by_copy() && variable.entries().any(is_sent)
}

pub fn kind_of_descriptor<'m>(
    facts: &Facts<'m>,
    names: &Names<'m>,
    variable: &Variable<'m>,
) -> Result<ArgumentKind, Reason> {
    if names.finds(facts, variable) {
        return Err(Reason::DescriptorGlobal);
    }
    // This is all that is left of a variable that is private inside the kernel.
    if variable.parent.flags == MapFlags::PRIV | MapFlags::TO && variable.is_one_entry() {
        return Ok(ArgumentKind::Value);
    }
    let (Shape::Described(data) | Shape::String(data)) = variable.shape() else {
        return Err(Reason::DescriptorInStructure);
    };
    if !variable.is_ordinary() || variable.parent.flags.contains(MapFlags::FROM) {
        return Err(Reason::SpecialModifier);
    }
    if data.first_use().is_some() || Section::of(facts, data).is_none() {
        return Err(Reason::UnknownPassing);
    }
    let descriptor = variable.parent.argument.ok_or(Reason::NoBody)?;
    // No procedure can change the descriptor of an assumed-shape array, so any may be given it.
    if !kernel::keeps_descriptor(facts, descriptor, variable.has_unshared_descriptor(facts)) {
        return Err(Reason::DescriptorWritten);
    }
    Ok(ArgumentKind::Shared)
}
