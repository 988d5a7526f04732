//! What the regions of a privatizer do, as far as a copy on the heap depends on it.

use crate::fortran::descriptor::Described;
use crate::{
    analysis::{Program, slice::pure_slice},
    diagnostic::Diagnostic,
};
use dialects::{
    ir::{Op, Region, Value},
    llvm::{Alloca, Call, Instruction},
    omp::{self, Privatizer},
};
use rustc_hash::FxHashSet;

/// flang gives a record with allocatable components no code that frees them. This is how to.
#[derive(Clone, Copy)]
pub enum Components<'m> {
    /// The variable is a descriptor of such records.
    OfDescriptor,
    /// The variable is a record, and `init` builds this descriptor of it.
    OfRecord(Value<'m>),
}

#[derive(Clone, Copy)]
pub struct Recipe<'m> {
    pub privatizer: Privatizer<'m>,
    pub components: Option<Components<'m>>,
}

impl<'m> Recipe<'m> {
    pub fn read(program: &Program<'m>, privatizer: Privatizer<'m>) -> Result<Self, Box<Diagnostic>> {
        let mut components = None;
        for region in [privatizer.init(), privatizer.copy()].into_iter().flatten() {
            let ops = region.all_ops();
            if let Some(alloca) = escaping_alloca(program, &ops) {
                let text = format!(
                    "the privatizer @{} keeps its copy on the stack, where a deferred target cannot use it",
                    privatizer.name()
                );
                return Err(Diagnostic::error(alloca.location(), text)
                    .help("compile without -fstack-arrays, or remove nowait")
                    .into());
            }
            if Some(region) == privatizer.init() {
                components = ops.iter().find_map(|&op| initialized_components(privatizer, region, op));
            }
        }
        Ok(Self { privatizer, components })
    }
}

/// Whether every `omp.yield` of `init` or `copy` gives back the new variable that the region took.
pub fn yields_its_argument(region: Region) -> bool {
    let new = region.entry().and_then(|block| block.arguments().nth(1));
    yields(region).all(|end| end.operands().next() == new)
}

pub fn yields<'m>(region: Region<'m>) -> impl Iterator<Item = Op<'m>> {
    region.blocks().filter_map(|block| block.terminator()).filter(|&op| omp::ends_region(op))
}

fn initialized_components<'m>(privatizer: Privatizer<'m>, init: Region<'m>, op: Op<'m>) -> Option<Components<'m>> {
    let call =
        Call::cast(op).filter(|call| call.callee().is_some_and(|name| name.starts_with("_FortranAInitialize")))?;
    if privatizer.ty().is_descriptor() {
        // Without `dealloc` it is a pointer, which does not own its records.
        return (privatizer.ty().is_descriptor_of_record() && privatizer.dealloc().is_some())
            .then_some(Components::OfDescriptor);
    }
    let stored = call.argument(0)?.uses().into_iter().find_map(|one| match Instruction::of(one.op) {
        Instruction::Store { value, .. } if value.ty().is_descriptor() => Some(value),
        _ => None,
    })?;
    let new = init.entry()?.arguments().nth(1)?;
    (privatizer.dealloc().is_none() && pure_slice(stored).1 == [new]).then_some(Components::OfRecord(stored))
}

/// An `llvm.alloca` among `ops` whose address is yielded, or stored outside their frame.
fn escaping_alloca<'m>(program: &Program<'m>, ops: &[Op<'m>]) -> Option<Op<'m>> {
    let slot = |address| Some(program.strip(address).0).filter(|&base| Alloca::defining(base).is_some());
    ops.iter().copied().filter(|&op| matches!(Instruction::of(op), Instruction::Alloca(_))).find(|alloca| {
        // A value that holds the address, or with `true` a pointer to memory that does.
        let mut pending = vec![(alloca.result(), false)];
        let mut seen = FxHashSet::default();
        while let Some((value, indirect)) = pending.pop() {
            if !seen.insert((value, indirect)) {
                continue;
            }
            for user in value.uses().into_iter().map(|one| one.op) {
                let written = match Instruction::of(user) {
                    Instruction::Store { value: stored, address } if stored == value && !indirect => Some(address),
                    Instruction::Copy { to, from, .. } if from == value && indirect => Some(to),
                    _ if omp::ends_region(user) => return true,
                    Instruction::Branch => {
                        pending.extend(
                            user.branch_arguments().filter(|pair| pair.0 == value).map(|pair| (pair.1, indirect)),
                        );
                        None
                    }
                    kind => {
                        let is_load = indirect && matches!(kind, Instruction::Load { .. });
                        let results = user
                            .results()
                            .filter(|result| (is_load || kind.is_pure()) && result.ty().may_hold_pointer());
                        pending.extend(results.map(|result| (result, indirect && !is_load)));
                        None
                    }
                };
                match written.map(slot) {
                    Some(Some(temporary)) => pending.push((temporary, true)),
                    Some(None) => return true,
                    None => {}
                }
            }
        }
        false
    })
}
