//! The loops over the elements of a thread's part.

use crate::{analysis::element_update::ElementUpdate, program::Program, rewrite::outline::Callee};
use dialects::{
    ir::{Block, Builder, Rewriter, Type, Value},
    llvm::Signature,
    omp,
};

pub struct Routines<'m> {
    /// Takes the part, and gives each element the identity.
    pub fill: Callee<'m>,
    /// Takes the original and the part. It touches no element of the original that the part would not change, as
    /// those outside a section are not mapped.
    pub add: Callee<'m>,
}

impl<'m> Routines<'m> {
    pub fn define(
        program: &mut Program<'m>,
        rewriter: &Rewriter<'m>,
        reducer: &str,
        update: &ElementUpdate<'m>,
        array: Type<'m>,
    ) -> Self {
        let (element, at) = (update.store.operand(0).ty(), program.module.location());
        let [step, bytes] = [element, array].map(|ty| program.layout.size(ty).expect("its shape is constant") as i64);
        let mut define = |role: &str, count| {
            let signature = Signature { parameters: vec![rewriter.pointer_type(); count], result: None };
            let routine = Callee::define(program, rewriter, &format!("{reducer}_{role}"), signature, at);
            omp::declare_target(rewriter, routine.function);
            routine
        };
        let (fill, add) = (define("fill", 1), define("add", 2));
        for_each_element(rewriter, &fill, step, bytes, |builder, elements, next| {
            builder.store(update.identity(builder), elements[0]);
            builder.branch(next);
        });
        for_each_element(rewriter, &add, step, bytes, |builder, elements, next| {
            let (part, changed) =
                (builder.load(element, elements[1]), rewriter.append_block(add.function.body(), &[], at));
            builder.branch_if(builder.same_number(part, update.identity(builder)), next, changed);
            let builder = rewriter.at_end(changed, at);
            builder.atomic_update(elements[0], element, |inside, whole| update.combine(inside, whole, part));
            builder.branch(next);
        });
        Self { fill, add }
    }
}

/// Gives a routine its loop. `body` gets an element of each parameter, and the block to which it must go on.
fn for_each_element<'m>(
    rewriter: &Rewriter<'m>,
    routine: &Callee<'m>,
    step: i64,
    bytes: i64,
    body: impl FnOnce(Builder<'_, 'm>, &[Value<'m>], Block<'m>),
) {
    let (region, at) = (routine.function.body(), routine.function.op().location());
    let entry = rewriter.append_block(region, &routine.signature.parameters, at);
    let test = rewriter.append_block(region, &[rewriter.integer_type(64)], at);
    let [work, next, done] = [(); 3].map(|()| rewriter.append_block(region, &[], at));
    let offset = test.arguments().next().expect("it has been given one");
    let [start, testing, working, stepping] = [entry, test, work, next].map(|block| rewriter.at_end(block, at));

    start.branch_with(test, &[start.constant(64, 0)]);
    testing.branch_if(testing.less_than(offset, testing.constant(64, bytes)), work, done);
    body(working, &entry.arguments().map(|array| working.offset(array, offset)).collect::<Vec<_>>(), next);
    stepping.branch_with(test, &[stepping.sum(offset, stepping.constant(64, step))]);
    rewriter.at_end(done, at).ret(None);
}
