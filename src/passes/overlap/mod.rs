//! `omp-overlap-transfers`: a transfer runs beside host work that does not depend on it.
//!
//! ```text
//! <work>                              <set-up>
//! <set-up>                            llvm.call @__kmpc_taskgroup
//! omp.target_enter_data               omp.target_enter_data nowait
//! <more work>                         <work> <more work>
//!                                     llvm.call @__kmpc_end_taskgroup
//! ```
//!
//! The issue and its set-up move up, and the wait down, past work that neither writes what the
//! transfer reads nor touches what it writes. Each path runs both, once. A taskgroup waits for this
//! transfer alone, where a `taskwait` would wait for the user's tasks too.
//!
//! `target data` becomes an entry, its body and an exit, of which the entry is split.

mod motion;

use crate::{
    analysis::Facts,
    diagnostic::{Diagnostic, Severity},
    model::{entry::Entry, list::MapList, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        editor::copy_maps,
        log::Log,
        marks::{KEEPS_DESCRIPTORS, PREPARED},
        pass::{Body, Definition, Pass, Stage, drive},
        runtime::Runtime,
    },
};
use dialects::{
    ir::{Builder, Rewriter},
    llvm::Function,
    omp::{self, Construct, ConstructKind, MapFlags, MapInfo},
};
use motion::{Motion, Mover};
use rustc_hash::FxHashSet;

pub static PASS: Definition = Definition {
    name: "omp-overlap-transfers",
    summary: "Run transfers to and from the device beside independent host work",
    stage: Stage::OnRequest,
    switch: Some("print-groups"),
    body: Body::Rewrite(|rewriter, log| drive(Overlap::default(), rewriter, log)),
};

/// A smaller copy is over before a helper thread would have begun it.
const SMALLEST: u64 = 1 << 20;

const CALLED: [Runtime; 3] = [Runtime::ThreadNumber, Runtime::BeginTaskgroup, Runtime::EndTaskgroup];

/// A transfer must stop at the wait of the last that has moved, so a round moves one in each function.
#[derive(Default)]
struct Overlap<'m> {
    /// The transfers that are still to be planned. None before the first round.
    pending: Option<Vec<MapList<'m>>>,
}

struct Plan<'m> {
    list: MapList<'m>,
    motion: Motion<'m>,
}

impl<'m> Pass<'m> for Overlap<'m> {
    type Plan = Plan<'m>;
    const REPEATS: bool = true;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let lists = self.pending.take().unwrap_or_else(|| transfers(facts, log));
        let (mut plans, mut later, mut changed) = (Vec::new(), Vec::new(), FxHashSet::default());
        for list in lists {
            let function = Function::around(list.construct.op());
            if changed.contains(&function) {
                later.push(list);
                continue;
            }
            let motion = Mover::new(facts, &list).plan();
            if log.switch {
                log.say(describe_group(list.construct, &motion));
            }
            match reason_to_stay(facts, &list, &motion) {
                Some(reason) => log.declined(list.construct, None, reason),
                None => {
                    log.did(list.construct, None, Action::Overlapped);
                    changed.insert(function);
                    plans.push(Plan { list, motion });
                }
            }
        }
        self.pending = Some(later);
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, Plan { list, motion }: Plan<'m>) {
        split(program, rewriter, &list, &motion);
        if list.construct.kind() == ConstructKind::Data {
            list.construct.dissolve(rewriter);
        }
    }
}

fn transfers<'m>(program: &Program<'m>, log: &mut Log) -> Vec<MapList<'m>> {
    let is_transfer =
        |construct: Construct| !matches!(construct.kind(), ConstructKind::Target | ConstructKind::ExitData);
    let lists = log.regular_map_lists(program, is_transfer);
    match CALLED.into_iter().find_map(|function| function.clash(program)) {
        Some(error) if !lists.is_empty() => {
            log.say(error);
            Vec::new()
        }
        _ => lists,
    }
}

fn describe_group(construct: Construct, motion: &Motion) -> Diagnostic {
    let text = format!("the set-up group has {} operations", motion.group.len());
    let remark = Diagnostic::new(Severity::Remark, construct.op().location().position(), text);
    motion.group.iter().fold(remark, |remark, op| remark.note(op.location(), op.name()))
}

fn reason_to_stay<'m>(facts: &Facts<'m>, list: &MapList<'m>, motion: &Motion) -> Option<Reason> {
    let construct = list.construct;
    let directions = if construct.kind() == ConstructKind::Update { MapFlags::TOFROM } else { MapFlags::TO };
    let mut copied = list.variables.iter().flat_map(Variable::data).filter(|entry| entry.flags.intersects(directions));
    let size = copied.try_fold(0_u64, |total, entry| Some(total.saturating_add(entry.size(facts)?)));
    Some(if !omp::has_offload_targets(facts.module) {
        Reason::NoDevice
    } else if construct.is_nowait() || construct.op().has_dependences() {
        Reason::AlreadyAsynchronous
    } else if !list.variables.iter().flat_map(Variable::entries).all(Entry::is_ordinary) {
        Reason::SpecialModifier
    } else if construct.uses_device_addresses() {
        Reason::NeedsDeviceAddresses
    } else if size.is_some_and(|size| size < SMALLEST) {
        Reason::SmallTransfer
    } else if !motion.passes_loop {
        Reason::NothingToOverlap
    } else if construct.kind() == ConstructKind::Data && may_change_descriptor(facts, list) {
        Reason::DescriptorMayChange
    } else {
        return None;
    })
}

/// `target data` exits the addresses that it entered, but `target exit data` reads them anew.
fn may_change_descriptor<'m>(facts: &Facts<'m>, list: &MapList<'m>) -> bool {
    list.variables.iter().any(|variable| {
        if variable.is_lone_descriptor() {
            return facts.body_may_change_descriptor(list.construct, variable.parent.info.var_ptr());
        }
        let mut holders = variable.entries().filter_map(Entry::holder);
        holders.any(|holder| facts.body_may_change(list.construct, facts.aliases().at(holder)))
    })
}

fn split<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, list: &MapList<'m>, motion: &Motion<'m>) {
    let construct = list.construct;
    let at = construct.op().location();
    let issue = if construct.kind() == ConstructKind::Data {
        let exit = rewriter.after(construct.op());
        let on_exit = MapFlags::TO | MapFlags::PRESENT;
        let exit = exit.data_directive(ConstructKind::ExitData, construct, &decayed(exit, list, on_exit));
        // The body changes no descriptor, so what comes back is what the host has.
        rewriter.mark(exit.op(), KEEPS_DESCRIPTORS);
        let entry = rewriter.before(motion.issue_before).located(at);
        motion.hoisted.iter().for_each(|&op| rewriter.move_before(op, motion.issue_before));
        entry.data_directive(ConstructKind::EnterData, construct, &decayed(entry, list, MapFlags::FROM | MapFlags::DEL))
    } else {
        let moved = motion.hoisted.iter().copied().chain([construct.op()]);
        moved.for_each(|op| rewriter.move_before(op, motion.issue_before));
        construct
    };
    issue.set_nowait(rewriter, true);
    rewriter.mark(issue.op(), PREPARED);

    let before = rewriter.before(issue.op());
    let nowhere = before.null();
    let thread = Runtime::ThreadNumber.call(program, before, &[nowhere]).expect("it has a result");
    Runtime::BeginTaskgroup.call(program, before, &[nowhere, thread]);
    Runtime::EndTaskgroup.call(program, rewriter.before(motion.wait_before).located(at), &[nowhere, thread]);
}

/// Copies of the construct's maps, in their order, without the flags that are `removed`.
fn decayed<'m>(builder: Builder<'_, 'm>, list: &MapList<'m>, removed: MapFlags) -> Vec<MapInfo<'m>> {
    let mut maps = Vec::new();
    for variable in &list.variables {
        for entry in copy_maps(builder, variable).entries() {
            entry.info.set_flags(builder.rewriter(), entry.flags.without(removed));
            maps.push((entry.index, entry.info));
        }
    }
    maps.sort_by_key(|&(index, _)| index);
    maps.into_iter().map(|(_, info)| info).collect()
}
