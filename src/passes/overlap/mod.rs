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

use super::{Log, PREPARED, runtime::Runtime};
use crate::{
    analysis::{
        Program,
        alias::Aliases,
        effects::Access,
        entries::{Entry, Group, MapList},
        flow::Flows,
    },
    diagnostic::{Diagnostic, Severity},
};
use dialects::{
    ir::{Builder, Op, Rewriter},
    llvm::{Call, Instruction},
    omp::{self, Construct, ConstructKind, MapFlags, MapInfo},
};
use motion::{Motion, Mover};

/// A smaller copy is over before a helper thread would have begun it.
const SMALLEST: u64 = 1 << 20;

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let is_transfer =
        |construct: Construct| !matches!(construct.kind(), ConstructKind::Target | ConstructKind::ExitData);
    let lists = log.regular_map_lists(program, is_transfer);
    if lists.is_empty() {
        return;
    }
    let called = [Runtime::ThreadNumber, Runtime::BeginTaskgroup, Runtime::EndTaskgroup];
    if let Some(error) = called.into_iter().find_map(|function| function.clash(program, rewriter)) {
        return log.say(error);
    }

    // The analyses read one view of the module while declarations are added through the other.
    let view = Program::new(program.module);
    let aliases = Aliases::new(&view);
    let mut flows = Flows::default();
    let mut opened = Vec::new();
    // Each transfer is planned after the last has moved, and stops at its wait.
    for list in &lists {
        let construct = list.construct;
        let motion = Mover::new(&view, &aliases, &mut flows, list).plan();
        if log.option {
            let remark = Diagnostic::new(
                Severity::Remark,
                construct.op().location().position(),
                format!("the set-up group has {} operations", motion.group.len()),
            );
            log.say(motion.group.iter().fold(remark, |remark, op| remark.note(op.location(), op.name())));
        }
        match reason_to_stay(&view, &aliases, list, &motion) {
            Some(why) => log.declined(construct, None, why),
            None => {
                log.did(construct, None, "overlaps host work");
                apply(program, rewriter, list, &motion);
                opened.extend((construct.kind() == ConstructKind::Data).then_some(construct));
            }
        }
    }
    // This changes the blocks, so it comes after every use of the flows.
    opened.into_iter().for_each(|construct| construct.dissolve(rewriter));
}

fn reason_to_stay<'m>(
    program: &Program<'m>,
    aliases: &Aliases<'_, 'm>,
    list: &MapList<'m>,
    motion: &Motion,
) -> Option<&'static str> {
    let construct = list.construct;
    let entries = || list.groups.iter().flat_map(Group::entries);
    let directions = if construct.kind() == ConstructKind::Update { MapFlags::TOFROM } else { MapFlags::TO };
    let copied = list.groups.iter().flat_map(Group::data).filter(|entry| entry.flags.intersects(directions));
    let size = copied.map(|entry| entry.size(program)).try_fold(0_u64, |total, size| Some(total.saturating_add(size?)));
    let is_data = construct.kind() == ConstructKind::Data;
    Some(if !omp::has_offload_targets(program.module) {
        "the module has no offload target"
    } else if construct.is_nowait() || construct.op().has_dependences() {
        "it has nowait or depend of its own"
    } else if !entries().all(Entry::is_ordinary) {
        "it has a mapper or a special modifier"
    } else if construct.uses_device_addresses() {
        "its body needs device addresses"
    } else if size.is_some_and(|size| size < SMALLEST) {
        "it copies less than 1 MiB"
    } else if !motion.passes_loop {
        "no independent loop stands next to it"
    } else if is_data && may_change_descriptor(aliases, list) {
        "its body may change a descriptor, and the exit would then map other data"
    } else {
        return None;
    })
}

/// `target data` exits the addresses that it entered, but `target exit data` reads them anew.
fn may_change_descriptor<'m>(aliases: &Aliases<'_, 'm>, list: &MapList<'m>) -> bool {
    let pointers = list.groups.iter().flat_map(Group::entries).filter_map(|entry| entry.info.var_ptr_ptr());
    let pointers: Vec<_> = pointers.map(|pointer| aliases.at(pointer)).collect();
    let reaches = |address| pointers.iter().any(|&pointer| aliases.may_alias(pointer, aliases.at(address)));
    let is_exposed = pointers.iter().any(|&pointer| aliases.is_exposed(pointer));
    let changes = |op: Op<'m>| match Access::of(op) {
        Some(access) => access.writes.is_some_and(reaches),
        None if op.has_regions() || matches!(Instruction::of(op), Instruction::Alloca(_)) => false,
        None => {
            let is_known = !op.is_any_call()
                || Call::cast(op).and_then(Call::callee).is_some_and(crate::analysis::is_fortran_runtime);
            let mut operands =
                op.operands().filter(|operand| operand.ty().is_pointer() && Construct::cast(op).is_none());
            !is_known && is_exposed || operands.any(reaches)
        }
    };
    !pointers.is_empty() && list.construct.op().descendants().into_iter().any(changes)
}

fn apply<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, list: &MapList<'m>, motion: &Motion<'m>) {
    let construct = list.construct;
    let at = construct.op().location();
    let issue = if construct.kind() == ConstructKind::Data {
        let exit = rewriter.after(construct.op());
        let on_exit = MapFlags::TO | MapFlags::PRESENT;
        exit.data_directive(ConstructKind::ExitData, construct, &decayed(exit, list, on_exit));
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
    for group in &list.groups {
        let mut group = group.clone();
        for entry in group.members.iter_mut().chain([&mut group.parent]) {
            entry.info = builder.clone_map(entry.info);
            entry.info.set_flags(builder.rewriter(), entry.flags.without(removed));
            maps.push((entry.index, entry.info));
        }
        super::editor::set_members(builder.rewriter(), &group);
    }
    maps.sort_by_key(|&(index, _)| index);
    maps.into_iter().map(|(_, info)| info).collect()
}
