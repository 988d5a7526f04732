//! A part of an element is found by the strides of its array.
//!
//! ```text
//! %element = getelementptr %data[%number], !declared_type   =>   %element = %data + subscripts * strides
//! ```
//!
//! On the way to an allocatable or pointer component, flang takes every array for one without gaps, of the declared
//! type. A pointer or a dummy may have gaps, and the elements of a polymorphic array may be longer. Then the data of
//! a holder is longer too. For any other array the new address is the old one, so all of its users may have it.

use super::each::Repair;
use crate::{
    fortran::{
        copies::{built_from, copied_from},
        descriptor::{Described, Descriptor},
    },
    model::{entry::Entry, list::MapList, variable::Variable},
    program::Program,
    rewrite::{codes::Action, editor::Editor},
};
use dialects::{
    ir::{Builder, Type, Value},
    llvm::{Gep, Instruction},
};
use indexmap::IndexSet;

pub struct Elements<'m> {
    /// Each with the descriptor of its array.
    addresses: Vec<(Gep<'m>, Descriptor<'m>)>,
    /// The positions, among the variable's parts, of the arrays that flang has added to hold other parts. Each has
    /// the type of its descriptor.
    holders: Vec<(usize, Type<'m>)>,
}

impl<'m> Repair<'m> for Elements<'m> {
    const DONE: &'static str = "offload_opt.strided_elements";

    fn plan(_: &Program<'m>, _: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let mut values: IndexSet<_> = variable.components().map(|part| part.info.var_ptr()).collect();
        let (mut addresses, mut next) = (Vec::new(), 0);
        while let Some(&value) = values.get_index(next) {
            next += 1;
            match Instruction::defining(value) {
                Instruction::Gep(gep) => {
                    addresses.extend(array_of(gep).map(|array| (gep, array)));
                    values.insert(gep.base());
                }
                Instruction::Load { address } => _ = values.insert(address),
                _ => {
                    values.extend(
                        value
                            .definition()
                            .filter(|op| op.is_selection())
                            .into_iter()
                            .flat_map(|op| op.operands().skip(1)),
                    );
                    values.extend([copied_from(value)].into_iter().chain(built_from(value)));
                }
            }
        }
        let holder = |(position, data): (usize, &Entry<'m>)| {
            let own =
                variable.holder_of(data).filter(|own| !own.is_listed() && !variable.parts_in(Some(own)).is_empty())?;
            let is_wanted = data.is_derived() && data.is_array() && data.is_ordinary();
            (is_wanted && data.is_pointee()).then(|| (position, own.info.var_type()))
        };
        let holders: Vec<_> = variable.parts().iter().enumerate().filter_map(holder).collect();
        (!addresses.is_empty()).then_some(Self { addresses, holders })
    }

    fn action(&self) -> Option<Action> {
        None
    }

    fn apply(self, _: &mut Program<'m>, editor: &mut Editor<'_, 'm>, variable: &Variable<'m>) {
        let rewriter = editor.rewriter;
        for (gep, array) in self.addresses.into_iter().filter(|(gep, _)| gep.op().result().is_used()) {
            let builder = rewriter.before(gep.op());
            let offset = offset_of(builder, array, builder.widen(gep.op().operand(1)));
            rewriter.replace_uses(gep.op().result(), builder.offset(gep.base(), offset));
        }
        if self.holders.is_empty() {
            return;
        }
        let variable = editor.renew(variable);
        for (position, ty) in self.holders {
            let data = &variable.parts()[position];
            let (descriptor, data) =
                (Descriptor { address: data.holder().expect("the plan has seen it"), ty }, data.info);
            let builder = rewriter.before(data.op());
            data.set_var_type(rewriter, rewriter.integer_type(8));
            data.set_bounds(rewriter, &[builder.bounds(builder.constant(64, 0), descriptor.at(builder).size())]);
        }
    }
}

/// The array, if the address is that of an element of it by its number.
fn array_of(gep: Gep<'_>) -> Option<Descriptor<'_>> {
    let Instruction::Load { address } = Instruction::defining(gep.base()) else { return None };
    let is_by_number = gep.element_type().is_named_structure() && gep.indices() == [None];
    Descriptor::with_data_at(address).filter(|array| is_by_number && array.ty.rank() > 0)
}

/// The bytes before the element that has this number, counted from 0.
fn offset_of<'m>(builder: Builder<'_, 'm>, array: Descriptor<'m>, mut number: Value<'m>) -> Value<'m> {
    let (own, one, last) = (array.at(builder), builder.constant(64, 1), array.rank() - 1);
    let mut offset = builder.constant(64, 0);
    for dimension in 0..last {
        let extent = own.extent(dimension);
        let extent = builder.select(builder.less_than(extent, one), one, extent);
        let rest = builder.quotient(number, extent);
        let subscript = builder.subtract(number, builder.multiply(rest, extent));
        (offset, number) = (builder.sum(offset, builder.multiply(subscript, own.stride(dimension))), rest);
    }
    builder.sum(offset, builder.multiply(number, own.stride(last)))
}
