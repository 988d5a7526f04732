//! `omp.loop_nest`, and the constructs that share its iterations out.

use crate::{
    ir::{Op, Value, view},
    schema::{attr, op},
};

view!(
    /// One loop, or several that are collapsed.
    LoopNest = op::OMP_LOOP_NEST
);

#[derive(Clone, Copy)]
pub struct Dimension<'m> {
    pub index: Value<'m>,
    pub first: Value<'m>,
    pub last: Value<'m>,
    pub step: Value<'m>,
}

impl<'m> LoopNest<'m> {
    /// From the outermost in. None if the upper bounds are not part of the ranges, as they are in Fortran.
    pub fn dimensions(self) -> Option<Vec<Dimension<'m>>> {
        let count = self.0.operands().len() / 3;
        let dimension = |(position, index)| {
            let [first, last, step] = [0, 1, 2].map(|part| self.0.operand(part * count + position));
            Dimension { index, first, last, step }
        };
        let indices = self.0.region(0).entry()?.arguments();
        self.0.is_marked(attr::LOOP_INCLUSIVE).then(|| indices.enumerate().map(dimension).collect())
    }
}

/// Whether the operation only spreads its region over teams, threads or lanes. All of the region then runs.
pub fn spreads_work(op: Op) -> bool {
    matches!(op.name_bytes(), op::OMP_TEAMS | op::OMP_PARALLEL | op::OMP_DISTRIBUTE | op::OMP_WSLOOP | op::OMP_SIMD)
}
