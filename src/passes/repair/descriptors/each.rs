//! Runs one kind of repair on each shared variable of the host's constructs.

use crate::{
    analysis::Facts,
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{
        codes::Action,
        editor::Editor,
        log::Log,
        pass::{Pass, drive},
    },
};
use dialects::{
    ir::Rewriter,
    omp::{self, Construct},
};
use std::marker::PhantomData;

/// The plan of one kind of repair, for one shared variable.
pub trait Repair<'m>: Sized {
    /// The attribute on a construct that has had it.
    const DONE: &'static str;

    fn plan(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self>;

    /// None for a precaution that changes no entry.
    fn action(&self) -> Option<Action>;

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, variable: &Variable<'m>);
}

pub fn run<'m, R: Repair<'m>>(rewriter: &Rewriter<'m>, log: &mut Log) {
    drive(EachVariable::<R>(PhantomData), rewriter, log);
}

struct EachVariable<R>(PhantomData<R>);

impl<'m, R: Repair<'m>> Pass<'m> for EachVariable<R> {
    type Plan = (Construct<'m>, Vec<(Variable<'m>, R)>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let (has_device, mut plans) = (omp::has_offload_targets(facts.module), Vec::new());
        for list in log.all_map_lists(facts, |construct| has_device && !construct.op().is_marked(R::DONE)) {
            let mut repairs = Vec::new();
            for variable in list.variables.iter().filter(|variable| list.is_regular && variable.is_shared()) {
                let Some(repair) = R::plan(facts, &list, variable) else { continue };
                if let Some(action) = repair.action() {
                    log.did(list.construct, Some(variable.name(facts)), action);
                }
                repairs.push((variable.clone(), repair));
            }
            plans.extend((!repairs.is_empty()).then_some((list.construct, repairs)));
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (construct, repairs): Self::Plan) {
        let mut editor = Editor::new(rewriter, construct);
        repairs.into_iter().for_each(|(variable, repair)| repair.apply(program, &mut editor, &variable));
        editor.finish();
        rewriter.mark(construct.op(), R::DONE);
    }
}
