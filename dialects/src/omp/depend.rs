//! The `depend` clause, and the tasks that carry it.

use super::Construct;
use crate::ir::{Attribute, Builder, Op, Rewriter, Value};
use crate::schema::{Segment, attr, op, spelling};

/// One item of a `depend` clause.
#[derive(Clone, Copy, Debug)]
pub struct Dependence<'m> {
    pub variable: Value<'m>,
    kind: Attribute<'m>,
}

impl<'m> Dependence<'m> {
    pub fn reading(rewriter: &Rewriter<'m>, variable: Value<'m>) -> Self {
        Self { variable, kind: rewriter.parse_attribute(spelling::DEPEND_IN) }
    }

    pub fn writing(rewriter: &Rewriter<'m>, variable: Value<'m>) -> Self {
        Self { variable, kind: rewriter.parse_attribute(spelling::DEPEND_OUT) }
    }
}

impl Op<'_> {
    /// Whether an operation of any kind has a `depend` clause.
    pub fn has_dependences(self) -> bool {
        self.attribute(attr::DEPEND_KINDS).is_some_and(|kinds| kinds.elements().next().is_some())
    }
}

impl<'m> Construct<'m> {
    pub fn dependences(self) -> Vec<Dependence<'m>> {
        let variables = self.op().segment(Segment::DependVars).into_iter();
        let kinds = self.op().attribute(attr::DEPEND_KINDS).into_iter().flat_map(Attribute::elements);
        variables.zip(kinds).map(|(variable, kind)| Dependence { variable, kind }).collect()
    }

    /// Panics on `target data`, which has no such clause.
    pub fn set_dependences(self, rewriter: &Rewriter<'m>, dependences: &[Dependence<'m>]) {
        set_dependences(rewriter, self.op(), dependences);
    }
}

fn set_dependences<'m>(rewriter: &Rewriter<'m>, op: Op<'m>, dependences: &[Dependence<'m>]) {
    let variables: Vec<_> = dependences.iter().map(|dependence| dependence.variable).collect();
    rewriter.set_segment(op, Segment::DependVars, &variables);
    if dependences.is_empty() {
        rewriter.remove_attribute(op, attr::DEPEND_KINDS);
    } else {
        rewriter.set_attribute(op, attr::DEPEND_KINDS, rewriter.array(dependences.iter().map(|one| one.kind)));
    }
}

impl<'m> Builder<'_, 'm> {
    /// Builds an empty `omp.task`, and returns its terminator, before which the body goes.
    pub fn task(self, dependences: &[Dependence<'m>], condition: Option<Value<'m>>) -> Op<'m> {
        let task = self.op(op::OMP_TASK).segments(&[(Segment::IfExpr, condition.as_slice())]).region().build();
        set_dependences(self.rewriter, task, dependences);
        let body = self.rewriter.append_block(task.region(0), &[], self.location);
        self.rewriter.at_end(body, self.location).op(op::OMP_TERMINATOR).build()
    }
}
