//! The edits of a kernel that the host's module and each device's must make alike.
//!
//! A change comes from a pass or from a plan file, so it is first [checked](Edit::plan) against the
//! target. One that does not fit is refused before any edit.

use super::{
    by_value::{ByValue, Images},
    copied::Copied,
    derived_copy::DerivedCopy,
    inline_copy::InlineCopy,
    last_index::LastIndex,
    loan::Loan,
    teams_clause::PassedClause,
};
use crate::{
    fortran::{
        descriptor::{Described, Descriptor},
        names::{is_temporary, variable_of_privatizer},
    },
    kernel_plan::{Capture, Change, Source},
    model::{list::MapList, variable::Variable},
    program::{Program, temporary::is_only_compared},
    rewrite::{
        codes::Reason,
        editor::Editor,
        marks::{DECLARED_SCALAR, THREAD_LIMIT},
    },
};
use dialects::{
    ir::{Rewriter, Type, Value},
    llvm::Instruction,
    omp::{Construct, MapFlags, Privatizer, Target},
};

/// With `always` the host's value counts, as it did when it was passed, even if the scalar is on the device.
const AS_BY_VALUE: MapFlags = MapFlags::IMPLICIT.union(MapFlags::ALWAYS).union(MapFlags::TO);

/// A [`Change`] that fits its target. Once it is applied, the target's map list is out of date.
pub enum Edit<'m> {
    Share { copied: Copied<'m>, position: usize, shared: Value<'m>, flags: MapFlags },
    ShareArray { copied: Copied<'m>, position: usize, count: Option<u64>, flags: MapFlags },
    MoveLast { construct: Construct<'m>, variables: Vec<Variable<'m>> },
    PassThreadLimit { target: Target<'m>, limit: Value<'m> },
    PassTeamsClause(PassedClause<'m>),
    Resize { privatizer: Privatizer<'m>, ty: Type<'m> },
    Separate { copied: Copied<'m>, size: u64 },
    PassPresence(Copied<'m>),
    PassAddress { copied: Copied<'m>, flags: MapFlags },
    Lend { copied: Copied<'m>, loan: Box<Loan<'m>> },
    PassLastIndex(LastIndex<'m>),
    LookUp(Copied<'m>),
    AddUnused(Target<'m>),
    PassByValue(ByValue<'m>),
    PassSmallData(Images<'m>),
    InlineCopy(Option<InlineCopy<'m>>),
    OwnComponents(DerivedCopy<'m>),
}

impl<'m> Edit<'m> {
    pub fn plan(program: &Program<'m>, list: &MapList<'m>, change: &Change) -> Result<Self, Reason> {
        match *change {
            Change::Share { private, source } => {
                let copied = with_own_map(program, list, private)?;
                let shared = match source {
                    Source::Parameter(position) => {
                        list.variables.get(position).and_then(|variable| variable.parent.argument)
                    }
                    Source::DeviceAddress(position) => list.target().device_address_arguments().get(position).copied(),
                };
                let shared = shared.filter(|shared| shared.ty().is_default_pointer()).ok_or(Reason::NoSuchParameter)?;
                Ok(Self::Share { copied, position: private, shared, flags: MapFlags::IMPLICIT | MapFlags::TO })
            }
            Change::ShareArray { private } => {
                let copied = with_own_map(program, list, private)?;
                let data = copied.variable.iter().flat_map(Variable::data).next().ok_or(Reason::NoOwnMap)?.info;
                let size = |ty| program.layout.size(ty).filter(|_| data.bounds().is_empty());
                let count = size(data.var_type()).and_then(|all| all.checked_div(size(data.var_type().innermost())?));
                Ok(Self::ShareArray { copied, position: private, count, flags: MapFlags::IMPLICIT | MapFlags::TOFROM })
            }
            Change::MoveLast { ref parameters } => {
                let movable =
                    |&parameter: &usize| list.variables.get(parameter).filter(|variable| variable.is_shared()).cloned();
                let variables: Option<_> = parameters.iter().map(movable).collect();
                let variables =
                    variables.filter(|_| list.is_regular && parameters.is_sorted_by(|left, right| left < right));
                Ok(Self::MoveLast { construct: list.construct, variables: variables.ok_or(Reason::NoSuchParameter)? })
            }
            Change::PassThreadLimit => {
                let limit = list.target().thread_limit().ok_or(Reason::NoSuchParameter)?;
                Ok(Self::PassThreadLimit { target: list.target(), limit })
            }
            Change::PassTeamsClause { clause } => {
                Ok(Self::PassTeamsClause(PassedClause::plan(list.target(), clause).ok_or(Reason::NoSuchParameter)?))
            }
            Change::Resize { ref privatizer, count, width } => {
                let privatizer = program.privatizer(privatizer).ok_or(Reason::NoSuchPrivatizer)?;
                if !matches!(width, 8 | 16 | 32 | 64 | 128) {
                    return Err(Reason::NoSuchWidth);
                }
                let ty = program.types.array_type(program.types.integer_type(width), count as usize);
                Ok(Self::Resize { privatizer, ty })
            }
            Change::Separate { private } => {
                let copied = Copied::find(program, list, Capture::Private(private))?;
                let size = program.layout.size(copied.ty).filter(|_| copied.original.ty().is_pointer());
                Ok(Self::Separate { size: size.ok_or(Reason::NoFixedSize)?, copied })
            }
            Change::InlineCopy { ref privatizer } => {
                Ok(Self::InlineCopy(program.privatizer(privatizer).and_then(|found| InlineCopy::plan(program, found))))
            }
            Change::PassByValue { ref items } => Ok(Self::PassByValue(ByValue::plan(program, list, items)?)),
            Change::PassSmallData { ref items } => Ok(Self::PassSmallData(Images::plan(program, list, items)?)),
            Change::PassPresence { of } => Ok(Self::PassPresence(Copied::find(program, list, of)?)),
            Change::PassAddress { parameter, comes_back } => Ok(Self::PassAddress {
                copied: Copied::find(program, list, Capture::Parameter(parameter))?,
                flags: AS_BY_VALUE | if comes_back { MapFlags::FROM } else { MapFlags::TO },
            }),
            Change::Lend { parameter } => {
                let copied = Copied::find(program, list, Capture::Parameter(parameter))?;
                program.layout.size(copied.ty).ok_or(Reason::NoFixedSize)?;
                let parallel = list.target().body().all_ops().into_iter().find(|op| op.is_parallel());
                let start = parallel.and_then(|op| op.regions().next()?.entry()?.first()).ok_or(Reason::NoBody)?;
                let mut uses = copied.argument.uses();
                uses.retain(|used| parallel.is_some_and(|parallel| used.op.is_inside(parallel)));
                Ok(Self::Lend {
                    loan: Box::new(Loan { original: copied.argument, ty: copied.ty, start, uses }),
                    copied,
                })
            }
            Change::PassLastIndex { parameter } => {
                let variable = list.variables.get(parameter).and_then(|variable| variable.parent.argument);
                let index = variable.and_then(|variable| LastIndex::plan(list.target(), variable));
                Ok(Self::PassLastIndex(index.ok_or(Reason::NoSuchParameter)?))
            }
            Change::LookUp { of } => Ok(Self::LookUp(Copied::find(program, list, of)?)),
            Change::AddUnused => Ok(Self::AddUnused(list.target())),
            Change::OwnComponents { ref privatizer, ref table } => {
                Ok(Self::OwnComponents(DerivedCopy::plan(program, privatizer, table)?))
            }
        }
    }

    pub fn apply(self, program: &mut Program<'m>, rewriter: &Rewriter<'m>) {
        match self {
            Self::Share { copied, position, shared, flags } => share(rewriter, &copied, position, shared, flags),
            Self::ShareArray { copied, position, count, flags } => {
                share_array(rewriter, &copied, position, count, flags)
            }
            Self::MoveLast { construct, variables } => move_last(rewriter, construct, &variables),
            Self::PassThreadLimit { target, limit } => pass_thread_limit(rewriter, target, limit),
            Self::PassTeamsClause(clause) => clause.apply(rewriter),
            Self::Resize { privatizer, ty } => privatizer.set_type(rewriter, ty),
            Self::Separate { copied, size } => {
                let launch = copied.target.op();
                let copy = rewriter.frame_slot(launch, copied.ty);
                rewriter.before(launch).copy_bytes(copy, copied.original, size);
                copied.redirect(rewriter, copy);
            }
            Self::InlineCopy(Some(rewrite)) => rewrite.apply(program, rewriter),
            Self::InlineCopy(None) => {}
            Self::PassByValue(rewrite) => rewrite.apply(program, rewriter),
            Self::PassSmallData(images) => images.apply(program, rewriter),
            Self::PassPresence(copied) => pass_presence(rewriter, &copied),
            Self::PassAddress { copied, flags } => pass_address(rewriter, &copied, flags),
            Self::Lend { copied, loan } => {
                pass_address(rewriter, &copied, AS_BY_VALUE | MapFlags::FROM);
                loan.apply(program, rewriter);
            }
            Self::PassLastIndex(index) => index.apply(rewriter),
            Self::LookUp(copied) => look_up(rewriter, &copied),
            Self::AddUnused(target) => _ = add_parameter(rewriter, target, rewriter.integer_type(8)),
            Self::OwnComponents(copy) => copy.apply(program, rewriter),
        }
    }
}

/// A private whose original has a map that serves nothing else.
fn with_own_map<'m>(program: &Program<'m>, list: &MapList<'m>, private: usize) -> Result<Copied<'m>, Reason> {
    let copied = Copied::find(program, list, Capture::Private(private))?;
    let has_own = copied.variable.as_ref().is_some_and(|own| own.privatizers.len() == 1 && !own.is_used());
    if has_own { Ok(copied) } else { Err(Reason::NoOwnMap) }
}

/// `count` is the number of elements, if the map has no bounds. Other passes know an array by those.
fn share_array<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>, position: usize, count: Option<u64>, flags: MapFlags) {
    let (target, own) = (copied.target, copied.variable.as_ref().expect("the plan has found it"));
    rewriter.replace_uses(copied.argument, own.parent.argument.expect("the private has an argument"));
    target.remove_private(rewriter, position);

    let mut editor = Editor::new(rewriter, target.construct());
    let variable = own_named(&mut editor, own);
    for data in variable.data().map(|entry| entry.info) {
        data.set_flags(rewriter, flags);
        data.set_by_reference(rewriter);
        if let Some(count) = count {
            let builder = rewriter.before(data.op());
            data.set_var_type(rewriter, data.var_type().innermost());
            data.set_bounds(rewriter, &[builder.bounds(builder.constant(64, 0), builder.constant(64, count as i64))]);
        }
    }
    editor.finish();
}

/// The maps of a privatizer's original, with the name that flang gives only to those of shared variables.
fn own_named<'m>(editor: &mut Editor<'_, 'm>, variable: &Variable<'m>) -> Variable<'m> {
    let owned = editor.own(variable);
    if let Some(name) = variable_of_privatizer(variable.privatizers[0].name()) {
        owned.parent.info.set_name(editor.rewriter, name);
    }
    owned
}

fn move_last<'m>(rewriter: &Rewriter<'m>, construct: Construct<'m>, variables: &[Variable<'m>]) {
    let entries: Vec<_> = variables.iter().flat_map(Variable::entries).collect();
    let arguments = construct.push_maps(rewriter, &entries.iter().map(|entry| entry.info).collect::<Vec<_>>());
    for (old, new) in entries.iter().filter_map(|entry| entry.argument).zip(arguments) {
        rewriter.replace_uses(old, new);
    }
    let mut positions: Vec<_> = entries.iter().filter_map(|entry| entry.index).collect();
    positions.sort_unstable();
    construct.remove_maps(rewriter, &positions);
}

fn pass_thread_limit<'m>(rewriter: &Rewriter<'m>, target: Target<'m>, limit: Value<'m>) {
    let (launch, slot) = (rewriter.before(target.op()), rewriter.frame_slot(target.op(), limit.ty()));
    launch.store(limit, slot);
    let info = launch.map_info(slot, limit.ty(), MapFlags::IMPLICIT, true);
    rewriter.mark(info.op(), THREAD_LIMIT);
    target.construct().push_map(rewriter, info);
}

/// `position` is that of the private, in whose place the kernel uses `shared`. `flags` are for its own map.
fn share<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>, position: usize, shared: Value<'m>, flags: MapFlags) {
    let (target, own) = (copied.target, copied.variable.as_ref().expect("the plan has found it"));
    let own_argument = own.parent.argument.expect("the private has an argument");
    let is_address = copied.argument.ty().is_pointer();

    let replacement = if is_address {
        shared
    } else {
        // The string's own map still brings its length.
        let start = rewriter.at_kernel_start(target);
        let string = start.load(copied.argument.ty(), own_argument);
        if shared == own_argument { string } else { start.insert_field(string, shared, 0) }
    };
    rewriter.replace_uses(copied.argument, replacement);
    target.remove_private(rewriter, position);

    let mut editor = Editor::new(rewriter, target.construct());
    if shared == own_argument {
        for entry in own_named(&mut editor, own).data() {
            entry.info.set_flags(rewriter, flags);
            entry.info.set_by_reference(rewriter);
        }
    } else if is_address {
        own.entries().for_each(|entry| editor.remove(entry));
    } else {
        editor.keep_shape_only(own);
    }
    editor.finish();
}

fn pass_address<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>, flags: MapFlags) {
    let mut editor = Editor::new(rewriter, copied.target.construct());
    let info = editor.own(copied.variable.as_ref().expect("a parameter has a variable")).parent.info;
    info.set_flags(rewriter, flags);
    info.set_by_reference(rewriter);
    editor.finish();
}

/// The host's pass gives the new map its address. Until then it has a slot's, as LLVM tells parameters apart by those.
fn add_parameter<'m>(rewriter: &Rewriter<'m>, target: Target<'m>, ty: Type<'m>) -> Value<'m> {
    let placeholder = rewriter.frame_slot(target.op(), ty);
    let info = rewriter.before(target.op()).map_info(placeholder, ty, MapFlags::IMPLICIT | MapFlags::TOFROM, false);
    target.construct().push_maps(rewriter, &[info])[0]
}

fn look_up<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>) {
    let (uses, declared) = (copied.argument.uses(), add_parameter(rewriter, copied.target, copied.ty));
    let start = rewriter.at_kernel_start(copied.target);
    let variable = start.select(start.is_null(declared), copied.argument, declared);
    rewriter.mark(variable.definition().expect("it is a selection"), DECLARED_SCALAR);
    for one in uses.into_iter().filter(|one| !matches!(Instruction::of(one.op), Instruction::Debug)) {
        rewriter.set_operand(one.op, one.index, variable);
    }
}

fn pass_presence<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>) {
    let (target, tests) = (copied.target, copied.presence_tests());
    let is_address = copied.original.ty().is_pointer();

    let (launch, flag_type) = (rewriter.before(target.op()), rewriter.integer_type(32));
    let address = if is_address { copied.original } else { launch.extract_field(copied.original, 0) };
    let is_described = copied.ty.is_descriptor() && is_temporary(address);
    let descriptor = Descriptor { address, ty: copied.ty };
    let is_absent = if is_described { descriptor.at(launch).is_blank() } else { launch.is_null(address) };
    let flag = rewriter.frame_slot(target.op(), flag_type);
    launch.store(launch.select(is_absent, launch.constant(32, 0), launch.constant(32, 1)), flag);
    target.construct().push_map(rewriter, launch.map_info(flag, flag_type, MapFlags::IMPLICIT, true));

    let start = rewriter.at_kernel_start(target);
    let flag = *target.map_arguments().last().expect("just added");
    let is_absent = start.equal(start.load(flag_type, flag), start.constant(32, 0));
    for one in tests {
        let (builder, name) = (rewriter.before(one.op), one.op.operand(one.index));
        let is_mere_test =
            matches!(Instruction::of(one.op), Instruction::PointerToInteger(_)) && is_only_compared(one.op);
        let seen = if is_mere_test {
            // Any address will do, and with this one the analyses see no new name for the variable.
            builder.select(is_absent, builder.null(), flag)
        } else if is_address {
            builder.select(is_absent, builder.null(), name)
        } else {
            // The runtime gives null for an empty string.
            let characters = builder.extract_field(name, 0);
            let characters = builder.select(builder.is_null(characters), flag, characters);
            builder.insert_field(name, builder.select(is_absent, builder.null(), characters), 0)
        };
        rewriter.set_operand(one.op, one.index, seen);
    }
}
