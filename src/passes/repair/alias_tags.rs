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

use crate::fortran::descriptor::Described;
use crate::{
    analysis::{Program, entries::Group},
    passes::Log,
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::Instruction,
};

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    for list in log.map_lists(program, |construct| construct.as_target().is_none()) {
        for group in &list.groups {
            if let Some(load) = tagged_load_of_address(group) {
                log.did(
                    list.construct,
                    Some(group.name(program)),
                    "its address is read after its descriptor is copied",
                );
                rewriter.remove_alias_tags(load);
            }
        }
    }
}

fn tagged_load_of_address<'m>(group: &Group<'m>) -> Option<Op<'m>> {
    let load = group.parent.info.var_ptr().definition().filter(|op| op.has_alias_tags())?;
    let Instruction::Load { address } = Instruction::of(load) else { return None };
    let Instruction::Gep(field) = Instruction::defining(address) else { return None };
    field.element_type().is_descriptor().then_some(load)
}
