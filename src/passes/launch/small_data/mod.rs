//! `omp-pass-small-data`: small data that a kernel only reads travels as kernel arguments.
//!
//! ```text
//! %m = map %offsets (tofrom)      %travels = no element is resident, and no other entry overlaps it
//!                                 %m = map select(%travels, null, %offsets) (tofrom)
//!                                 %a = map %offsets (literal)                    for the host's kernel
//!                                 %w = map %word (implicit) capture(ByCopy)      %travels, then the data
//! ```
//!
//! The device's kernel [reads the words](crate::kernel_edit::by_value) if the flag is set. Of a structure that is large
//! or has pointers, only the components that the kernel and its bounds read are passed.
//!
//! - **Resident data.** The device's copy may have other values, and may be of a part. So the launch asks about each
//!   scalar that would travel, and keeps the user's map if one is there.
//! - **Absent data.** The map would send the host's values, and bring the same back. The kernel waits for no other
//!   thread, so all is as if it had run at the instant when the data was absent.
//! - **Aliases.** Another entry may write to the data, or count on its copies. The launch compares its range with that of
//!   each plain entry. A structure must be [known](choose) to do neither. The kernel calls none of the program's functions
//!   and names no global, so it has no other way to the data.

mod choose;
mod send;

use crate::{
    analysis::{Facts, kernel::Names},
    kernel_edit::by_value::{ArgumentList, ByValue, MOST_WORDS, kind_of_descriptor, launches, word_count},
    kernel_plan::{Assumption, Change},
    model::{section::Section, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use choose::{Chooser, Item};
use dialects::{
    ir::{Op, Rewriter},
    omp::Target,
};
use rustc_hash::FxHashMap;
use send::Sent;

pub static PASS: Definition = Definition {
    name: "omp-pass-small-data",
    summary: "Pass small data that a kernel only reads as kernel arguments, unless it is resident",
    stage: Stage::Optimizing,
    switch: None,
    body: Body::Rewrite(|rewriter, log| {
        let mut chosen = Chosen::default();
        drive(Choose(&mut chosen), rewriter, log);
        if !chosen.is_empty() {
            drive(Send(chosen), rewriter, log);
        }
    }),
};

/// Small data leaves the other half of the words to descriptors, which would cost a copy each.
const MOST_PARAMETERS: usize = MOST_WORDS / 2;

/// The items of each target.
type Chosen<'m> = FxHashMap<Op<'m>, Vec<Item>>;

/// Chooses the items, and parts each from its descriptor, so that its data is a parameter of its own.
struct Choose<'a, 'm>(&'a mut Chosen<'m>);

impl<'m> Pass<'m> for Choose<'_, 'm> {
    type Plan = ByValue<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<ByValue<'m>> {
        let mut plans = Vec::new();
        for list in launches(facts, log) {
            let names = Names::of(facts, list.target());
            let items = Chooser::new(facts, &list, &names).items(log);
            if items.is_empty() {
                continue;
            }
            for item in &items {
                log.assume(facts, list.target(), Assumption::NotWritten { parameter: item.data.parameter });
            }
            let is_described = |variable: &Variable<'m>| {
                let parameter = list.position_of(variable);
                variable.is_lone_descriptor() && items.iter().any(|item| item.data.parameter == parameter)
            };
            let descriptors = ArgumentList::new(facts, &list)
                .with_variables(log, is_described, |variable| kind_of_descriptor(facts, &names, variable));
            plans.extend(descriptors.plan(log));
            self.0.insert(list.construct.op(), items);
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: ByValue<'m>) {
        plan.apply(program, rewriter);
    }
}

struct Send<'m>(Chosen<'m>);

impl<'m> Pass<'m> for Send<'m> {
    type Plan = (Target<'m>, Vec<Sent<'m>>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let mut plans = Vec::new();
        for list in launches(facts, log) {
            let section = |parameter: usize| Section::of(facts, list.variables[parameter].block()?);
            let (mut parameters, mut all) = (list.parameter_count(), Vec::new());
            for item in self.0.remove(&list.construct.op()).unwrap_or_default() {
                let variable = list.variables[item.data.parameter].clone();
                let (name, added) = (variable.name(facts), 2 + word_count(&item.data.bytes));
                if parameters + added > MOST_PARAMETERS || !variable.is_one_entry() {
                    log.declined(list.construct, Some(name), Reason::TooManyParameters);
                    continue;
                }
                let others: Option<_> = item.may_overlap.iter().map(|&other| section(other)).collect();
                let Some((section, others)) = section(item.data.parameter).zip(others) else {
                    log.declined(list.construct, Some(name), Reason::UnknownPassing);
                    continue;
                };
                parameters += added;
                let action = if item.is_fixed { Action::DataAsArguments } else { Action::DataAsArgumentsIfSmall };
                log.did(list.construct, Some(name), action);
                all.push(Sent { item, variable, name, section, others });
            }
            if !all.is_empty() {
                let items = all.iter().map(|sent| sent.item.data.clone()).collect();
                log.changed(facts, list.target(), Change::PassSmallData { items });
                plans.push((list.target(), all));
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, (target, items): Self::Plan) {
        send::send(program, rewriter, target, &items);
    }
}
