//! An optional pointer or allocatable enters and leaves by its own descriptor, as one that is not optional does.
//!
//! flang maps a copy in the frame. So an exit would not release the descriptor that an entry through another dummy
//! has mapped, and an entry would not attach a component that is the actual argument. The copy still serves an absent
//! dummy, and the entry releases it at once.

use super::{each::Repair, variables::release};
use crate::{
    fortran::descriptor::Descriptor,
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{codes::Action, editor::Editor},
};
use dialects::{ir::Value, omp::ConstructKind};

pub struct Original<'m> {
    /// Null if the dummy is absent.
    address: Value<'m>,
    size: u64,
}

impl<'m> Repair<'m> for Original<'m> {
    const DONE: &'static str = "offload_opt.own_descriptors";

    fn plan(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let construct = list.construct;
        let counts = matches!(construct.kind(), ConstructKind::EnterData | ConstructKind::ExitData);
        let address =
            variable.original_descriptor(program, construct.op()).filter(|_| counts && !construct.is_nowait())?;
        Some(Self { address, size: program.layout.size(variable.parent.info.var_type())? })
    }

    fn action(&self) -> Option<Action> {
        Some(Action::ReleasedDescriptor)
    }

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, variable: &Variable<'m>) {
        let (rewriter, construct, copy) = (editor.rewriter, editor.construct, variable.parent.info.var_ptr());
        let builder = rewriter.before(construct.op());
        let address = builder.select(builder.is_null(self.address), copy, self.address);
        let field = Descriptor { address, ty: variable.parent.info.var_type() }.at(builder).data_field();
        for entry in editor.renew(variable).entries().filter(|entry| entry.info.var_ptr() == copy) {
            entry.info.set_addresses(rewriter, address, entry.holder().map(|_| field));
        }
        if construct.kind() == ConstructKind::EnterData {
            release(program, rewriter, construct, copy, self.size);
        }
    }
}
