//! `omp-skip-unused-maps`: data that a kernel never uses is neither allocated nor copied.
//!
//! ```text
//! %a = map %array, !big (tofrom) capture(ByRef) bounds(%b)
//! %a = map @filler, i64 (implicit) capture(ByCopy)
//! ```
//!
//! The literal keeps the kernel's parameter. To map nothing is to enter and exit at one instant,
//! which is a legal schedule. To map `storage` would not be: a concurrent kernel would find the data
//! present but empty. An entry stays whenever the kernel could reach its data by another name.
//!
//! flang also maps, implicitly, each variable that is private on a construct inside the target. On a
//! deferred target that copies into a frame which may be gone. OpenMP maps no such variable, so it
//! goes whatever else may name it. If its shape is needed, the kernel gets a copy of the descriptor.

mod routes;

use super::unprepared_targets;
use crate::{
    analysis::{
        Program,
        alias::Aliases,
        entries::{Group, MapList},
        host_eval::HostEvaluation,
        kernel::{self, Names},
        reach::Role,
    },
    kernel_plan::Assumption,
    passes::{Log, editor::Editor},
};
use dialects::{ir::Rewriter, omp::MapFlags};
use routes::Routes;
use std::cell::LazyCell;

const FILLER: &str = "offload_opt.unused";

/// What the kernel needs of a group whose data it does not use.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Nothing,
    /// Nothing, and it has a private variable in the group's place.
    NothingForPrivate,
    /// The descriptor, for the shape of a private variable.
    ShapeForPrivate,
}

struct Skip<'l, 'm> {
    group: &'l Group<'m>,
    name: &'m str,
    need: Need,
}

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let lists = unprepared_targets(program, log);
    let aliases = LazyCell::new(|| Aliases::new(program));
    let has_data_constructs = program.host_constructs().iter().any(|construct| construct.as_target().is_none());
    let plans: Vec<_> = lists.iter().map(|list| plan(program, &|| &*aliases, list, has_data_constructs, log)).collect();

    let (filler, ty) = (program.symbols.fresh_name(FILLER), rewriter.integer_type(program.size_width()));
    if plans.iter().flatten().any(|skip| skip.need != Need::ShapeForPrivate) {
        rewriter.at_module_end(program.module.location()).integer_constant(&filler, ty, 0);
    }
    for (list, skips) in lists.iter().zip(plans) {
        let mut editor = Editor::new(rewriter, list.construct);
        for Skip { group, name, need } in skips {
            if need == Need::ShapeForPrivate {
                editor.keep_shape_only(group);
                continue;
            }
            let builder = rewriter.before(list.construct.op()).located(group.parent.info.location());
            let literal = builder.map_info(builder.address_of(&filler), ty, MapFlags::IMPLICIT, true);
            literal.set_name(rewriter, name);
            editor.replace(group, literal);
        }
        editor.finish();
    }
}

fn plan<'a, 'l, 'm: 'a>(
    program: &'a Program<'m>,
    aliases: &dyn Fn() -> &'a Aliases<'a, 'm>,
    list: &'l MapList<'m>,
    has_data_constructs: bool,
    log: &mut Log,
) -> Vec<Skip<'l, 'm>> {
    if !list.groups.iter().any(is_candidate) {
        return Vec::new();
    }
    let target = list.construct.as_target().expect("only targets are planned");
    let (names, evaluation) = (Names::of(program, target), HostEvaluation::of(program, target));
    let needs: Vec<_> = list.groups.iter().map(|group| need(program, list, &names, &evaluation, group)).collect();
    let is_used: Vec<_> = needs.iter().map(Option::is_none).collect();
    let looks_up_names = names.first_route.is_some() || evaluation.may_call();

    let mut skips = Vec::new();
    for (group, &need) in list.groups.iter().zip(&needs) {
        let Some(need) = need else { continue };
        // Entries with one address are one parameter to the kernel, so they stand or fall together.
        let twins = list.twins(program, group);
        if twins.iter().any(|&twin| needs[twin] != Some(need)) {
            continue;
        }
        let name = group.name(program);
        let reason = twins.iter().find_map(|&twin| {
            let twin = &list.groups[twin];
            if need != Need::Nothing && twin.parent.flags.contains(MapFlags::IMPLICIT) {
                return routes::by_global_name(program, &names, twin);
            }
            let routes =
                Routes { program, aliases: aliases(), list, is_used: &is_used, looks_up_names, has_data_constructs };
            asked_for(twin).or_else(|| routes::by_global_name(program, &names, twin)).or_else(|| routes.find(twin))
        });
        if let Some(why) = reason {
            log.declined(list.construct, Some(name), &format!("unused, but {why}"));
            continue;
        }
        let what = match need {
            Need::Nothing => "not mapped: the kernel never uses it",
            Need::NothingForPrivate => "not mapped: it is private inside the kernel",
            Need::ShapeForPrivate => "private inside the kernel: only its shape goes to the device",
        };
        log.did(list.construct, Some(name), what);
        let parameter = list.position_of(group);
        let assumption = match need {
            Need::Nothing | Need::NothingForPrivate => Assumption::Unused { parameter },
            Need::ShapeForPrivate => Assumption::ShapeOnly { parameter },
        };
        log.assume(program, list.construct, assumption);
        skips.push(Skip { group, name, need });
    }
    if !looks_up_names && skips.iter().any(|skip| skip.need == Need::Nothing) {
        log.assume(program, list.construct, Assumption::SelfContained);
    }
    skips
}

fn is_candidate(group: &Group) -> bool {
    group.privatizers.is_empty()
        && !group.parent.info.is_by_copy()
        && !group.parent.flags.contains(MapFlags::PRIV)
        && group.parent.info.value().ty().is_default_pointer()
}

/// None if the kernel uses the group's data, in the host's module or in the device's.
fn need<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    names: &Names<'m>,
    evaluation: &HostEvaluation<'_, 'm>,
    group: &Group<'m>,
) -> Option<Need> {
    if !is_candidate(group) {
        return None;
    }
    let is_ignored = kernel::ignores(program, group).is_ok();
    if kernel::has_private_copy(program, names, group) {
        // A private variable has no value to give a bound, so here a doubt is no reason to map it.
        if !evaluation.has_met(group) {
            return Some(if is_ignored { Need::NothingForPrivate } else { Need::ShapeForPrivate });
        }
        let gives_only_shape = group.is_lone_descriptor() && evaluation.stays_within(group, Role::Descriptor, &[]);
        return gives_only_shape.then_some(Need::ShapeForPrivate);
    }
    // Something in the construct names an implicit entry, perhaps a bound that only the host could fold.
    let is_implicit = group.parent.flags.contains(MapFlags::IMPLICIT);
    let may_be_in_bounds = is_implicit && !evaluation.is_empty() && !is_in_depend_clause(program, list, group);
    (is_ignored && !may_be_in_bounds && !evaluation.is_fed_by(group)).then_some(Need::Nothing)
}

/// flang maps the variables of a target's `depend` clauses.
fn is_in_depend_clause<'m>(program: &Program<'m>, list: &MapList<'m>, group: &Group<'m>) -> bool {
    let mut roots = list.construct.dependences().into_iter().map(|dependence| program.place(dependence.variable).root);
    roots.any(|root| group.entries().any(|entry| entry.place(program).root == root))
}

/// The reason, if the clause asks for more than that the kernel finds its data.
fn asked_for(group: &Group) -> Option<&'static str> {
    if !group.is_ordinary() {
        return Some("it has a mapper or a special modifier");
    }
    if group.entries().any(|entry| entry.flags.contains(MapFlags::PRESENT)) {
        return Some("`present` must still be checked");
    }
    if group.data().any(|entry| entry.flags.contains(MapFlags::ALWAYS)) {
        return Some("`always` asks for the copy");
    }
    None
}
