//! The `depend` clause, and the tasks that carry it.

use super::{Construct, ConstructKind, Target};
use crate::ir::{Attribute, Builder, Op, Rewriter, Value};

/// One item of a `depend` clause.
#[derive(Clone, Copy)]
pub struct Dependence<'m> {
    pub variable: Value<'m>,
    kind: Attribute<'m>,
}

impl<'m> Dependence<'m> {
    pub fn reading(rewriter: &Rewriter<'m>, variable: Value<'m>) -> Self {
        Self { variable, kind: rewriter.parse_attribute("#omp<clause_task_depend(taskdependin)>") }
    }

    pub fn writing(rewriter: &Rewriter<'m>, variable: Value<'m>) -> Self {
        Self { variable, kind: rewriter.parse_attribute("#omp<clause_task_depend(taskdependout)>") }
    }
}

impl Op<'_> {
    /// Whether an operation of any kind has a `depend` clause.
    pub fn has_dependences(self) -> bool {
        self.attribute("depend_kinds").is_some_and(|kinds| kinds.elements().next().is_some())
    }
}

impl<'m> Construct<'m> {
    fn depend_segment(self) -> Option<usize> {
        match self.kind() {
            ConstructKind::Target => Some(Target::DEPEND),
            ConstructKind::Data => None,
            ConstructKind::EnterData | ConstructKind::ExitData | ConstructKind::Update => Some(0),
        }
    }

    pub fn dependences(self) -> Vec<Dependence<'m>> {
        let variables = self.depend_segment().into_iter().flat_map(|segment| self.op().segment(segment));
        let kinds = self.op().attribute("depend_kinds").into_iter().flat_map(Attribute::elements);
        variables.zip(kinds).map(|(variable, kind)| Dependence { variable, kind }).collect()
    }

    /// Panics on `target data`, which has no such clause.
    pub fn set_dependences(self, rewriter: &Rewriter<'m>, dependences: &[Dependence<'m>]) {
        let segment = self.depend_segment().expect("the construct takes dependences");
        set_dependences(rewriter, self.op(), segment, dependences);
    }
}

fn set_dependences<'m>(rewriter: &Rewriter<'m>, op: Op<'m>, segment: usize, dependences: &[Dependence<'m>]) {
    let variables: Vec<_> = dependences.iter().map(|dependence| dependence.variable).collect();
    rewriter.set_segment(op, segment, &variables);
    if dependences.is_empty() {
        rewriter.remove_attribute(op, "depend_kinds");
    } else {
        rewriter.set_attribute(op, "depend_kinds", rewriter.array(dependences.iter().map(|one| one.kind)));
    }
}

impl<'m> Builder<'_, 'm> {
    /// Builds an empty `omp.task`, and returns its terminator, before which the body goes.
    pub fn task(self, dependences: &[Dependence<'m>], condition: Option<Value<'m>>) -> Op<'m> {
        const DEPEND: usize = 2;
        const IF: usize = 4;
        let mut segments = [[].as_slice(); 9];
        segments[IF] = condition.as_slice();
        let task = self.op("omp.task").segments(&segments).region().build();
        set_dependences(self.rewriter, task, DEPEND, dependences);
        let body = self.rewriter.append_block(task.region(0), &[], self.location);
        self.rewriter.at_end(body, self.location).op("omp.terminator").build()
    }
}
