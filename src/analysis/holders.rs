//! Whether one item of a launch counts on the maps of a structure that may hold it.

use super::{Facts, kernel, uses::Usage};
use crate::{
    fortran::mappers,
    model::{entry::Entry, variable::Variable},
    program::Program,
};
use dialects::omp::{MapFlags, Mapper};

/// Whether `variable` may be a component of `structure` by another name, and need the copies that the structure makes.
pub fn may_count_on<'m>(facts: &Facts<'m>, structure: &Entry<'m>, variable: &Variable<'m>) -> bool {
    variable.data().any(|entry| needs_copies(facts, structure, variable, entry))
}

pub fn mapper_of<'m>(program: &Program<'m>, entry: &Entry<'m>) -> Option<Mapper<'m>> {
    Mapper::cast(program.symbols.get(entry.info.mapper_name()?)?)
}

fn needs_copies<'m>(program: &Facts<'m>, structure: &Entry<'m>, variable: &Variable<'m>, entry: &Entry<'m>) -> bool {
    if mapper_of(program, entry).is_some_and(|mapper| !mappers::is_generated(mapper)) {
        return true;
    }
    if entry.info.is_by_copy() || (entry.flags.contains(MapFlags::TOFROM) && variable.is_whole()) {
        return false;
    }
    let aliases = program.aliases();
    let (holder, data) = (aliases.of_map(structure.info), aliases.of_map(entry.info));
    if entry.info.var_type().may_hold_pointer() || variable.is_privatized() {
        return aliases.reachable_from(data).into_iter().any(|reached| aliases.may_lead_to(holder, reached));
    }
    let usages = kernel::data_usages(program, variable);
    let [may_read, may_write] = [Usage::Write, Usage::Read].map(|only| usages.iter().any(|&usage| usage != only));
    if may_read && !entry.flags.contains(MapFlags::TO) {
        return aliases.may_lead_to(holder, data);
    }
    let is_alias = aliases.reachable_from(holder).into_iter().any(|reached| aliases.may_alias(reached, data));
    is_alias && (may_write || !variable.is_whole())
}
