//! A kernel that runs on the host writes to its own copy of a scalar that is in no clause.
//!
//! LLVM gives the host's kernel the address of the original. Most such scalars have a privatizer, but flang leaves it
//! out for one that is renamed, or that another construct maps. It then passes the value, or maps a wide scalar `to`.

use super::scalars::{OwnCopy, by_copy, first_in, outlives_kernel, uses_inside};
use crate::{
    analysis::{Facts, uses::Depth},
    fortran::directive::on_line_of,
    rewrite::log::Log,
};
use dialects::{
    ir::{Type, Value},
    omp::{self, MapFlags, MapInfo, Target},
};

pub fn copies<'m>(facts: &Facts<'m>, log: &Log) -> Vec<OwnCopy<'m>> {
    let mut copies = Vec::new();
    if omp::is_device_module(facts.module) {
        return copies;
    }
    for (target, _) in facts.kernels() {
        let Some(start) = first_in(target.op()) else { continue };
        let is_written = |&(original, _): &(Value<'m>, Type<'m>)| {
            !outlives_kernel(original) && facts.may_write_through(original, Depth::Shallow)
        };
        let wide = wide_scalars(facts, target).filter(is_written).filter(|_| !has_defaultmap(log, target));
        for (original, ty) in by_copy(target).into_iter().filter(is_written).chain(wide) {
            copies.push(OwnCopy { original, ty, has_value: true, start, uses: uses_inside(target.op(), original) });
        }
    }
    copies
}

/// The numbers that a word cannot hold, and that are mapped `to` by no clause.
fn wide_scalars<'m>(facts: &Facts<'m>, target: Target<'m>) -> impl Iterator<Item = (Value<'m>, Type<'m>)> {
    let is_wide_number = |ty: Type<'m>| {
        let is_number = !ty.is_named_structure() && ty.as_array().is_none() && !ty.may_hold_pointer();
        is_number && facts.layout.size(ty).is_some_and(|size| size > facts.layout.pointer_size())
    };
    let is_wanted = move |info: &MapInfo<'m>| {
        let is_in_place = info.address() == info.var_ptr() && info.bounds().is_empty();
        info.flags() == MapFlags::IMPLICIT | MapFlags::TO && is_in_place && is_wide_number(info.var_type())
    };
    let maps = target.construct().map_operands().into_iter().map(MapInfo::defining).zip(target.map_arguments());
    maps.filter_map(move |(info, argument)| Some((argument, info.filter(is_wanted)?.var_type())))
}

/// `defaultmap(to)` gives the same map, and means it.
fn has_defaultmap(log: &Log, target: Target) -> bool {
    let directives = log.journal.directives.as_ref();
    directives.is_none_or(|all| on_line_of(all, target.op()).iter().any(|directive| directive.has_defaultmap()))
}
