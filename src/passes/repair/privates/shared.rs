//! Variables that flang privatizes though the kernel should share them.

use super::{Repairer, equivalence, private_name};
use crate::fortran::descriptor::Described;
use crate::{
    analysis::{
        Program,
        entries::MapList,
        place::{is_only_compared, leading_pointer},
    },
    kernel_plan::{Capture, Change, Source},
    passes::change::Copied,
};
use dialects::{
    ir::{Type, Value},
    llvm::Instruction,
    omp::{MapFlags, MapInfo, Private, Target},
};
use rustc_hash::FxHashSet;

/// The private copy of a string of fixed length lies on the kernel's stack.
const LONGEST_ON_STACK: u64 = 4096;

/// Returns whether the private is gone.
pub fn repair(repairer: &mut Repairer, position: usize) -> bool {
    let (program, list, target) = (repairer.program, &repairer.list, repairer.target);
    let private = target.privates()[position];
    let Ok(copied) = Copied::find(program, list, Capture::Private(position)) else { return false };
    let Some(own) = copied.group else { return false };
    // flang privatizes neither arrays nor records unasked.
    let is_firstprivate = own.privatizers.iter().all(|privatizer| privatizer.copy().is_some());
    if !is_firstprivate || copied.ty.is_descriptor() || copied.ty.is_named_structure() {
        return false;
    }
    let name = private_name(private.symbol);
    if let Some(source) = listed_source(program, list, target, private) {
        let change = Change::Share { private: position, source };
        return repairer.change(name, change, "the kernel uses the mapped variable, and no private copy");
    }
    if !is_string(private, copied.ty) || !copy_would_show(program, list, &copied) {
        return false;
    }
    if !repairer.log.option {
        repairer.log.record.asks_about_clauses = true;
        return false;
    }
    let source = Source::Parameter(list.position_of(own));
    repairer.change(
        name,
        Change::Share { private: position, source },
        "a string in no clause is mapped, and not private",
    )
}

/// The item of a clause that is the same variable. OpenMP lets no variable be both mapped and
/// firstprivate on one target, so the privatizer is then flang's own doing.
fn listed_source<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    target: Target<'m>,
    private: Private<'m>,
) -> Option<Source> {
    let address = leading_pointer(private.original)?;
    let is_same = |info: MapInfo<'m>| {
        // The variables of an equivalence have one address, and only their names differ.
        let has_name = info.name() == Some(private_name(private.symbol));
        info.var_ptr_ptr().is_none()
            && program.is_same_address(info.var_ptr(), address)
            && (has_name || !equivalence::is_equivalenced(private.symbol))
    };
    let mapped = list.groups.iter().position(|group| {
        let is_listed = group.privatizers.is_empty() && !group.parent.flags.contains(MapFlags::IMPLICIT);
        is_listed && group.members.is_empty() && !group.parent.info.is_by_copy() && is_same(group.parent.info)
    });
    let on_device =
        target.device_address_operands().into_iter().position(|map| MapInfo::defining(map).is_some_and(is_same));
    mapped.map(Source::Parameter).or(on_device.map(Source::DeviceAddress))
}

fn is_string(private: Private, ty: Type) -> bool {
    let is_characters = ty.as_array().is_some() && !equivalence::is_equivalenced(private.symbol);
    is_characters || ty.is_address_and_length()
}

/// Where a private copy does no harm it stays, and a deferred target keeps the value from its launch.
fn copy_would_show<'m>(program: &Program<'m>, list: &MapList<'m>, string: &Copied<'_, 'm>) -> bool {
    let may_change_before_start = list.construct.is_nowait() && list.construct.op().has_dependences();
    let is_too_long = program.layout.size(string.ty).is_none_or(|size| size > LONGEST_ON_STACK);
    may_change_before_start || is_too_long || may_be_written(string.argument)
}

fn may_be_written(string: Value) -> bool {
    let (mut pending, mut seen) = (vec![string], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in value.uses().into_iter().map(|one| one.op) {
            match Instruction::of(user) {
                Instruction::Load { .. } | Instruction::Debug => {}
                Instruction::Copy { to, .. } if to != value => {}
                Instruction::Call(call) if call.callee().is_some_and(only_reads_strings) => {}
                Instruction::PointerToInteger(_) if !is_only_compared(user) => return true,
                kind if kind.is_pure() => {
                    if seen.insert(user) {
                        pending.extend(user.results().filter(|result| result.ty().may_hold_pointer()));
                    }
                }
                _ => return true,
            }
        }
    }
    false
}

fn only_reads_strings(callee: &str) -> bool {
    ["_FortranACharacterCompareScalar", "_FortranAioOutputAscii"].iter().any(|start| callee.starts_with(start))
}
