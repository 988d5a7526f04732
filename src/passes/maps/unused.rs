//! `omp-skip-unused-maps`: data that a kernel never uses is neither allocated nor copied.
//!
//! ```text
//! %a = map %array, !big (tofrom) capture(ByRef) bounds(%b)
//! %a = map @filler, i64 (implicit) capture(ByCopy)
//! ```
//!
//! The literal keeps the kernel's parameter. To map nothing is to enter and exit at one instant,
//! which is a legal schedule. To map `storage` would not be: a concurrent kernel would find the data
//! present but empty.
//!
//! An entry stays whenever the kernel could reach its data by another name. The pass assumes that
//! host and device compile the same kernel.

use super::unprepared_targets;
use crate::{
    analysis::{
        Program,
        alias::Aliases,
        entries::{Group, MapList},
        host_eval::HostEvaluation,
        is_fortran_runtime,
        place::Root,
    },
    passes::{Log, editor::Editor},
};
use dialects::{
    ir::Rewriter,
    llvm::{Call, Instruction},
    omp::MapFlags,
};
use std::cell::LazyCell;

const FILLER: &str = "offload_opt.unused";

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let lists = unprepared_targets(program, log);
    let aliases = LazyCell::new(|| Aliases::new(program));
    let mut plans = Vec::new();
    for list in &lists {
        let idle: Vec<_> = list.groups.iter().filter(|group| is_idle(group)).collect();
        if idle.is_empty() {
            continue;
        }
        let evaluation = HostEvaluation::of(program, list.construct.as_target().expect("a target"));
        let is_idle = |group: &Group<'m>| is_idle(group) && !evaluation.is_fed_by(group);
        let mut kernel = Kernel::read(program, list);
        kernel.calls |= evaluation.may_call();
        let mut skipped = Vec::new();
        for group in idle {
            let name = group.name(program);
            // Entries with one address are one parameter to the kernel, so they stand or fall together.
            let mut twins =
                list.groups.iter().filter(|other| other.parent.info.var_ptr() == group.parent.info.var_ptr());
            if !twins.clone().all(is_idle) {
                continue;
            }
            match twins.find_map(|twin| reason_to_stay(program, &aliases, list, &kernel, twin)) {
                Some(why) => log.declined(list.construct, Some(name), &format!("unused, but {why}")),
                None => {
                    log.did(list.construct, Some(name), "not mapped: the kernel never uses it");
                    skipped.push((group, name));
                }
            }
        }
        plans.push((list.construct, skipped));
    }

    let (filler, ty) = (program.symbols.fresh_name(FILLER), rewriter.integer_type(program.size_width()));
    if plans.iter().any(|(_, skipped)| !skipped.is_empty()) {
        rewriter.at_module_end(program.module.location()).integer_constant(&filler, ty, 0);
    }
    for (construct, skipped) in plans {
        let mut editor = Editor::new(rewriter, construct);
        for (group, name) in skipped {
            let builder = rewriter.before(construct.op()).located(group.parent.info.location());
            let literal = builder.map_info(builder.address_of(&filler), ty, MapFlags::IMPLICIT, true);
            literal.set_name(rewriter, name);
            editor.replace(group, literal);
        }
        editor.finish();
    }
}

/// Whether the group maps data that neither the kernel nor a privatizer takes from it.
fn is_idle(group: &Group) -> bool {
    let is_plain_pointer = group.parent.info.value().ty().is_default_pointer();
    !group.is_used() && group.privatizers.is_empty() && !group.parent.info.is_by_copy() && is_plain_pointer
}

/// The ways, other than its arguments, by which a kernel can reach data.
struct Kernel<'m> {
    globals: Vec<&'m str>,
    calls: bool,
}

impl<'m> Kernel<'m> {
    fn read(program: &Program<'m>, list: &MapList<'m>) -> Self {
        let mut kernel = Self { globals: Vec::new(), calls: false };
        for op in list.construct.op().descendants() {
            if let Instruction::AddressOf(symbol) = Instruction::of(op) {
                match program.global(symbol) {
                    Some(global) if global.is_constant() => {}
                    Some(_) => kernel.globals.push(symbol),
                    None => kernel.calls = true,
                }
            }
            kernel.calls |= op.is_any_call() && !Call::cast(op).and_then(Call::callee).is_some_and(is_fortran_runtime);
        }
        kernel
    }
}

fn reason_to_stay<'m>(
    program: &Program<'m>,
    aliases: &Aliases<'_, 'm>,
    list: &MapList<'m>,
    kernel: &Kernel<'m>,
    group: &Group<'m>,
) -> Option<&'static str> {
    if !group.is_ordinary() {
        return Some("it has a mapper or a special modifier");
    }
    if group.entries().any(|entry| entry.flags.contains(MapFlags::PRESENT)) {
        return Some("`present` must still be checked");
    }
    if group.data().any(|entry| entry.flags.contains(MapFlags::ALWAYS)) {
        return Some("`always` asks for the copy");
    }
    let looks_around = kernel.calls || !kernel.globals.is_empty();
    let others = || list.groups.iter().filter(|other| other.parent.info.var_ptr() != group.parent.info.var_ptr());
    for entry in group.entries() {
        let (place, storage) = (entry.place(program), aliases.of_entry(entry));
        if let Root::Global(symbol) = place.root
            && (kernel.globals.contains(&symbol)
                || program.global(symbol).is_none_or(|global| global.is_declare_target()))
        {
            return Some("the device knows this global by name");
        }
        let is_own = match place.root {
            Root::Alloca(_) | Root::Global(_) | Root::Private(_) => place.is_direct() || !aliases.is_exposed(storage),
            Root::Parameter(_) | Root::Unknown(_) => false,
        };
        if looks_around && !is_own {
            return Some("it may stand for a global that the kernel or its callees use");
        }
        for other in others().filter(|other| !other.parent.info.is_by_copy()) {
            // An attachment is a use of both the pointer and the data.
            let attaches = other.parent.flags.contains(MapFlags::ATTACH);
            let is_private_pointer = other.privatizers.iter().any(|privatizer| privatizer.dealloc().is_none());
            let is_implicit =
                is_private_pointer || other.entries().any(|entry| entry.flags.contains(MapFlags::IMPLICIT));
            let shares = other.entries().any(|used| {
                let used = aliases.of_entry(used);
                if is_implicit { aliases.may_alias(storage, used) } else { aliases.are_related(storage, used) }
            });
            if attaches || shares && (other.is_used() || is_private_pointer) {
                return Some("an entry in use may share its storage");
            }
        }
    }
    None
}
