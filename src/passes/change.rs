//! The edits of a kernel that the host's module and each device's must make alike.
//!
//! A change comes from a pass or from a plan file, so it is checked against the target first. One that
//! does not fit is refused before any edit.

use super::editor::Editor;
use crate::fortran::descriptor::Described;
use crate::{
    analysis::{
        Program,
        entries::{Group, MapList},
    },
    kernel_plan::{Capture, Change, Source},
};
use dialects::{
    ir::{Builder, Op, Rewriter, Type, Use, Value},
    llvm::Instruction,
    omp::{self, MapFlags, Target},
};

type Outcome<T = ()> = Result<T, &'static str>;

/// `list` is out of date afterwards.
pub fn make<'m>(program: &Program<'m>, rewriter: &Rewriter<'m>, list: &MapList<'m>, change: &Change) -> Outcome {
    let target = list.construct.as_target().expect("a kernel is a target");
    let site = Site { program, rewriter, list, target };
    match *change {
        Change::Share { private, source } => site.share(private, source),
        Change::Resize { ref privatizer, count, width } => {
            let privatizer = program.privatizer(privatizer).ok_or("the privatizer is missing")?;
            if !matches!(width, 8 | 16 | 32 | 64 | 128) {
                return Err("no variable has elements of that width");
            }
            privatizer.set_type(rewriter, rewriter.array_type(rewriter.integer_type(width), count as usize));
            Ok(())
        }
        Change::Separate { private } => site.separate(private),
        Change::PassPresence { of } => site.pass_presence(of),
    }
}

/// A variable of which the kernel gets a copy.
pub struct Copied<'l, 'm> {
    /// An address, or for a string of run-time length, an address and a length.
    pub original: Value<'m>,
    /// What the kernel calls its copy.
    pub argument: Value<'m>,
    /// The maps that bring the original to the kernel.
    pub group: Option<&'l Group<'m>>,
    /// The type of the variable, or of its address and length.
    pub ty: Type<'m>,
}

impl<'l, 'm> Copied<'l, 'm> {
    pub fn find(program: &Program<'m>, list: &'l MapList<'m>, capture: Capture) -> Outcome<Self> {
        let copied = match capture {
            Capture::Private(position) => {
                let target = list.construct.as_target().expect("a kernel is a target");
                let private = *target.privates().get(position).ok_or("it has no such private variable")?;
                let &(argument, ..) = omp::private_arguments(target.op()).get(position).ok_or("it has no body")?;
                let ty = program.privatizer(private.symbol).expect("the map list has found it").ty();
                Self { original: private.original, argument, group: list.group_of(private), ty }
            }
            Capture::Parameter(position) => {
                let group = list.groups.get(position).ok_or("it has no such parameter")?;
                let (info, argument) = (group.parent.info, group.parent.argument.ok_or("it has no body")?);
                Self { original: info.var_ptr(), argument, group: Some(group), ty: info.var_type() }
            }
        };
        let ty = copied.argument.ty();
        let is_known = ty == copied.original.ty() && (ty.is_default_pointer() || ty.is_address_and_length());
        if is_known { Ok(copied) } else { Err("the variable is passed in a way that we do not know") }
    }

    /// The uses of the copy that may ask whether it is present.
    pub fn presence_tests(&self) -> Vec<Use<'m>> {
        let mut uses = self.argument.uses();
        uses.retain(|one| match Instruction::of(one.op) {
            Instruction::Load { .. } | Instruction::Copy { .. } | Instruction::Gep(_) | Instruction::Debug => false,
            Instruction::Store { value, .. } => value == self.argument,
            _ => !one.op.has_regions(),
        });
        uses
    }

    /// Makes the launch take the original from `address`.
    pub fn redirect(&self, rewriter: &Rewriter<'m>, target: Target<'m>, capture: Capture, address: Value<'m>) {
        if let Capture::Private(position) = capture {
            target.set_private(rewriter, position, address);
        }
        if let Some(group) = self.group {
            let mut editor = Editor::new(rewriter, target.construct());
            editor.renew(group).parent.info.set_addresses(rewriter, address, None);
            editor.finish();
        }
    }
}

struct Site<'a, 'm> {
    program: &'a Program<'m>,
    rewriter: &'a Rewriter<'m>,
    list: &'a MapList<'m>,
    target: Target<'m>,
}

impl<'a, 'm> Site<'a, 'm> {
    fn share(&self, private: usize, source: Source) -> Outcome {
        let copied = Copied::find(self.program, self.list, Capture::Private(private))?;
        let own = copied.group.filter(|group| group.privatizers.len() == 1 && !group.is_used());
        let own = own.ok_or("the private variable has no map of its own")?;
        let own_argument = own.parent.argument.expect("the private has an argument");
        let shared = match source {
            Source::Parameter(position) => self.list.groups.get(position).and_then(|group| group.parent.argument),
            Source::DeviceAddress(position) => self.target.device_address_arguments().get(position).copied(),
        };
        let shared = shared.filter(|shared| shared.ty().is_default_pointer()).ok_or("it has no such parameter")?;
        let is_address = copied.argument.ty().is_pointer();

        let replacement = if is_address {
            shared
        } else {
            // The string's own map still brings its length.
            let start = self.at_kernel_start();
            let string = start.load(copied.argument.ty(), own_argument);
            if shared == own_argument { string } else { start.insert_field(string, shared, 0) }
        };
        self.rewriter.replace_uses(copied.argument, replacement);
        self.target.remove_private(self.rewriter, private);

        let mut editor = Editor::new(self.rewriter, self.list.construct);
        if shared == own_argument {
            // This is how flang maps a string without delayed privatization.
            for entry in editor.own(own).data() {
                entry.info.set_flags(self.rewriter, MapFlags::IMPLICIT | MapFlags::TO);
                entry.info.set_by_reference(self.rewriter);
            }
        } else if is_address {
            own.entries().for_each(|entry| editor.remove(entry));
        } else {
            editor.keep_shape_only(own);
        }
        editor.finish();
        Ok(())
    }

    fn separate(&self, private: usize) -> Outcome {
        let capture = Capture::Private(private);
        let copied = Copied::find(self.program, self.list, capture)?;
        let size = self.program.layout.size(copied.ty).filter(|_| copied.original.ty().is_pointer());
        let size = size.ok_or("the variable has no fixed size")?;
        let copy = self.rewriter.frame_slot(self.target.op(), copied.ty);
        self.rewriter.before(self.target.op()).copy_bytes(copy, copied.original, size);
        copied.redirect(self.rewriter, self.target, capture, copy);
        Ok(())
    }

    fn pass_presence(&self, capture: Capture) -> Outcome {
        let copied = Copied::find(self.program, self.list, capture)?;
        let (rewriter, tests) = (self.rewriter, copied.presence_tests());
        let is_address = copied.original.ty().is_pointer();

        let (launch, flag_type) = (rewriter.before(self.target.op()), rewriter.integer_type(32));
        let address = if is_address { copied.original } else { launch.extract_field(copied.original, 0) };
        let flag = rewriter.frame_slot(self.target.op(), flag_type);
        launch.store(launch.select(launch.is_null(address), launch.constant(32, 0), launch.constant(32, 1)), flag);
        self.list.construct.push_map(rewriter, launch.map_info(flag, flag_type, MapFlags::IMPLICIT, true));

        let start = self.at_kernel_start();
        let flag = *self.target.map_arguments().last().expect("just added");
        let is_absent = start.equal(start.load(flag_type, flag), start.constant(32, 0));
        let copy = if is_address { copied.argument } else { start.extract_field(copied.argument, 0) };
        let seen = start.select(is_absent, start.null(), copy);
        let seen = if is_address { seen } else { start.insert_field(copied.argument, seen, 0) };
        for one in tests {
            rewriter.set_operand(one.op, one.index, seen);
        }
        Ok(())
    }

    fn at_kernel_start(&self) -> Builder<'a, 'm> {
        let first: Option<Op> = self.target.body().entry().and_then(|block| block.first());
        self.rewriter.before(first.expect("a block with arguments has a terminator"))
    }
}
