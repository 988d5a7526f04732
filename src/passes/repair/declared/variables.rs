//! `omp-repair-declared-variables`: the `declare target` variables of this file reach the device.
//!
//! - A saved one has internal linkage, so LLVM gives it no offload entry. The host's and the device's are then two
//!   variables. Its symbol holds the names of its scopes, so it can be external.
//! - In a build for no device, each gets [a sign](entries) for the kernels of other files.
//! - The data of an allocatable or pointer that is in no clause gets a map with no direction. Only the descriptor is
//!   on the device from the start, so the data is mapped as any other array's is.

use super::entries;
use crate::{
    analysis::Facts,
    model::variable::{Origin, Variable},
    program::Program,
    rewrite::{
        codes::Action,
        editor::Editor,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Block, Region, Rewriter},
    llvm::Global,
    omp::{Construct, MapFlags},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-declared-variables",
    summary: "Give the device a saved declare target variable, and the data of an allocatable one",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Variables, rewriter, log)),
};

struct Variables;

enum Repair<'m> {
    Export(Global<'m>),
    Announce(Global<'m>),
    MapData(Construct<'m>, Variable<'m>),
}

impl<'m> Pass<'m> for Variables {
    type Plan = Repair<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Repair<'m>> {
        let symbols = facts.module.regions().flat_map(Region::blocks).flat_map(Block::ops);
        let declared: Vec<_> = symbols.filter_map(Global::cast).filter(|global| global.is_declare_target()).collect();
        let saved = declared.iter().filter(|global| global.is_internal() && global.name().starts_with("_Q"));
        let mut repairs: Vec<_> = saved.copied().map(Repair::Export).collect();
        let unknown = declared.iter().copied().filter(|&global| entries::lacks_entry(facts, global));
        repairs.extend(unknown.map(Repair::Announce));
        for list in log.repairable_targets(facts, |_| !declared.is_empty()) {
            for variable in list.variables.iter().filter(|variable| lacks_direction(facts, variable)) {
                log.did(list.construct, Some(variable.name(facts)), Action::MappedDeclared);
                repairs.push(Repair::MapData(list.construct, variable.clone()));
            }
        }
        repairs
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, repair: Repair<'m>) {
        match repair {
            Repair::Export(global) => global.make_external(rewriter),
            Repair::Announce(global) => entries::define_entry(rewriter, global),
            Repair::MapData(construct, variable) => {
                let mut editor = Editor::new(rewriter, construct);
                let data = editor.own(&variable).object().info;
                data.set_flags(rewriter, MapFlags::IMPLICIT | MapFlags::TOFROM);
                editor.finish();
            }
        }
    }
}

fn lacks_direction<'m>(program: &Program<'m>, variable: &Variable<'m>) -> bool {
    variable.origin() == Origin::Implicit
        && variable.is_shared()
        && variable.described().is_some_and(|data| data.flags == MapFlags::IMPLICIT)
        && variable.is_declare_target(program)
}
