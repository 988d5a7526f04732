//! The shape in which a descriptor's member maps all of a structure, beside the listed components.

use crate::{
    analysis::{Facts, host_eval::HostEvaluation, kernel, reach::Indirection},
    model::{
        entry::Entry,
        list::MapList,
        variable::{Origin, Shape, Variable},
    },
    program::{Program, place::Root},
    rewrite::{codes::Reason, editor::Editor, marks::NARROWED},
};
use dialects::{llvm::Extent, omp::MapFlags};
use std::ops::Range;

pub enum Plan {
    /// Of its `size`, the structure keeps only its `room`, of which the kernel touches only the `listed` bytes.
    Cut { size: u64, room: Range<i64>, listed: Vec<Range<i64>> },
    /// It stays whole, and is sent, so that its other components are not garbage.
    Send,
    /// The same, but it loses the `always` of its listed components, which would overwrite the others.
    DropAlways,
}

/// The entry for the whole structure, if the variable has this shape.
pub fn whole<'g, 'm>(variable: &'g Variable<'m>) -> Option<&'g Entry<'m>> {
    let Shape::Derived(whole) = variable.shape() else { return None };
    (whole.is_pointee() && whole.info.var_type().fields().is_some()).then_some(whole)
}

pub fn plan<'m>(
    facts: &Facts<'m>,
    list: &MapList<'m>,
    variable: &Variable<'m>,
    whole: &Entry<'m>,
) -> Result<Plan, Reason> {
    match variable.origin() {
        Origin::Listed | Origin::Implicit => return Err(Reason::StructureListed),
        Origin::Unknown => return Err(Reason::NoNamedLocations),
        Origin::Added => {}
    }
    if !variable.is_ordinary() {
        return Err(Reason::SpecialEntry);
    }
    if whole.is_array() {
        return keep_whole(whole, Reason::ArrayOfStructures);
    }
    if list.duplicates(facts, variable).any(|twin| !twin.is_placeholder(facts)) {
        return Err(Reason::StructureMappedTwice);
    }
    let listed = match listed_bytes(facts, variable, whole) {
        Ok(listed) => listed,
        Err(why) => return keep_whole(whole, why),
    };
    let start = listed.iter().map(|range| range.start).min().unwrap_or(0);
    let end = listed.iter().map(|range| range.end).max().unwrap_or(0);
    if start >= end || kernel::stays_within(facts, list, variable, &listed).is_err() {
        return keep_whole(whole, Reason::UnlistedUse);
    }
    if !HostEvaluation::of(facts, list.target()).stays_within(variable, Indirection::Descriptor, &listed) {
        return keep_whole(whole, Reason::UnlistedUse);
    }
    // The device's room is aligned at its start, and the components must be aligned within it.
    let Extent { size, alignment } = facts.layout.extent(whole.info.var_type()).ok_or(Reason::NoFixedSize)?;
    let room = start - start.rem_euclid(alignment as i64)..end;
    let has_gaps = has_gaps(&room, &listed);
    let others = list.variables.iter().filter(|other| other.parent.index != variable.parent.index);
    let is_mapped = |other: &&Variable<'m>| !other.parent.info.is_by_copy() && !other.is_placeholder(facts);
    // If earlier components are this structure's, the whole could not be mapped beside them, and the room can.
    let is_apart = |other: &Variable<'m>| {
        let is_alike = other.parent.is_container() && other.parent.info.var_type() == whole.info.var_type();
        let span = other.span(facts).filter(|_| is_alike && other.parent.index < variable.parent.index);
        span.is_some_and(|span| span.end as i64 <= room.start || room.end <= span.start as i64)
    };
    let mut mapped = others.filter(is_mapped).flat_map(|other| {
        let is_apart = is_apart(other);
        other.entries().filter(move |entry| !is_apart || entry.is_pointee())
    });
    if mapped.any(|other| may_meet(facts, whole, other, has_gaps)) {
        return keep_whole(whole, Reason::StructureAliased);
    }
    Ok(Plan::Cut { size, room, listed })
}

fn listed_bytes<'m>(
    program: &Program<'m>,
    variable: &Variable<'m>,
    whole: &Entry<'m>,
) -> Result<Vec<Range<i64>>, Reason> {
    let (object, mut listed) = (whole.place(program), Vec::new());
    for part in variable.components().filter(|part| !part.is_pointee()) {
        let place = part.place(program);
        let is_behind_component = place.root == object.root && place.offsets.len() > object.offsets.len();
        if is_behind_component {
            continue;
        }
        let (Some(start), Some(size)) = (place.offset(), part.size(program)) else {
            return Err(Reason::ComponentNotFixed);
        };
        let is_section = program.layout.size(part.info.var_type()) != Some(size);
        if is_section || !place.is_exact() || place.object() != object {
            return Err(Reason::ComponentNotFixed);
        }
        listed.push(start..start.saturating_add_unsigned(size));
    }
    Ok(listed)
}

/// A structure that cannot be cut down is sent, or the kernel could read garbage, and `from` would bring that back.
fn keep_whole(whole: &Entry, why: Reason) -> Result<Plan, Reason> {
    if whole.flags.contains(MapFlags::ALWAYS) {
        Ok(Plan::DropAlways)
    } else if whole.flags.contains(MapFlags::TO) {
        Err(why)
    } else {
        Ok(Plan::Send)
    }
}

fn has_gaps(room: &Range<i64>, listed: &[Range<i64>]) -> bool {
    let mut starts = listed.iter().map(|range| range.end).chain([room.start]);
    starts.any(|byte| room.contains(&byte) && !listed.iter().any(|range| range.contains(&byte)))
}

/// Another map of the structure would not fit in the room that is left, and one of an unlisted
/// component would find a gap in that room present but empty.
fn may_meet<'m>(facts: &Facts<'m>, whole: &Entry<'m>, other: &Entry<'m>, has_gaps: bool) -> bool {
    let place = other.place(facts);
    let is_own_variable = place.is_direct() && matches!(place.root, Root::Alloca(_) | Root::Global(_));
    let may_be_component = has_gaps && !is_own_variable;
    let may_be_structure = other.is_derived();
    if !may_be_component && !may_be_structure {
        return false;
    }
    let aliases = facts.aliases();
    let (ours, theirs) = (aliases.of_map(whole.info), aliases.of_map(other.info));
    // What is mapped `from` alone surely changes, and then Fortran allows a dummy no second name.
    let surely_changes = [whole, other].iter().any(|entry| entry.flags & MapFlags::TOFROM == MapFlags::FROM);
    if surely_changes { aliases.may_alias(ours, theirs) } else { aliases.may_share(ours, theirs) }
}

pub fn apply<'m>(editor: &mut Editor<'_, 'm>, variable: &Variable<'m>, plan: Plan) {
    let (rewriter, variable) = (editor.rewriter, editor.own(variable));
    let whole = variable.described().expect("the plan has found it");
    match plan {
        Plan::Cut { room, size, .. } => {
            let builder = rewriter.before(whole.info.op());
            rewriter.mark_with(whole.info.op(), NARROWED, size as i64);
            let [start, end] = [room.start, room.end].map(|offset| builder.constant(64, offset));
            whole.info.set_bounds(rewriter, &[builder.bounds(start, end)]);
            whole.info.set_var_type(rewriter, rewriter.integer_type(8));
            whole.info.set_flags(rewriter, whole.flags.without(MapFlags::TOFROM));
        }
        Plan::Send | Plan::DropAlways => {
            whole.info.set_flags(rewriter, (whole.flags - MapFlags::ALWAYS) | MapFlags::TO)
        }
    }
}
