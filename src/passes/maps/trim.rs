//! `omp-trim-private-maps`: firstprivate data is never copied back, and private data never copied.
//!
//! flang maps the original of a privatized array `tofrom`, though the kernel only makes its own
//! copy from it. A firstprivate original needs `to`. Of a private one the kernel needs only the
//! descriptor, for the shape and for whether it is allocated.
//!
//! On a deferred target, which gets an original of its own on the heap, private data becomes
//! `storage`. On any other, `storage` could show a concurrent kernel the user's array as present but
//! empty, so the data is not mapped at all and the kernel gets a copy of the descriptor.
//!
//! The entry must serve its privatizer alone. What a private pointer points to is shared, and keeps
//! its map type.

use super::unprepared_targets;
use crate::{
    analysis::{
        Program,
        entries::{Entry, Group, MapList},
        reach::{Reach, Role},
    },
    diagnostic::Diagnostic,
    passes::{Log, editor::Editor, strings::Repair},
};
use dialects::{
    ir::Rewriter,
    omp::{MapFlags, Privatizer},
};

enum Plan {
    /// The new flags of each entry of the group.
    Flags(Vec<MapFlags>),
    /// Only a copy of the descriptor is mapped.
    DescriptorOnly,
}

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    for list in unprepared_targets(program, log) {
        let mut editor = Editor::new(rewriter, list.construct);
        for group in list.groups.iter().filter(|group| !group.privatizers.is_empty()) {
            let name = Some(group.name(program));
            if let Some(warning) = too_small_a_copy(program, &list, group) {
                log.say(warning);
            }
            let plan = plan(program, &list, group);
            let repair = Repair::of(program, group).filter(|_| !matches!(plan, Ok(Some((Plan::DescriptorOnly, _)))));
            let repaired = repair.map(|repair| {
                log.did(list.construct, name, "passes whole strings");
                let group = editor.own(group);
                repair.apply(rewriter, &group);
                group
            });
            let group = repaired.as_ref().unwrap_or(group);
            match plan {
                Ok(None) => {}
                Ok(Some((plan, what))) => {
                    log.did(list.construct, name, what);
                    apply(&mut editor, &list, group, plan);
                }
                Err(why) => log.declined(list.construct, name, why),
            }
        }
        editor.finish();
    }
}

fn plan<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    group: &Group<'m>,
) -> Result<Option<(Plan, &'static str)>, &'static str> {
    if group.parent.info.is_by_copy() {
        return Ok(None);
    }
    let address = group.parent.info.var_ptr();
    let is_shared = |other: &Group<'m>| other.parent.info.var_ptr() == address && other.privatizers.is_empty();
    if group.is_used() || list.groups.iter().any(is_shared) {
        return Err("the kernel also uses the original");
    }
    if !group.is_ordinary() {
        return Err("it has a mapper or a special modifier");
    }
    let all = |test: fn(Privatizer<'m>) -> bool| group.privatizers.iter().copied().all(test);
    // A copy that the privatizer need not free is a pointer, and its data is shared.
    if group.members.iter().any(Entry::is_pointee) && !all(|privatizer| privatizer.dealloc().is_some()) {
        return Err("what a private pointer points to is shared data");
    }
    let needs_no_data = match (group.described(), group.members.len()) {
        (Some(data), 1) => {
            !data.info.var_type().may_hold_pointer()
                && group.privatizers.iter().all(|&one| reads_only_shape(program, one))
        }
        (_, 0) => all(|privatizer| !privatizer.reads_original()),
        _ => false,
    };
    if needs_no_data && group.described().is_some() && !list.construct.is_nowait() {
        return Ok(Some((Plan::DescriptorOnly, "private: only its shape goes to the device")));
    }
    // Behind a pointer in the data, and deeper, may lie shared data.
    let is_own = |entry: &Entry| !entry.is_pointee() || entry.path == [0] && group.described().is_some();
    let trimmed = |entry: &Entry<'m>| match needs_no_data && (entry.is_pointee() || group.members.is_empty()) {
        true => entry.flags.without(MapFlags::TOFROM),
        false if entry.flags.contains(MapFlags::FROM) && is_own(entry) => entry.flags.without(MapFlags::FROM),
        false => entry.flags,
    };
    let flags: Vec<_> = group.entries().map(trimmed).collect();
    let what = if needs_no_data { "private: not copied" } else { "not copied back" };
    Ok(group.entries().zip(&flags).any(|(entry, &flags)| entry.flags != flags).then_some((Plan::Flags(flags), what)))
}

/// flang gives the private copy of an equivalenced variable a pointer's size. The kernel allocates that
/// copy, in the device module, so no rewrite of ours can mend it.
fn too_small_a_copy<'m>(program: &Program<'m>, list: &MapList<'m>, group: &Group<'m>) -> Option<Diagnostic> {
    let privatizer = group.privatizers.iter().find(|one| one.ty().is_pointer() && one.init().is_none())?;
    let room = program.layout.extent(privatizer.ty())?.size;
    let size = group.parent.size(program).filter(|&size| size > room)?;
    let text = format!(
        "the kernel overruns its private copy of '{}': flang gives it {room} bytes, and it needs {size}",
        group.name(program)
    );
    let help = "flang does this to a variable in an EQUIVALENCE; copy it to a plain variable, and privatize that";
    Some(Diagnostic::warning(list.construct.op().location(), text).help(help))
}

/// Whether the privatizer reads the original's descriptor at most, and none of its data.
fn reads_only_shape<'m>(program: &Program<'m>, privatizer: Privatizer<'m>) -> bool {
    Reach::new(program, &[]).check_mold(privatizer, Role::Descriptor).is_ok()
}

fn apply<'m>(editor: &mut Editor<'_, 'm>, list: &MapList<'m>, group: &Group<'m>, plan: Plan) {
    let rewriter = editor.rewriter;
    match plan {
        Plan::Flags(flags) => {
            editor.own(group).entries().zip(flags).for_each(|(entry, flags)| entry.info.set_flags(rewriter, flags));
        }

        Plan::DescriptorOnly => {
            // The user's descriptor may be on the device, attached to its data, and must stay so.
            let (target, info) = (list.construct.op(), group.parent.info);
            let builder = rewriter.before(target);
            let (copy, mark) = builder.reserve(info.var_type());
            builder.store(builder.load(info.var_type(), info.var_ptr()), copy);
            editor
                .replace(group, builder.located(info.location()).map_info(copy, info.var_type(), MapFlags::TO, false));
            rewriter.after(target).release(mark);
        }
    }
}
