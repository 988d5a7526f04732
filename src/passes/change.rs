//! The edits of a kernel that the host's module and each device's must make alike.
//!
//! A change comes from a pass or from a plan file, so it is first [checked](Edit::plan) against the
//! target. One that does not fit is refused before any edit.

use super::{
    by_value::ByValue, codes::Reason, copied::Copied, editor::Editor, inline_copy::InlineCopy, record_copy::RecordCopy,
};
use crate::{
    analysis::{Program, entries::MapList, temporary::is_only_compared},
    fortran::{descriptor::Described, names::is_temporary, stored::StoredDescriptor},
    kernel_plan::{Capture, Change, Source},
};
use dialects::{
    ir::{Rewriter, Type, Value},
    llvm::Instruction,
    omp::{MapFlags, Privatizer},
};

/// A [`Change`] that fits its target. Once it is applied, the target's map list is out of date.
pub enum Edit<'m> {
    Share { copied: Copied<'m>, position: usize, shared: Value<'m> },
    Resize { privatizer: Privatizer<'m>, ty: Type<'m> },
    Separate { copied: Copied<'m>, size: u64 },
    PassPresence(Copied<'m>),
    PassAddress { copied: Copied<'m>, comes_back: bool },
    PassByValue(ByValue<'m>),
    InlineCopy(Option<InlineCopy<'m>>),
    OwnComponents(RecordCopy<'m>),
}

impl<'m> Edit<'m> {
    pub fn plan(program: &Program<'m>, list: &MapList<'m>, change: &Change) -> Result<Self, Reason> {
        match *change {
            Change::Share { private, source } => {
                let copied = Copied::find(program, list, Capture::Private(private))?;
                if !copied.group.as_ref().is_some_and(|own| own.privatizers.len() == 1 && !own.is_used()) {
                    return Err(Reason::NoOwnMap);
                }
                let shared = match source {
                    Source::Parameter(position) => list.groups.get(position).and_then(|group| group.parent.argument),
                    Source::DeviceAddress(position) => list.target().device_address_arguments().get(position).copied(),
                };
                let shared = shared.filter(|shared| shared.ty().is_default_pointer()).ok_or(Reason::NoSuchParameter)?;
                Ok(Self::Share { copied, position: private, shared })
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
            Change::PassPresence { of } => Ok(Self::PassPresence(Copied::find(program, list, of)?)),
            Change::PassAddress { parameter, comes_back } => Ok(Self::PassAddress {
                copied: Copied::find(program, list, Capture::Parameter(parameter))?,
                comes_back,
            }),
            Change::OwnComponents { ref privatizer, ref table } => {
                Ok(Self::OwnComponents(RecordCopy::plan(program, privatizer, table)?))
            }
        }
    }

    pub fn apply(self, program: &mut Program<'m>, rewriter: &Rewriter<'m>) {
        match self {
            Self::Share { copied, position, shared } => share(rewriter, &copied, position, shared),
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
            Self::PassPresence(copied) => pass_presence(rewriter, &copied),
            Self::PassAddress { copied, comes_back } => pass_address(rewriter, &copied, comes_back),
            Self::OwnComponents(copy) => copy.apply(program, rewriter),
        }
    }
}

/// `position` is that of the private, in whose place the kernel uses `shared`.
fn share<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>, position: usize, shared: Value<'m>) {
    let (target, own) = (copied.target, copied.group.as_ref().expect("the plan has found it"));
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
        // This is how flang maps a string without delayed privatization.
        for entry in editor.own(own).data() {
            entry.info.set_flags(rewriter, MapFlags::IMPLICIT | MapFlags::TO);
            entry.info.set_by_reference(rewriter);
        }
    } else if is_address {
        own.entries().for_each(|entry| editor.remove(entry));
    } else {
        editor.keep_shape_only(own);
    }
    editor.finish();
}

/// With `always` the host's value counts, as it did when it was passed, even if the scalar is on the device.
fn pass_address<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>, comes_back: bool) {
    let mut editor = Editor::new(rewriter, copied.target.construct());
    let info = editor.own(copied.group.as_ref().expect("a parameter has a group")).parent.info;
    let copies = if comes_back { MapFlags::TOFROM } else { MapFlags::TO };
    info.set_flags(rewriter, MapFlags::IMPLICIT | MapFlags::ALWAYS | copies);
    info.set_by_reference(rewriter);
    editor.finish();
}

fn pass_presence<'m>(rewriter: &Rewriter<'m>, copied: &Copied<'m>) {
    let (target, tests) = (copied.target, copied.presence_tests());
    let is_address = copied.original.ty().is_pointer();

    let (launch, flag_type) = (rewriter.before(target.op()), rewriter.integer_type(32));
    let address = if is_address { copied.original } else { launch.extract_field(copied.original, 0) };
    let is_described = copied.ty.is_descriptor() && is_temporary(address);
    let descriptor = StoredDescriptor { address, ty: copied.ty };
    let is_absent = if is_described { descriptor.is_blank(launch) } else { launch.is_null(address) };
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
            builder.insert_field(name, builder.select(is_absent, builder.null(), builder.extract_field(name, 0)), 0)
        };
        rewriter.set_operand(one.op, one.index, seen);
    }
}
