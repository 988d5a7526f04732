//! A data directive neither changes the host's descriptor, nor leaves a dead one mapped.
//!
//! When flang copies an allocatable or pointer array back, the device's descriptor comes too, and the runtime
//! then puts in the address that it saw at the last attachment. If the host has allocated, swapped or repointed the
//! array since, that is undone. Our launches attach no descriptor, so for them "since" would be since the entry.
//!
//! - An update or an exit maps the data by its address, so that no descriptor comes back.
//! - A `target data` whose body may change the descriptor saves it at the end of the body, and restores it.
//!
//! `enter data` of a polymorphic dummy maps a descriptor that flang has copied to the frame. The exit
//! is in another frame, so it would stay, in the way of whatever next has that address. Each construct brings its
//! own, so the entry releases it at once.

use crate::{
    analysis::Facts,
    fortran::{descriptor::Described, names::is_temporary},
    model::{entry::Entry, list::MapList, section::Section, variable::Variable},
    program::Program,
    rewrite::{
        codes::Action,
        editor::{
            Editor,
            detach::{can_detach, detach},
        },
        helpers::Helper,
        log::Log,
        marks::KEEPS_DESCRIPTORS,
        pass::Pass,
        transfer::{self, Transfer},
    },
};
use dialects::{
    ir::{Rewriter, Value},
    omp::{self, Construct, ConstructKind, MapFlags},
};

pub struct Descriptors;

#[derive(Clone, Copy)]
enum Fix<'m> {
    Detach,
    /// With the descriptor's size.
    Restore(u64),
    Release(u64),
    /// The descriptor is not on the device, so `present` is asked of the members alone, and of this data.
    CheckData(Option<Section<'m>>),
}

pub struct Plan<'m> {
    construct: Construct<'m>,
    fixes: Vec<(Variable<'m>, Fix<'m>)>,
}

impl<'m> Pass<'m> for Descriptors {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let has_device = omp::has_offload_targets(facts.module);
        let is_wanted = |construct: Construct| {
            has_device && construct.as_target().is_none() && !construct.op().is_marked(KEEPS_DESCRIPTORS)
        };
        let mut plans = Vec::new();
        for list in log.map_lists(facts, is_wanted).iter().filter(|list| list.is_regular) {
            let fixes =
                list.variables.iter().filter_map(|variable| Some((variable.clone(), choose(facts, list, variable)?)));
            let fixes: Vec<_> = fixes.collect();
            for (variable, _) in &fixes {
                let is_in_frame = is_temporary(variable.parent.info.var_ptr());
                let action = if is_in_frame { Action::ReleasedDescriptor } else { Action::KeptDescriptor };
                log.did(list.construct, Some(variable.name(facts)), action);
            }
            plans.extend((!fixes.is_empty()).then_some(Plan { construct: list.construct, fixes }));
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, Plan { construct, fixes }: Plan<'m>) {
        let mut detached = Vec::new();
        for (variable, fix) in fixes {
            match fix {
                Fix::Detach => detached.push(variable),
                Fix::Restore(size) => restore(rewriter, construct, &variable, size),
                Fix::Release(size) => release(program, rewriter, construct, variable.parent.info.var_ptr(), size),
                Fix::CheckData(section) => check_data(program, rewriter, construct, &variable, section),
            }
        }
        // This comes last, as it moves the positions of the other entries.
        detach(rewriter, construct, &detached);
        rewriter.mark(construct.op(), KEEPS_DESCRIPTORS);
    }
}

fn choose<'m>(facts: &Facts<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Fix<'m>> {
    let (construct, descriptor) = (list.construct, variable.parent.info);
    let size = facts.layout.size(descriptor.var_type()).filter(|_| descriptor.var_type().is_descriptor())?;
    if is_temporary(descriptor.var_ptr()) {
        return match construct.kind() {
            ConstructKind::EnterData if !construct.is_nowait() => variable.described().map(|_| Fix::Release(size)),
            ConstructKind::ExitData | ConstructKind::Update if variable.entries().any(is_required) => {
                let data = variable.described().filter(|data| is_required(data));
                Some(Fix::CheckData(data.and_then(|data| Section::of(facts, data))))
            }
            _ => None,
        };
    }
    let data = variable.described()?;
    if !data.flags.contains(MapFlags::FROM) {
        return None;
    }
    if construct.kind() == ConstructKind::Data {
        return facts
            .body_may_change(construct, facts.aliases().at(descriptor.var_ptr()))
            .then_some(Fix::Restore(size));
    }
    let is_plain_array = variable.is_lone_descriptor() && variable.is_ordinary() && !data.flags.contains(MapFlags::TO);
    (is_plain_array && can_detach(variable)).then_some(Fix::Detach)
}

/// Drops the reference that an entry has just taken to a descriptor in the frame.
pub fn release<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    entry: Construct<'m>,
    descriptor: Value<'m>,
    size: u64,
) {
    let after = rewriter.after(entry.op());
    let (is_wanted, size) = (after.constant(1, 1), after.constant(64, size as i64));
    Transfer { helper: Helper::ExitOne, is_wanted, base: descriptor, begin: descriptor, size, map_type: 0 }
        .call(program, after, entry);
}

fn is_required(entry: &Entry) -> bool {
    entry.flags.contains(MapFlags::PRESENT)
}

fn restore<'m>(rewriter: &Rewriter<'m>, region: Construct<'m>, variable: &Variable<'m>, size: u64) {
    let descriptor = variable.parent.info.var_ptr();
    let saved = rewriter.frame_slot(region.op(), variable.parent.info.var_type());
    let ends = region.body().into_iter().flat_map(|body| body.blocks()).filter_map(|block| block.terminator());
    for end in ends.filter(|&end| omp::ends_region(end)) {
        rewriter.before(end).copy_bytes(saved, descriptor, size);
    }
    rewriter.after(region.op()).copy_bytes(descriptor, saved, size);
}

fn check_data<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    construct: Construct<'m>,
    variable: &Variable<'m>,
    data: Option<Section<'m>>,
) {
    if let Some(data) = data {
        let counts = rewriter.before(construct.op()).constant(1, 1);
        transfer::check_presence(program, rewriter, construct, data, counts);
    }
    let mut editor = Editor::new(rewriter, construct);
    let variable = editor.own(variable);
    for entry in [&variable.parent].into_iter().chain(variable.described()) {
        entry.info.set_flags(rewriter, entry.flags - MapFlags::PRESENT);
    }
    editor.finish();
}
