//! The loops over the elements of a thread's part.

use crate::{
    analysis::element_update::ElementUpdate, fortran::descriptor::Descriptor, program::Program,
    rewrite::outline::Callee,
};
use dialects::{
    ir::{Block, Builder, Rewriter, Type, Value},
    llvm::Signature,
    omp,
};

/// A GPU has no atomic update of fewer bytes. That of the word around them may reach past the array.
const WORD: u64 = 4;
/// The name of the `critical` that takes its place.
const NARROW_ELEMENTS: &str = "offload_opt.narrow_elements";

/// What a reducer does, and to which arrays.
pub struct Reduction<'m> {
    pub reducer: &'m str,
    pub descriptor: Type<'m>,
    /// None if only the run can tell its size.
    pub array: Option<Type<'m>>,
    pub update: ElementUpdate<'m>,
}

impl<'m> Reduction<'m> {
    pub fn element(&self) -> Type<'m> {
        self.update.store.operand(0).ty()
    }
}

/// Both take the part's data, and its size in bytes.
pub struct Routines<'m> {
    /// Gives each element the identity.
    pub fill: Callee<'m>,
    /// Also takes the original's descriptor. It touches no element of the original that the part would not change, as
    /// those outside a section are not mapped.
    pub add: Callee<'m>,
}

impl<'m> Routines<'m> {
    pub fn define(program: &mut Program<'m>, rewriter: &Rewriter<'m>, reduction: &Reduction<'m>) -> Self {
        let (update, element, at) = (&reduction.update, reduction.element(), program.module.location());
        let step = program.layout.size(element).expect("a number has a size");
        if step < WORD && program.symbols.get(NARROW_ELEMENTS).is_none() {
            program.symbols.insert(rewriter.at_module_end(at).declare_critical(NARROW_ELEMENTS));
        }
        let mut define = |role: &str, count| {
            let parameters = [rewriter.pointer_type(), rewriter.integer_type(64), rewriter.pointer_type()];
            let signature = Signature { parameters: parameters[..count].into(), result: None };
            let routine = Callee::define(program, rewriter, &format!("{}_{role}", reduction.reducer), signature, at);
            omp::declare_target(rewriter, routine.function);
            routine
        };
        let (fill, add) = (define("fill", 2), define("add", 3));
        for_each_element(rewriter, &fill, step, |builder, parameters, offset, next| {
            builder.store(update.identity(builder), builder.offset(parameters[0], offset));
            builder.branch(next);
        });
        for_each_element(rewriter, &add, step, |builder, parameters, offset, next| {
            let part = builder.load(element, builder.offset(parameters[0], offset));
            let changed = rewriter.append_block(add.function.body(), &[], at);
            builder.branch_if(builder.same_number(part, update.identity(builder)), next, changed);

            let builder = rewriter.at_end(changed, at);
            let original = Descriptor { address: parameters[2], ty: reduction.descriptor };
            let address = match reduction.array {
                Some(_) => builder.offset(original.at(builder).data(), offset),
                None => element_at(builder, original, builder.quotient(offset, builder.constant(64, step as i64))),
            };
            if step < WORD {
                builder.critical(NARROW_ELEMENTS, |inside| {
                    inside.store(update.combine(inside, inside.load(element, address), part), address);
                });
            } else {
                builder.atomic_update(address, element, |inside, whole| update.combine(inside, whole, part));
            }
            builder.branch(next);
        });
        Self { fill, add }
    }
}

/// The address of the element that has so many before it, in an array that may have gaps.
fn element_at<'m>(builder: Builder<'_, 'm>, array: Descriptor<'m>, mut position: Value<'m>) -> Value<'m> {
    let (fields, last) = (array.at(builder), array.rank() - 1);
    let mut address = fields.data();
    for dimension in 0..last {
        let extent = fields.extent(dimension);
        let rest = builder.quotient(position, extent);
        let index = builder.subtract(position, builder.multiply(rest, extent));
        (address, position) = (builder.offset(address, builder.multiply(index, fields.stride(dimension))), rest);
    }
    builder.offset(address, builder.multiply(position, fields.stride(last)))
}

/// Gives a routine its loop. `body` gets the parameters, an element's offset, and the block to which it must go on.
fn for_each_element<'m>(
    rewriter: &Rewriter<'m>,
    routine: &Callee<'m>,
    step: u64,
    body: impl FnOnce(Builder<'_, 'm>, &[Value<'m>], Value<'m>, Block<'m>),
) {
    let (region, at) = (routine.function.body(), routine.function.op().location());
    let entry = rewriter.append_block(region, &routine.signature.parameters, at);
    let test = rewriter.append_block(region, &[rewriter.integer_type(64)], at);
    let [work, next, done] = [(); 3].map(|()| rewriter.append_block(region, &[], at));
    let (parameters, offset) = (Vec::from_iter(entry.arguments()), test.arguments().next().expect("it has one"));
    let [start, testing, working, stepping] = [entry, test, work, next].map(|block| rewriter.at_end(block, at));

    start.branch_with(test, &[start.constant(64, 0)]);
    testing.branch_if(testing.less_than(offset, parameters[1]), work, done);
    body(working, &parameters, offset, next);
    stepping.branch_with(test, &[stepping.sum(offset, stepping.constant(64, step as i64))]);
    rewriter.at_end(done, at).ret(None);
}
