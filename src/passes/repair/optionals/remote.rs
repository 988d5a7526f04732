//! The parts of an absent structure that lie in the data of its allocatable or pointer components.
//!
//! The substitute has no such data. So what flang reads there to find a part comes from zeros, and the part is empty.

use super::empty::empty_when;
use crate::{
    fortran::{copies::copy_into, names::is_temporary},
    model::variable::Variable,
    program::Program,
};
use dialects::{
    ir::{Op, Rewriter, Use, Value},
    llvm::Instruction,
};
use indexmap::{IndexMap, IndexSet};

/// The reads behind a component that the maps of the variable rest on. The dummy has these `names`.
pub fn reads<'m>(program: &Program<'m>, variable: &Variable<'m>, names: &[Value<'m>]) -> Vec<Use<'m>> {
    let place = |&name| if variable.described().is_some() { program.place_behind(name) } else { program.place(name) };
    let structures: Vec<_> = names.iter().map(place).collect();
    let is_remote = |address| {
        let own = program.place(address);
        structures.iter().any(|structure| {
            let way = &structure.offsets[..structure.offsets.len() - 1];
            own.root == structure.root && own.offsets.len() > structure.offsets.len() && own.offsets.starts_with(way)
        })
    };
    let remote = variable.components().filter(|part| variable.is_remote(part));
    let mut values: IndexSet<_> = remote.flat_map(|part| part.info.op().operands()).collect();
    let (mut reads, mut next) = (Vec::new(), 0);
    while let Some(&value) = values.get_index(next) {
        next += 1;
        let filling = copy_into(value).filter(|_| is_temporary(value));
        // An earlier repair may read there too.
        if value.ty().is_pointer() && is_remote(value) {
            reads.extend(value.uses().into_iter().filter(|one| reads_from(one.op, value)));
        }
        values.extend(filling.map(|(_, source)| source));
        let stored = |one: Use<'m>| match Instruction::of(one.op) {
            Instruction::Store { value: stored, address } if address == value => Some(stored),
            _ => None,
        };
        values.extend(is_temporary(value).then(|| value.uses()).into_iter().flatten().filter_map(stored));
        values.extend(value.definition().into_iter().flat_map(|op| op.operands()));
    }
    reads
}

fn reads_from<'m>(op: Op<'m>, address: Value<'m>) -> bool {
    match Instruction::of(op) {
        Instruction::Load { .. } => true,
        Instruction::Copy { from, to, .. } => from == address && to != address,
        _ => false,
    }
}

/// `dummy` is null if it is absent.
pub fn read_zeros<'m>(rewriter: &Rewriter<'m>, reads: &[Use<'m>], dummy: Value<'m>, zeros: &str) {
    for one in reads {
        let builder = rewriter.before(one.op);
        let address = builder.select(builder.is_null(dummy), builder.address_of(zeros), one.op.operand(one.index));
        rewriter.set_operand(one.op, one.index, address);
    }
}

/// The maps of the variable must be its own. The runtime attaches a pointer in any case, so it gets one that is on the
/// device and null: that of the outermost component on the way.
pub fn empty_parts<'m>(program: &Program<'m>, rewriter: &Rewriter<'m>, variable: &Variable<'m>, dummy: Value<'m>) {
    let Some(first) = variable.parts().first().filter(|_| variable.components().any(|part| variable.is_remote(part)))
    else {
        return;
    };
    let builder = rewriter.before(first.info.op());
    let (is_absent, mut addresses) = (builder.is_null(dummy), IndexMap::new());
    for part in variable.components().filter(|part| variable.is_remote(part)) {
        let old = part.info.var_ptr();
        let address = *addresses.entry(old).or_insert_with(|| builder.select(is_absent, builder.null(), old));
        let outermost = std::iter::successors(Some(part), |&inner| variable.holder_of(inner)).last();
        let pointer = outermost.expect("the way starts with the part").info.var_ptr();
        part.info.set_addresses(rewriter, address, part.holder().map(|own| builder.select(is_absent, pointer, own)));
        if !part.is_pointee() {
            empty_when(program, rewriter, part.info, is_absent);
        }
    }
}
