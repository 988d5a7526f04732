//! `omp-repair-alias-tags`: a data directive finds the address of an assumed-shape dummy.
//!
//! ```text
//! llvm.intr.memcpy(%copy, %descriptor) {tbaa = "descriptor member"}
//! %address = llvm.load %copy[0] {tbaa = "any data access"}
//! omp.map.info var_ptr(%address)
//! ```
//!
//! From `-O1` up, flang tags the load as one of data, and the copy that it reads as one of a
//! descriptor. LLVM then takes the two for unrelated, and may map whatever the stack held before. The
//! load loses its tag, which can only make LLVM more careful.

use crate::{
    analysis::{Facts, Program, entries::Group},
    fortran::descriptor::Described,
    passes::{
        codes::Action,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::Instruction,
};

pub static PASS: Definition = Definition {
    name: "omp-repair-alias-tags",
    summary: "Make data directives on assumed-shape dummies map the right address when optimising",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(AliasTags, rewriter, log)),
};

struct AliasTags;

impl<'m> Pass<'m> for AliasTags {
    /// The load that loses its tag.
    type Plan = Op<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Op<'m>> {
        let mut loads = Vec::new();
        for list in log.map_lists(facts, |construct| construct.as_target().is_none()) {
            for group in &list.groups {
                if let Some(load) = tagged_load_of_address(group) {
                    log.did(list.construct, Some(group.name(facts)), Action::RemovedAliasTag);
                    loads.push(load);
                }
            }
        }
        loads
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, load: Op<'m>) {
        rewriter.remove_alias_tags(load);
    }
}

fn tagged_load_of_address<'m>(group: &Group<'m>) -> Option<Op<'m>> {
    let load = group.parent.info.var_ptr().definition().filter(|op| op.has_alias_tags())?;
    let Instruction::Load { address } = Instruction::of(load) else { return None };
    let Instruction::Gep(field) = Instruction::defining(address) else { return None };
    if field.element_type().is_descriptor() { Some(load) } else { None }
}
