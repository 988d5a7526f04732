//! Which operations read, write or free storage.

use super::{Program, place::Place};
use dialects::{
    ir::{Op, Value},
    llvm::{Call, Instruction},
    omp,
};

/// The addresses that an operation reads from and writes to.
#[derive(Clone, Copy, Default)]
pub struct Access<'m> {
    pub reads: Option<Value<'m>>,
    pub writes: Option<Value<'m>>,
}

impl<'m> Access<'m> {
    /// None if the operation may do more: call, synchronise, leave, or change the stack.
    pub fn of(op: Op<'m>) -> Option<Self> {
        let (reads, writes) = match Instruction::of(op) {
            Instruction::Load { address } => (Some(address), None),
            Instruction::Store { address: to, .. } | Instruction::Fill { to } => (None, Some(to)),
            Instruction::Copy { to, from, .. } => (Some(from), Some(to)),
            Instruction::Debug | Instruction::Branch => (None, None),
            kind if kind.is_pure() || omp::describes_map(op) => (None, None),
            _ => return None,
        };
        Some(Self { reads, writes })
    }
}

impl<'m> Program<'m> {
    /// The start of the heap storage that `op` frees.
    pub fn freed_by(&self, op: Op<'m>) -> Option<Place<'m>> {
        let call = Call::cast(op)?;
        match call.callee()? {
            "free" => Some(self.place(call.argument(0)?)),
            name if name.starts_with("_FortranAAllocatableDeallocate")
                || name.starts_with("_FortranAPointerDeallocate") =>
            {
                Some(self.place_behind(call.argument(0)?))
            }
            _ => None,
        }
    }
}
