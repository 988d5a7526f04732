//! `omp-narrow-struct-maps`: a structure that the user has not listed is not copied.
//!
//! For `map(s%p)`, where `s` has a descriptor, flang maps all of `s` with the map type of `p`. That
//! moves every other component, and `from` overwrites them with garbage. The entry is cut down to
//! room for the listed components, whose own entries do the copying:
//!
//! ```text
//! %o = map %descriptor, !record (from) var_ptr_ptr(%base)
//! %o = map %descriptor, i8 (storage) var_ptr_ptr(%base) bounds(%bytes)
//! ```
//!
//! In the other shape an `implicit` entry maps the structure, and an `attach` entry one of its
//! pointers. The structure becomes a partial parent of that pointer.
//!
//! Either way the kernel, with its loop bounds, must provably stay within what remains. Data constructs are left alone,
//! because kernels in or after them may rely on the rest.

use super::is_target;
use crate::{
    analysis::{
        Program,
        alias::Aliases,
        entries::{Entry, Group, MapList},
        host_eval::HostEvaluation,
        kernel,
        place::Root,
        reach::Role,
    },
    kernel_plan::Assumption,
    passes::{
        Log,
        editor::{Editor, set_members},
    },
};
use dialects::{
    ir::{Rewriter, Type, Value},
    omp::MapFlags,
};
use std::{cell::LazyCell, ops::Range};

struct Plan<'m> {
    /// The bytes of the structure that the kernel may touch.
    listed: Vec<Range<i64>>,
    keeps: Keeps<'m>,
}

enum Keeps<'m> {
    /// The described member keeps only these bytes.
    Bytes(Range<i64>),
    /// The described member stays whole, and is sent, so that it does not come back as garbage.
    Whole,
    /// The parent keeps only these pointers.
    Pointers(Vec<Pointer<'m>>),
}

struct Pointer<'m> {
    address: Value<'m>,
    path: Vec<i64>,
    ty: Type<'m>,
}

const UNLISTED_USE: &str = "the kernel may use components that are not listed";

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let lists = log.regular_map_lists(program, is_target);
    let aliases = LazyCell::new(|| Aliases::new(program));
    let mut all_plans = Vec::new();
    for list in &lists {
        let mut plans = Vec::new();
        for group in list.groups.iter().filter(|group| group.privatizers.is_empty()) {
            let Some(plan) =
                plan_described(program, &|| &*aliases, list, group).or_else(|| plan_attached(program, list, group))
            else {
                continue;
            };
            match plan {
                Ok(Plan { keeps: Keeps::Whole, .. }) => {
                    log.did(list.construct, Some(group.name(program)), "sent whole, so that it comes back whole");
                    plans.push((group, Keeps::Whole));
                }
                Ok(plan) => {
                    log.did(list.construct, Some(group.name(program)), "maps only the listed components");
                    let parameter = list.position_of(group);
                    log.assume(program, list.construct, Assumption::Within { parameter, bytes: plan.listed });
                    plans.push((group, plan.keeps));
                }
                Err(why) => log.declined(list.construct, Some(group.name(program)), why),
            }
        }
        all_plans.push(plans);
    }
    for (list, plans) in lists.iter().zip(all_plans) {
        let mut editor = Editor::new(rewriter, list.construct);
        plans.into_iter().for_each(|(group, keeps)| apply(&mut editor, list, group, keeps));
        editor.finish();
    }
}

/// None if the group does not have flang's shape.
fn plan_described<'a, 'm: 'a>(
    program: &Program<'m>,
    aliases: &dyn Fn() -> &'a Aliases<'a, 'm>,
    list: &MapList<'m>,
    group: &Group<'m>,
) -> Option<Result<Plan<'m>, &'static str>> {
    let whole = group.described().filter(|whole| whole.info.var_type().fields().is_some())?;
    let parts: Vec<_> = group.members.iter().filter(|member| member.info != whole.info).collect();
    (!parts.is_empty()).then(|| {
        if group.parent.info.location().name().is_some() || whole.flags.contains(MapFlags::IMPLICIT) {
            return Err("the whole structure is mapped on purpose");
        }
        if parts.iter().all(|part| part.info.location().name().is_none()) {
            return Err("the module has no named locations to tell whether the structure is listed");
        }
        if !group.is_ordinary() {
            return Err("an entry has a mapper or a special modifier");
        }
        if !whole.info.bounds().is_empty() {
            return Err("it is an array of structures");
        }
        if list.twins(program, group).len() > 1 {
            return Err("another entry maps the same structure");
        }
        let object = whole.place(program);
        let mut listed = Vec::new();
        for part in parts.iter().filter(|part| !part.is_pointee()) {
            let place = part.place(program);
            if place.root == object.root && place.offsets.len() > object.offsets.len() {
                // It is a component of what a pointer component points to.
                continue;
            }
            let start = place.offset().filter(|_| place.is_exact() && place.object() == object);
            let size = part.size(program).filter(|&size| program.layout.size(part.info.var_type()) == Some(size));
            let (start, size) = start.zip(size).ok_or("a listed component is a section, or is not at a fixed place")?;
            listed.push(start..start.saturating_add_unsigned(size));
        }
        let (start, end) = (listed.iter().map(|range| range.start).min(), listed.iter().map(|range| range.end).max());
        let (start, end) = start.zip(end).filter(|&(start, end)| start < end).ok_or(UNLISTED_USE)?;
        if kernel::stays_within(program, group, &listed).is_err() {
            return Err(UNLISTED_USE);
        }
        if !bounds_stay_within(program, list, group, Role::Descriptor, &listed) {
            return keep_whole(whole, UNLISTED_USE);
        }
        // The device's room is aligned at its start, and the components must be aligned within it.
        let alignment =
            program.layout.extent(whole.info.var_type()).ok_or("the structure has no fixed size")?.alignment;
        let room = start - start.rem_euclid(alignment as i64)..end;
        if may_meet_other_entry(program, aliases(), list, group, has_gaps(&room, &listed)) {
            return keep_whole(whole, "another entry may map the structure under a second name");
        }
        Ok(Plan { listed, keeps: Keeps::Bytes(room) })
    })
}

/// A structure that cannot be cut down must still not be overwritten with what was never sent.
fn keep_whole<'m>(whole: &Entry<'m>, why: &'static str) -> Result<Plan<'m>, &'static str> {
    let returns_garbage = whole.flags & (MapFlags::TOFROM | MapFlags::ALWAYS) == MapFlags::FROM;
    if returns_garbage { Ok(Plan { listed: Vec::new(), keeps: Keeps::Whole }) } else { Err(why) }
}

fn has_gaps(room: &Range<i64>, listed: &[Range<i64>]) -> bool {
    let mut starts = listed.iter().map(|range| range.end).chain([room.start]);
    starts.any(|byte| room.contains(&byte) && !listed.iter().any(|range| range.contains(&byte)))
}

/// Another map of the structure would not fit in the room that is left, and one of an unlisted
/// component would find a gap in that room present but empty.
fn may_meet_other_entry<'m>(
    program: &Program<'m>,
    aliases: &Aliases<'_, 'm>,
    list: &MapList<'m>,
    group: &Group<'m>,
    has_gaps: bool,
) -> bool {
    let whole = group.described().expect("the plan has found it");
    let structure = aliases.of_entry(whole);
    // What is mapped `from` alone surely changes, and then Fortran allows a dummy no second name.
    let surely_changes = |entry: &Entry| entry.flags & MapFlags::TOFROM == MapFlags::FROM;
    let others = list.groups.iter().filter(|other| other.parent.index != group.parent.index);
    others.filter(|other| !other.parent.info.is_by_copy()).flat_map(Group::entries).any(|entry| {
        let place = entry.place(program);
        let is_own_variable = place.is_direct() && matches!(place.root, Root::Alloca(_) | Root::Global(_));
        let may_be_component = has_gaps && !is_own_variable;
        if !may_be_component && !entry.info.var_type().innermost().is_named_structure() {
            return false;
        }
        let other = aliases.of_entry(entry);
        if surely_changes(whole) || surely_changes(entry) {
            return aliases.may_alias(structure, other);
        }
        aliases.may_share(structure, other)
    })
}

/// None if the group is not an implicit structure with an attached pointer.
fn plan_attached<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    group: &Group<'m>,
) -> Option<Result<Plan<'m>, &'static str>> {
    let (whole, ty) = (&group.parent, group.parent.info.var_type());
    let is_plain =
        group.members.is_empty() && !whole.is_pointee() && !whole.info.is_by_copy() && whole.info.bounds().is_empty();
    (is_plain && whole.flags.contains(MapFlags::IMPLICIT) && ty.fields().is_some()).then_some(())?;
    let (base, start) = program.strip(whole.info.var_ptr());
    let others = list.groups.iter().filter(|other| other.parent.index != whole.index).flat_map(Group::entries);
    let inside = others.filter(|entry| program.strip(entry.info.address()).0 == base);
    let (links, explicit) = inside.partition::<Vec<&Entry>, _>(|entry| entry.flags.contains(MapFlags::ATTACH));
    (!links.is_empty()).then(|| {
        if !explicit.is_empty() {
            return Err("another entry maps the structure or its pointer");
        }
        if !whole.is_ordinary() || links.iter().any(|link| link.info.mapper().is_some()) {
            return Err("an entry has a mapper or a special modifier");
        }
        let (mut pointers, mut listed) = (Vec::<Pointer>::new(), Vec::new());
        for address in links.iter().map(|link| link.info.address()) {
            let offset = program.strip(address).1.zip(start).and_then(|(offset, start)| offset.checked_sub(start));
            let found = offset.and_then(|offset| Some((offset, pointer_field(program, ty, offset)?)));
            let (offset, (path, ty)) = found.ok_or("the attached pointer is not a component of the structure")?;
            if pointers.iter().all(|known| known.path != path) {
                listed.push(offset..offset + program.layout.pointer_size() as i64);
                pointers.push(Pointer { address, path, ty });
            }
        }
        let within = kernel::stays_within(program, group, &listed).is_ok()
            && bounds_stay_within(program, list, group, Role::Address, &listed);
        within.then_some(Plan { listed, keeps: Keeps::Pointers(pointers) }).ok_or(UNLISTED_USE)
    })
}

fn bounds_stay_within<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    group: &Group<'m>,
    role: Role,
    listed: &[Range<i64>],
) -> bool {
    let target = list.construct.as_target().expect("only targets are narrowed");
    HostEvaluation::of(program, target).stays_within(group, role, listed)
}

/// The path to the pointer at `offset` in a structure, and its type.
fn pointer_field<'m>(program: &Program<'m>, mut ty: Type<'m>, offset: i64) -> Option<(Vec<i64>, Type<'m>)> {
    let (mut path, mut rest) = (Vec::new(), u64::try_from(offset).ok()?);
    while let Some(fields) = ty.fields() {
        let starts = (0..fields.len()).map_while(|field| program.layout.field_offset(ty, field));
        let (field, start) = starts.enumerate().filter(|&(_, start)| start <= rest).last()?;
        path.push(field as i64);
        (ty, rest) = (fields[field], rest - start);
    }
    (rest == 0 && ty.is_pointer()).then_some((path, ty))
}

fn apply<'m>(editor: &mut Editor<'_, 'm>, list: &MapList<'m>, group: &Group<'m>, keeps: Keeps<'m>) {
    let rewriter = editor.rewriter;
    match keeps {
        Keeps::Bytes(bytes) => {
            let group = editor.own(group);
            let whole = group.described().expect("the plan has found it");
            let builder = rewriter.before(whole.info.op());
            let [start, end] = [bytes.start, bytes.end].map(|offset| builder.constant(64, offset));
            whole.info.set_bounds(rewriter, &[builder.bounds(start, end)]);
            whole.info.set_var_type(rewriter, rewriter.integer_type(8));
            whole.info.set_flags(rewriter, whole.flags.without(MapFlags::TOFROM));
        }
        Keeps::Whole => {
            let group = editor.own(group);
            let whole = group.described().expect("the plan has found it");
            whole.info.set_flags(rewriter, whole.flags | MapFlags::TO);
        }
        Keeps::Pointers(pointers) => {
            // The new parent comes late enough for the addresses of the pointers to precede it.
            let mut group = editor.renew(group);
            let (parent, flags) = (group.parent.info, group.parent.flags);
            for Pointer { address, path, ty } in pointers {
                let info = rewriter.before(parent.op()).map_info(address, ty, flags, false);
                list.construct.push_map(rewriter, info);
                group.members.push(Entry { info, index: None, argument: None, path, flags });
            }
            set_members(rewriter, &group);
            parent.set_partial(rewriter);
        }
    }
}
