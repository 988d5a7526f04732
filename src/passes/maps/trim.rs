//! `omp-trim-private-maps`: firstprivate data is never copied back, and private data never copied.
//!
//! flang maps the original of a privatized array `tofrom`, though the kernel only makes its own
//! copy from it. A firstprivate original needs `to`. Of a private one the kernel needs only the
//! descriptor, for the shape and for whether it is allocated.
//!
//! So private data is not mapped at all, and the kernel gets a copy of the descriptor. To map it as
//! `storage`, or `to` alone, would show a concurrent kernel the user's array as present but empty, or
//! lose that kernel's writes.
//!
//! The entry must serve its privatizer alone. What a private pointer points to is shared, and keeps
//! its map type.

use super::unprepared_targets;
use crate::{
    analysis::{
        Program,
        alias::Aliases,
        entries::{Entry, Group, MapList},
        kernel,
    },
    diagnostic::Diagnostic,
    kernel_plan::Assumption,
    passes::{Log, editor::Editor, strings::Repair},
};
use dialects::{ir::Rewriter, omp::MapFlags};
use std::cell::LazyCell;

enum Plan {
    Keep,
    /// The new flags of each entry of the group.
    Flags(Vec<MapFlags>, &'static str),
    /// Only a copy of the descriptor is mapped.
    ShapeOnly,
}

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let lists = unprepared_targets(program, log);
    let aliases = LazyCell::new(|| Aliases::new(program));
    let mut plans = Vec::new();
    for list in &lists {
        let mut own = Vec::new();
        for group in list.groups.iter().filter(|group| !group.privatizers.is_empty()) {
            let name = Some(group.name(program));
            if let Some(warning) = too_small_a_copy(program, list, group) {
                log.say(warning);
            }
            let outcome = plan(program, &|| &*aliases, list, group);
            let repair = Repair::of(program, group).filter(|_| !matches!(outcome, Ok(Plan::ShapeOnly)));
            if repair.is_some() {
                log.did(list.construct, name, "passes whole strings");
            }
            let parameter = list.position_of(group);
            match &outcome {
                Ok(Plan::Keep) => {}
                Ok(Plan::Flags(_, what)) => {
                    log.assume(program, list.construct, Assumption::Unused { parameter });
                    log.did(list.construct, name, what);
                }
                Ok(Plan::ShapeOnly) => {
                    log.assume(program, list.construct, Assumption::ShapeOnly { parameter });
                    log.did(list.construct, name, "private: only its shape goes to the device");
                }
                Err(why) => log.declined(list.construct, name, why),
            }
            own.push((group, repair, outcome.unwrap_or(Plan::Keep)));
        }
        plans.push(own);
    }
    for (list, plans) in lists.iter().zip(plans) {
        let mut editor = Editor::new(rewriter, list.construct);
        for (group, repair, plan) in plans {
            apply(&mut editor, group, repair, plan);
        }
        editor.finish();
    }
}

fn plan<'a, 'm: 'a>(
    program: &Program<'m>,
    aliases: &dyn Fn() -> &'a Aliases<'a, 'm>,
    list: &MapList<'m>,
    group: &Group<'m>,
) -> Result<Plan, &'static str> {
    if group.parent.info.is_by_copy() || group.parent.flags.contains(MapFlags::PRIV) {
        return Ok(Plan::Keep);
    }
    let has_shared_twin = list.twins(program, group).into_iter().any(|twin| list.groups[twin].privatizers.is_empty());
    if group.is_used() || has_shared_twin {
        return Err("the kernel also uses the original");
    }
    if !group.is_ordinary() {
        return Err("it has a mapper or a special modifier");
    }
    if is_private_pointer(group) {
        return Err("what a private pointer points to is shared data");
    }
    // The device finds such a variable by its name, so no copy can stand in for it.
    if !group.is_declare_target(program) {
        let has_plain_data = group.described().is_some_and(|data| !data.info.var_type().may_hold_pointer());
        if group.is_lone_descriptor() && has_plain_data && kernel::reads_only_shape(program, group).is_ok() {
            return Ok(Plan::ShapeOnly);
        }
        if group.members.is_empty() && !group.privatizers.iter().any(|privatizer| privatizer.reads_original()) {
            return Ok(Plan::Flags(vec![MapFlags::PRIV], "private: not copied"));
        }
    }
    if returns_writes_of_pointer(aliases, list, group) {
        return Err("a private pointer may write to the original");
    }
    let mut flags = Vec::new();
    for entry in group.entries() {
        // Behind a pointer in the data, and deeper, may lie shared data.
        let is_own = !entry.is_pointee() || (entry.path == [0] && group.described().is_some());
        let comes_back = entry.flags.contains(MapFlags::FROM);
        flags.push(if is_own && comes_back { entry.flags.without(MapFlags::FROM) } else { entry.flags });
    }
    let changes = group.entries().zip(&flags).any(|(entry, &flags)| entry.flags != flags);
    Ok(if changes { Plan::Flags(flags, "not copied back") } else { Plan::Keep })
}

/// A copy that the privatizer need not free is a pointer, and its data is shared.
fn is_private_pointer(group: &Group) -> bool {
    group.members.iter().any(Entry::is_pointee) && group.privatizers.iter().any(|one| one.dealloc().is_none())
}

/// Of several entries for one storage, only the first copies back.
fn returns_writes_of_pointer<'a, 'm: 'a>(
    aliases: &dyn Fn() -> &'a Aliases<'a, 'm>,
    list: &MapList<'m>,
    group: &Group<'m>,
) -> bool {
    let later = list.groups.iter().filter(|other| other.parent.index > group.parent.index);
    let mut targets = later.filter(|other| is_private_pointer(other)).flat_map(Group::data);
    targets.any(|target| {
        let aliases = aliases();
        group.data().any(|entry| aliases.may_alias(aliases.of_entry(entry), aliases.of_entry(target)))
    })
}

/// flang gives the private copy of an equivalenced variable a pointer's size. The repair of that
/// needs a kernel plan.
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

fn apply<'m>(editor: &mut Editor<'_, 'm>, group: &Group<'m>, repair: Option<Repair<'m>>, plan: Plan) {
    let rewriter = editor.rewriter;
    let repaired = repair.map(|repair| {
        let group = editor.own(group);
        repair.apply(rewriter, &group);
        group
    });
    let group = repaired.as_ref().unwrap_or(group);
    match plan {
        Plan::Keep => {}
        Plan::Flags(flags, _) => {
            for (entry, flags) in editor.own(group).entries().zip(flags) {
                entry.info.set_flags(rewriter, flags);
            }
        }
        Plan::ShapeOnly => editor.keep_shape_only(group),
    }
}
