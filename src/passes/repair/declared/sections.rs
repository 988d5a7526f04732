//! `omp-repair-declared-sections`: a section of this file's `declare target` array starts at the element that it names.
//!
//! ```text
//! omp.map.info var_ptr(@a) bounds(3:5)      =>      omp.map.info var_ptr(@a + 0) bounds(3:5)
//! ```
//!
//! If a map's address is that of such a global, LLVM takes the section's size and drops its start. So the address goes
//! through an offset of 0, and the entry is then like one of another file. That has two consequences:
//!
//! - It no longer sets the pointer to a `link` variable, so [another entry](super::links) does.
//! - On a target it is a parameter. It becomes the last, which the kernel does not use, as that names the global.

use super::{entries, links};
use crate::{
    analysis::Facts,
    kernel_edit::change::Edit,
    kernel_plan::Change,
    model::{section::Section, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    llvm::{Global, Instruction, constant_integer},
    omp::{self, Construct, ConstructKind, MapInfo, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-declared-sections",
    summary: "Start a section of a declare target array at the element that it names",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Sections, rewriter, log)),
};

struct Sections;

struct Plan<'m> {
    construct: Construct<'m>,
    info: MapInfo<'m>,
    global: Global<'m>,
    /// If the construct must set the pointer to a `link` variable.
    attached: Option<Section<'m>>,
}

impl<'m> Pass<'m> for Sections {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let (has_device, mut plans) = (omp::has_offload_targets(facts.module), Vec::new());
        for list in log.all_map_lists(facts, |_| has_device) {
            let construct = list.construct;
            for variable in &list.variables {
                let Some(global) = declared_with_offset(facts, variable) else { continue };
                let is_mapping = !matches!(construct.kind(), ConstructKind::Update | ConstructKind::ExitData);
                let attached = Section::of(facts, &variable.parent).filter(|_| is_mapping && global.is_link());
                if let Some(target) = construct.as_target() {
                    if !log.can_change_kernels(facts) {
                        log.declined(construct, Some(variable.name(facts)), Reason::NoPlan);
                        continue;
                    }
                    log.changed(facts, target, Change::AddUnused);
                    if attached.is_some() {
                        log.changed(facts, target, Change::AddUnused);
                    }
                }
                log.did(construct, Some(variable.name(facts)), Action::DeclaredSection);
                plans.push(Plan { construct, info: variable.parent.info, global, attached });
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        let (construct, launch) = (plan.construct, rewriter.before(plan.construct.op()));
        let position = construct.map_operands().iter().position(|&map| map == plan.info.value());
        let position = position.expect("the plan has found it");
        let address = launch.offset(plan.info.var_ptr(), launch.constant(64, 0));
        let info = launch.clone_map(plan.info);
        info.set_addresses(rewriter, address, None);
        match construct.as_target() {
            Some(target) => replace_by_parameter(program, rewriter, target, position, plan.global, info),
            None => {
                construct.set_map(rewriter, position, info);
                // LLVM pairs an item of `use_device_addr` with the map that has the same value for its address.
                construct.redirect_device_uses(rewriter, plan.info.var_ptr(), address);
            }
        }
        if plan.attached.is_some() {
            entries::define_link_pointer(program, rewriter, plan.global);
            links::attach(program, rewriter, construct, plan.global, plan.attached);
        }
    }
}

/// The `declare target` global of which the variable is a section that may not start where it does.
fn declared_with_offset<'m>(program: &Program<'m>, variable: &Variable<'m>) -> Option<Global<'m>> {
    let info = variable.parent.info;
    let Instruction::AddressOf(symbol) = Instruction::defining(info.var_ptr()) else { return None };
    let has_offset = info.bounds().iter().any(|bounds| bounds.lower().and_then(constant_integer) != Some(0));
    let is_plain = variable.is_shared() && variable.is_one_entry() && !variable.parent.is_pointee();
    program.global(symbol).filter(|global| has_offset && is_plain && global.is_declare_target())
}

fn replace_by_parameter<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    target: Target<'m>,
    position: usize,
    global: Global<'m>,
    info: MapInfo<'m>,
) {
    let construct = target.construct();
    rewriter.replace_uses(target.map_arguments()[position], rewriter.at_kernel_start(target).address_of(global.name()));
    construct.remove_maps(rewriter, &[position]);
    Edit::AddUnused(target).apply(program, rewriter);
    construct.set_map(rewriter, construct.map_operands().len() - 1, info);
}
