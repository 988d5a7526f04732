//! A data directive leaves the descriptors in the host's structures as they are.
//!
//! After a copy back, the runtime gives each pointer of the block the value that it had when it was last attached.
//! That undoes a `deallocate` or a pointer assignment since. So the descriptors are saved just before, and put back.
//! A deferred directive is left alone, as nothing can follow it in its task.
//!
//! llvm/llvm-project#197106 reports this of libomptarget.

use super::each::Repair;
use crate::{
    fortran::{
        derived_type::table_name,
        descriptor::{Described, Descriptor},
    },
    model::{
        entry::{Entry, descriptor_mapped_by},
        list::MapList,
        section::Section,
        variable::Variable,
    },
    program::Program,
    rewrite::{codes::Action, editor::Editor, helpers::Helper},
};
use dialects::{
    ir::{Op, Region, Value},
    omp::{self, ConstructKind, MapFlags},
};

pub struct Saved<'m>(Vec<Structures<'m>>);

enum Structures<'m> {
    /// With the table of their type. A mapper goes on to the structures in their components.
    Mapped { bytes: Section<'m>, table: String, is_deep: bool },
    /// An update of its components has no entry for it.
    Described(Descriptor<'m>),
}

impl<'m> Repair<'m> for Saved<'m> {
    const DONE: &'static str = "offload_opt.saves_descriptors";

    fn plan(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let construct = list.construct;
        let holds_pointers = |entry: &Entry| entry.is_derived() && entry.info.var_type().may_hold_pointer();
        let restores =
            |entry: &Entry| entry.flags.contains(MapFlags::FROM) && (!entry.is_by_address() || holds_pointers(entry));
        let is_at_once = !construct.is_nowait() && !construct.op().has_dependences();
        if construct.kind() == ConstructKind::Target || !is_at_once || !variable.data().any(restores) {
            return None;
        }
        let mapped = |entry: &Entry<'m>| {
            let table =
                table_name(entry.info.var_type().innermost()).filter(|table| program.global(table).is_some())?;
            let is_deep = variable.entries().any(|other| other.info.mapper().is_some() && other.is_within(entry));
            Some(Structures::Mapped {
                bytes: Section::of(program, entry)?,
                table,
                is_deep: is_deep && !entry.is_container(),
            })
        };
        let mut all: Vec<_> = variable.entries().filter(|entry| holds_pointers(entry)).filter_map(mapped).collect();
        let descriptor = descriptor_mapped_by(variable.parent.info).filter(|_| variable.described().is_none());
        all.extend(
            descriptor.filter(|own| own.ty.is_descriptor_of_derived() && own.rank() == 0).map(Structures::Described),
        );
        (!all.is_empty()).then_some(Self(all))
    }

    fn action(&self) -> Option<Action> {
        None
    }

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, _: &Variable<'m>) {
        let (rewriter, construct) = (editor.rewriter, editor.construct);
        let before = rewriter.before(construct.op());
        let arguments = self.0.into_iter().map(|structures| match structures {
            Structures::Mapped { bytes, table, is_deep } => {
                let begin = before.offset(bytes.base(before), bytes.start(before));
                [before.address_of(&table), begin, bytes.size(before), before.constant(1, is_deep.into())]
            }
            Structures::Described(descriptor) => {
                let own = descriptor.at(before);
                [own.type_table(), own.data(), own.element_length(), before.constant(1, 0)]
            }
        });
        let arguments: Vec<[Value; 4]> = arguments.collect();

        let slot = rewriter.frame_slot(construct.op(), rewriter.pointer_type());
        let last_ops = |body: Region<'m>| body.blocks().filter_map(|block| block.terminator());
        let ends: Vec<Op> = match construct.body() {
            Some(body) => last_ops(body).filter(|&end| omp::ends_region(end)).collect(),
            None => vec![construct.op()],
        };
        for builder in ends.into_iter().map(|end| rewriter.before(end)) {
            let saved = arguments.iter().fold(builder.null(), |saved, own| {
                let saved =
                    Helper::SaveDescriptors.call_for(program, builder, construct, &[&[saved], &own[..]].concat());
                saved.expect("it has a result")
            });
            builder.store(saved, slot);
        }
        let after = rewriter.after(construct.op());
        Helper::RestoreDescriptors.call(program, after, &[after.load(rewriter.pointer_type(), slot)]);
    }
}
