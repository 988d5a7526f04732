//! Gives a team or a thread its own copy of a shared scalar, and takes back the copy that has changed.
//!
//! Many iterations of a `do concurrent` may use a scalar as their temporary. What one iteration alone assigns to it
//! is there after the loop. With such copies both hold, however the iterations are shared out.

use crate::{program::Program, rewrite::outline::yields};
use dialects::ir::{Op, Rewriter, Type, Use, Value};

pub struct Loan<'m> {
    pub original: Value<'m>,
    pub ty: Type<'m>,
    /// The first operation of the region that gets the copy.
    pub start: Op<'m>,
    /// The uses of the original that become the copy's.
    pub uses: Vec<Use<'m>>,
}

impl<'m> Loan<'m> {
    pub fn apply(self, program: &Program<'m>, rewriter: &Rewriter<'m>) {
        let size = program.layout.size(self.ty).expect("a scalar that goes by copy has a size");
        let (start, bits) = (rewriter.before(self.start), rewriter.integer_type(8 * size as u32));
        // An integer may claim more alignment than the original has.
        let [own, first] = [(); 2].map(|()| start.local(&program.layout, bits));
        start.copy_bytes(first, self.original, size);
        start.store(start.load(bits, first), own);
        for end in self.start.parent().into_iter().flat_map(Op::regions).flat_map(yields).collect::<Vec<_>>() {
            let end = rewriter.before(end);
            let is_same = end.equal(end.load(bits, first), end.load(bits, own));
            let spare = start.local(&program.layout, self.ty);
            end.store(end.load(self.ty, own), end.select(is_same, spare, self.original));
        }
        for used in self.uses {
            rewriter.set_operand(used.op, used.index, own);
        }
    }
}
