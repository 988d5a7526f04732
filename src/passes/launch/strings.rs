//! A deferred kernel reads a string of run-time length where the launch has copied it.
//!
//! flang's privatizer would copy it again, with a `malloc` in each thread, and such a kernel cannot run in
//! SPMD mode. The copy on the host's heap is this launch's alone, so it is as private as that one.

use crate::{
    analysis::{Facts, Program, entries::MapList},
    kernel_plan::{Capture, Change, Source},
    passes::{
        by_value::launches,
        change::Edit,
        codes::Action,
        copied::Copied,
        log::Log,
        marks::{BY_VALUE, PREPARED},
        pass::Pass,
    },
};
use dialects::ir::Rewriter;

pub struct ReadOnlyStrings;

impl<'m> Pass<'m> for ReadOnlyStrings {
    type Plan = Edit<'m>;
    const REPEATS: bool = true;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Edit<'m>> {
        let mut lists = launches(facts, log);
        let is_ready =
            |list: &MapList| list.construct.op().is_marked(PREPARED) && !list.construct.op().is_marked(BY_VALUE);
        lists.retain(|list| is_ready(list) && log.can_change_kernels(facts));
        lists.iter().filter_map(|list| share_first(facts, list, log)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, edit: Edit<'m>) {
        edit.apply(program, rewriter);
    }
}

fn share_first<'m>(program: &Program<'m>, list: &MapList<'m>, log: &mut Log) -> Option<Edit<'m>> {
    (0..list.target().privates().len()).find_map(|private| {
        let copied = Copied::find(program, list, Capture::Private(private)).ok()?;
        let own = copied.group.as_ref().filter(|own| own.privatizers[0].copy().is_some())?;
        let change = Change::Share { private, source: Source::Parameter(list.position_of(own)) };
        let edit = copied.is_only_read_string(program).then(|| Edit::plan(program, list, &change).ok())??;
        log.did(list.construct, Some(own.name(program)), Action::StringInPlace);
        log.changed(program, list.target(), change);
        Some(edit)
    })
}
