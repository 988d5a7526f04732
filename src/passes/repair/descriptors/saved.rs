//! A construct leaves the descriptors in the host's structures as they are.
//!
//! After an entry with `from`, the runtime gives each pointer of the block the value that it had when it was last
//! attached. That undoes a `deallocate` or a pointer assignment since: see llvm/llvm-project#197106. So the descriptors
//! are saved just before, and put back. A pointer that was never attached does come back with its structure, so data
//! directives note the components that they list.
//!
//! A deferred construct is left alone, as nothing can follow it in its task. So is a launch with a mapper, which
//! attaches each descriptor anew, and one on an array of structures, which would pay for every element.

use super::each::Repair;
use crate::{
    fortran::{
        derived_type::table_name,
        descriptor::{Described, Descriptor},
    },
    model::{
        entry::{Entry, descriptor_mapped_by, descriptor_of_data},
        list::MapList,
        section::Section,
        variable::Variable,
    },
    program::Program,
    rewrite::{codes::Action, editor::Editor, helpers::Helper, marks::OR_WORDS},
};
use dialects::{
    ir::{Builder, Op, Value},
    omp::{self, ConstructKind, MapFlags},
};
use native::abi;

/// The descriptors whose data a data directive maps or unmaps.
pub struct Attached<'m>(Vec<Value<'m>>);

impl<'m> Repair<'m> for Attached<'m> {
    const DONE: &'static str = "offload_opt.notes_attached";

    fn plan(_: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let counts = !matches!(list.construct.kind(), ConstructKind::Target | ConstructKind::Update);
        let descriptors: Vec<_> = variable.components().filter(|_| counts).filter_map(Entry::holder).collect();
        (!descriptors.is_empty()).then_some(Self(descriptors))
    }

    fn action(&self) -> Option<Action> {
        None
    }

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, _: &Variable<'m>) {
        let builder = editor.rewriter.before(editor.construct.op());
        for descriptor in self.0 {
            Helper::NoteAttached.call_for(program, builder, editor.construct, &[descriptor]);
        }
    }
}

pub struct Saved<'m>(Vec<Structures<'m>>);

struct Structures<'m> {
    /// None stands for the one structure of the descriptor. An update of its components has no entry for it, and a
    /// narrowed launch has one for some bytes.
    bytes: Option<Section<'m>>,
    ty: Table<'m>,
    /// A mapper goes on to the structures in their components.
    is_deep: bool,
}

/// Where the table of their type is.
enum Table<'m> {
    Declared(String),
    Dynamic(Descriptor<'m>),
}

impl<'m> Repair<'m> for Saved<'m> {
    const DONE: &'static str = "offload_opt.saves_descriptors";

    fn plan(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let construct = list.construct;
        let restores =
            |entry: &Entry| entry.flags.contains(MapFlags::FROM) && (!entry.is_by_address() || holds_pointers(entry));
        let is_at_once = !construct.is_nowait() && !construct.op().has_dependences();
        let is_many = |entry: &Entry| {
            let is_array = entry.is_array() && !entry.info.op().is_marked(OR_WORDS);
            entry.info.mapper().is_some() || (holds_pointers(entry) && is_array && !entry.is_container())
        };
        if (construct.as_target().is_some() && variable.entries().any(is_many))
            || !is_at_once
            || !variable.data().any(restores)
        {
            return None;
        }
        let mut all: Vec<_> = variable.entries().filter_map(|entry| Structures::of(program, variable, entry)).collect();
        let descriptor = descriptor_mapped_by(variable.parent.info).filter(|_| {
            variable.components().next().is_some() && variable.described().is_none_or(|whole| !whole.is_derived())
        });
        if let Some(own) = descriptor.filter(|own| own.ty.is_descriptor_of_derived() && own.rank() == 0) {
            all.push(Structures { bytes: None, ty: Table::Dynamic(own), is_deep: false });
        }
        (!all.is_empty()).then_some(Self(all))
    }

    fn action(&self) -> Option<Action> {
        None
    }

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, variable: &Variable<'m>) {
        let is_copied = variable.data().any(|entry| holds_pointers(entry) && entry.flags.contains(MapFlags::FROM));
        let (rewriter, construct) = (editor.rewriter, editor.construct);
        let (before, is_region) = (rewriter.before(construct.op()), construct.kind() == ConstructKind::Data);
        let arguments: Vec<_> =
            self.0.iter().map(|structures| structures.arguments(before, is_region, is_copied)).collect();
        let slot = rewriter.frame_slot(construct.op(), rewriter.pointer_type());
        let ends: Vec<Op> = match construct.body().filter(|_| is_region) {
            Some(body) => {
                body.blocks().filter_map(|block| block.terminator()).filter(|&end| omp::ends_region(end)).collect()
            }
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

fn holds_pointers(entry: &Entry) -> bool {
    entry.is_derived() && entry.info.var_type().may_hold_pointer()
}

impl<'m> Structures<'m> {
    fn of(program: &Program<'m>, variable: &Variable<'m>, entry: &Entry<'m>) -> Option<Self> {
        let bytes = Section::of(program, entry).filter(|_| holds_pointers(entry))?;
        // Any other descriptor is a copy in a frame, which a task may outlive.
        let descriptor = descriptor_of_data(entry.info).filter(|_| entry.is_pointee() || entry.is_by_address());
        let ty = match descriptor.filter(|own| own.ty.is_descriptor_of_derived()) {
            Some(descriptor) => Table::Dynamic(descriptor),
            None => Table::Declared(
                table_name(entry.info.var_type().innermost()).filter(|own| program.global(own).is_some())?,
            ),
        };
        let has_mapper = variable.entries().any(|other| other.info.mapper().is_some() && other.is_within(entry));
        Some(Self { bytes: Some(bytes), ty, is_deep: has_mapper && !entry.is_container() })
    }

    /// Those of the helper, from the table on. The body of a region may free what a descriptor describes.
    fn arguments(&self, builder: Builder<'_, 'm>, is_region: bool, is_copied: bool) -> [Value<'m>; 5] {
        let (table, base, may_be_freed) = match self.ty {
            Table::Declared(ref table) => {
                (builder.address_of(table), self.bytes.expect("it has an entry").base(builder), false)
            }
            Table::Dynamic(own) => (own.at(builder).type_table(), own.at(builder).data(), is_region),
        };
        let [first, count] = self.bytes.map_or([0, 1].map(|number| builder.constant(64, number)), |bytes| {
            [bytes.start(builder), bytes.size(builder)]
                .map(|own| builder.quotient(own, builder.constant(64, bytes.stride)))
        });
        let bit = |is_set: bool, bit: abi::save_flags| i64::from(is_set) * i64::from(bit);
        let flags = bit(self.is_deep, abi::SAVE_IS_DEEP)
            | bit(may_be_freed, abi::SAVE_MAY_BE_FREED)
            | bit(is_copied, abi::SAVE_IS_COPIED);
        [table, base, first, count, builder.constant(64, flags)]
    }
}
