//! `omp-repair-components`: a component that a clause lists is the storage that moves.
//!
//! flang lists a component as a member of its structure's entry, and gets four kinds of member wrong:
//!
//! ```text
//! map(g%v), for real :: v(0:7)     members(%temporary_descriptor, %its_data)   members(%g[v])
//! map(g%u), for an optional g      members(%descriptor_of_g, %data_of_g)       members(%g[u], %its_data)
//! map(g%u) map(g%n), for the       %g members(u)  %g members(n, u)             %g members(u, n)  %g (unused)
//!   g of a host procedure
//! update from(s%u), for an         members(%all_of_s (from), u (from))         members(u (from))
//!   allocatable s
//! ```
//!
//! A member's path gives its field, and the structure's type says what is there. Where the member
//! disagrees, its address is computed anew from the path. A kernel takes all entries of one address from
//! the first, and a data directive must count one reference however many clauses it has, so the members
//! belong in one entry. An unlisted structure is there only to hold its listed
//! components: it is still sent when it is new, as kernels may count on that, but never copied again.
//!
//! [`pointees`] sees to a pointer that is listed beside its sections, and [`holders`] to parts of several elements.

mod addresses;
mod holders;
mod join;
mod pointees;
mod siblings;

use crate::{
    analysis::Facts,
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{
        codes::Action,
        editor::Editor,
        log::Log,
        marks::PREPARED,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{ir::Rewriter, omp::Construct};

pub static PASS: Definition = Definition {
    name: "omp-repair-components",
    summary: "Make a listed component of a structure the storage that moves",
    stage: Stage::Repair,
    switch: None,
    // Each changes the parts that the next looks at.
    body: Body::Rewrite(|rewriter, log| {
        drive(EachVariable(addresses::plan, addresses::apply), rewriter, log);
        drive(EachVariable(join::plan, join::apply), rewriter, log);
        drive(EachVariable(pointees::plan, pointees::apply), rewriter, log);
        drive(EachVariable(holders::plan, holders::apply), rewriter, log);
        drive(EachVariable(siblings::plan, siblings::apply), rewriter, log);
    }),
};

type Planner<'m, F> = fn(&Program<'m>, &MapList<'m>, &Variable<'m>, &mut Log) -> Option<(F, Action)>;

/// Plans and applies one kind of fix, for each shared variable that has parts.
struct EachVariable<'m, F>(Planner<'m, F>, fn(&mut Editor<'_, 'm>, &Variable<'m>, F));

impl<'m, F> Pass<'m> for EachVariable<'m, F> {
    type Plan = (Construct<'m>, Vec<(Variable<'m>, F)>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        let mut plans = Vec::new();
        for list in log.map_lists(facts, |construct| !construct.op().is_marked(PREPARED)) {
            let mut fixes = Vec::new();
            for variable in list
                .variables
                .iter()
                .filter(|variable| list.is_regular && variable.is_shared() && !variable.is_one_entry())
            {
                if let Some((fix, action)) = self.0(facts, &list, variable, log) {
                    log.did(list.construct, Some(variable.name(facts)), action);
                    fixes.push((variable.clone(), fix));
                }
            }
            plans.extend((!fixes.is_empty()).then_some((list.construct, fixes)));
        }
        plans
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, (construct, fixes): Self::Plan) {
        let mut editor = Editor::new(rewriter, construct);
        fixes.into_iter().for_each(|(variable, fix)| self.1(&mut editor, &variable, fix));
        editor.finish();
    }
}
