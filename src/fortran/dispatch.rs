//! Type-bound calls that are resolved at run time. Each takes an entry from its type's table of bindings.

use dialects::{
    ir::{Op, Rewriter},
    llvm::Gep,
};

const BINDING: &str = "_QM__fortran_type_infoTbinding";

#[derive(Clone, Copy)]
pub struct Dispatch<'m> {
    entry: Gep<'m>,
    /// The position of the binding in the table.
    pub slot: u32,
}

impl<'m> Dispatch<'m> {
    /// None unless `op` picks a binding.
    pub fn of(op: Op<'m>) -> Option<Self> {
        let entry = Gep::cast(op).filter(|gep| gep.element_type().structure_name() == Some(BINDING))?;
        let [Some(slot)] = entry.indices()[..] else { return None };
        Some(Self { entry, slot: slot.try_into().ok()? })
    }

    pub fn op(self) -> Op<'m> {
        self.entry.op()
    }

    pub fn set_slot(self, rewriter: &Rewriter<'m>, slot: u32) {
        let table = rewriter.array_type(self.entry.element_type(), 0);
        let entry = rewriter.before(self.op()).field_address(self.entry.base(), table, &[slot as i32]);
        rewriter.replace_uses(self.op().result(), entry);
        rewriter.erase(self.op());
    }
}
