//! The bytes of a structure that a mapper of the user's lists.

use crate::{
    model::{entry::Entry, mapper::variables_of},
    program::Program,
};
use dialects::omp::{MapInfo, Mapper};
use std::ops::Range;

/// The room that one structure needs. The device aligns its start, and the components must be aligned within it.
pub fn room<'m>(program: &Program<'m>, mapper: Mapper<'m>) -> Option<Range<u64>> {
    let extent = program.layout.extent(mapper.ty())?;
    let span = match &variables_of(mapper)[..] {
        [variable] if variable.parent.is_container() => variable.span(program),
        _ => None,
    };
    Some(span.map_or(0..extent.size, |span| span.start - span.start % extent.alignment..span.end))
}

/// If the map is of the whole structure, the bytes of which no other map says how they move.
pub fn unlisted_bytes<'m>(program: &Program<'m>, mapper: Mapper<'m>, map: MapInfo<'m>) -> Option<Vec<Range<u64>>> {
    let variable = variables_of(mapper).into_iter().find(|one| one.parent.info == map && !one.is_one_entry())?;
    let bytes = |part: &Entry<'m>| {
        let (ty, offset) = variable.parent.field_of(program, part)?;
        Some(offset..offset + program.layout.size(ty)?)
    };
    let mut listed: Vec<_> = variable.parts_in(None).into_iter().filter_map(bytes).collect();
    listed.sort_by_key(|range| range.start);
    let (size, mut start, mut gaps) = (program.layout.size(mapper.ty())?, 0, Vec::new());
    for range in listed.into_iter().chain(std::iter::once(size..size)) {
        gaps.extend((start < range.start).then_some(start..range.start));
        start = start.max(range.end);
    }
    Some(gaps)
}

/// Whether other maps of the mapper list parts of this component.
pub fn has_listed_parts<'m>(mapper: Mapper<'m>, map: MapInfo<'m>) -> bool {
    variables_of(mapper).iter().any(|variable| {
        let part = variable.parts().iter().find(|part| part.info == map);
        part.is_some_and(|part| variable.parts_of(part).any(|inner| !inner.is_pointee()))
    })
}
