//! `omp-repair-declared-links`: device routines find a `declare target link` variable that another file has mapped.
//!
//! They reach it through a pointer, which the runtime sets only if the map names that pointer too. flang's maps do so
//! in the variable's own file. Elsewhere the construct gets an entry that attaches the pointer, if [there is
//! one](super::entries). A kernel that calls nothing needs none.

use super::entries;
use crate::{
    analysis::{Facts, kernel::Names},
    kernel_edit::change::Edit,
    kernel_plan::Change,
    model::{list::MapList, section::Section, variable::Variable},
    program::Program,
    rewrite::{
        log::Log,
        marks::{DECLARED_SCALAR, EXTRA_ARGUMENT},
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    llvm::{Global, Instruction},
    omp::{self, Construct, ConstructKind, MapFlags, MapInfo},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-declared-links",
    summary: "Let device routines find a declare target link variable that another file has mapped",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Links, rewriter, log)),
};

/// The attribute on a construct that this pass has repaired.
const ATTACHES: &str = "offload_opt.attaches_links";

struct Links;

struct Link<'m> {
    construct: Construct<'m>,
    global: Global<'m>,
    /// None if the map starts where the variable does.
    section: Option<Section<'m>>,
}

impl<'m> Pass<'m> for Links {
    type Plan = Link<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Link<'m>> {
        let has_plan = log.can_change_kernels(facts);
        let needs_pointers = |construct: Construct<'m>| match construct.as_target() {
            _ if !omp::has_offload_targets(facts.module) || construct.op().is_marked(ATTACHES) => false,
            Some(target) => has_plan && Names::of(facts, target).first_route.is_some(),
            None => matches!(construct.kind(), ConstructKind::Data | ConstructKind::EnterData),
        };
        let mut links = Vec::new();
        for list in log.all_map_lists(facts, needs_pointers) {
            links.extend(list.variables.iter().filter_map(|variable| plan(facts, &list, variable, log)));
        }
        links
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, link: Link<'m>) {
        attach(program, rewriter, link.construct, link.global, link.section);
        rewriter.mark(link.construct.op(), ATTACHES);
    }
}

/// Adds the entry that sets the pointer. A target's plan needs [`Change::AddUnused`], as each entry is a parameter.
pub(super) fn attach<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    construct: Construct<'m>,
    global: Global<'m>,
    section: Option<Section<'m>>,
) {
    let launch = rewriter.before(construct.op());
    let pointer = entries::link_pointer(program, launch, global);
    let start = section.map_or_else(|| launch.constant(64, 0), |section| section.start(launch));
    // The runtime looks the entry's first byte up, and takes its size for that of the pointer.
    let window = launch.bounds(start, launch.sum(start, launch.constant(64, program.layout.pointer_size() as i64)));
    let info = launch.map_info(pointer, rewriter.integer_type(8), MapFlags::ATTACH | MapFlags::ALWAYS, false);
    info.set_addresses(rewriter, pointer, Some(pointer));
    info.set_bounds(rewriter, &[window]);
    rewriter.mark(info.op(), EXTRA_ARGUMENT);
    match construct.as_target() {
        Some(target) => {
            Edit::AddUnused(target).apply(program, rewriter);
            construct.set_map(rewriter, construct.map_operands().len() - 1, info);
        }
        None => construct.push_map(rewriter, info),
    }
}

fn plan<'m>(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>, log: &mut Log) -> Option<Link<'m>> {
    let info = variable.parent.info;
    // That map selects the scalar's address, or null.
    let selected = info.var_ptr().definition().filter(|_| info.op().is_marked(DECLARED_SCALAR));
    let address = selected.map_or(info.var_ptr(), |selection| selection.operand(1));
    let Instruction::AddressOf(symbol) = Instruction::defining(address) else { return None };
    let global =
        program.global(symbol).filter(|&global| entries::may_be_declared(global) && !global.is_declare_target())?;
    if !variable.is_shared() || !is_mapped(info) {
        return None;
    }
    if let Some(target) = list.construct.as_target() {
        log.changed(program, target, Change::AddUnused);
    }
    let section = Section::of(program, &variable.parent).filter(|_| variable.is_one_entry());
    Some(Link { construct: list.construct, global, section })
}

fn is_mapped(info: MapInfo) -> bool {
    !info.flags().intersects(MapFlags::LITERAL | MapFlags::ATTACH)
}
