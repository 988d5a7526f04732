//! Which components of a structure some code names.

use crate::program::Program;
use dialects::{
    ir::{Op, Type, Use, Value},
    llvm::Instruction,
};
use std::ops::Range;

/// A use of a component's address, other than to select a component of it in turn.
pub struct FieldUse<'m> {
    pub used: Use<'m>,
    pub ty: Type<'m>,
    /// Where the component lies in the structure.
    pub bytes: Range<u64>,
}

/// The uses that `counts` of the structure at `address`. None if one may reach a pointer in it.
pub fn plain_fields<'m>(
    program: &Program<'m>,
    address: Value<'m>,
    ty: Type<'m>,
    counts: &dyn Fn(Op<'m>) -> bool,
) -> Option<Vec<FieldUse<'m>>> {
    let (mut found, mut pending) = (Vec::new(), vec![(address, ty, 0)]);
    while let Some((address, ty, start)) = pending.pop() {
        for used in address.uses().into_iter().filter(|used| counts(used.op)) {
            match Instruction::of(used.op) {
                Instruction::Debug => {}
                Instruction::Gep(gep)
                    if ty.is_named_structure()
                        && gep.element_type() == ty
                        && gep.indices().first() == Some(&Some(0))
                        && let Some((step, selected)) = gep.constant_prefix(&program.layout)
                        && selects_only_fields(ty, &gep.indices()[1..]) =>
                {
                    pending.push((used.op.result(), selected, start + u64::try_from(step).ok()?));
                }
                _ if ty.may_hold_pointer() => return None,
                _ => found.push(FieldUse { used, ty, bytes: start..start + program.layout.size(ty)? }),
            }
        }
    }
    Some(found)
}

/// Whether each index selects a component. The address of an array's element may stand for those after it too.
fn selects_only_fields<'m>(ty: Type<'m>, indices: &[Option<i64>]) -> bool {
    let field = |ty: Type<'m>, index: &Option<i64>| {
        ty.fields().filter(|_| ty.is_named_structure())?.get(usize::try_from((*index)?).ok()?).copied()
    };
    indices.iter().try_fold(ty, field).is_some()
}
