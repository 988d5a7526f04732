//! `delete` of an allocatable or pointer component takes its data off the device, and not its structure.
//!
//! flang gives `delete` to the descriptor, and to all on the way there. The runtime has one count for a block, so the
//! structure would go too. It loses just the references that entries of that component have given it:
//!
//! - Each `enter data` adds one to each block that it lists parts in. Where those are all descriptors, the first of
//!   them is noted as the holder of the reference: see `runtime/helpers/references.c`.
//! - An `exit data` takes one such note back from each block. With `delete` it takes back all of the component's, and
//!   a call makes the directive's one release come to that many.

use super::each::Repair;
use crate::{
    model::{
        entry::Entry,
        list::MapList,
        section::Section,
        variable::{Origin, Variable},
    },
    program::Program,
    rewrite::{codes::Action, editor::Editor, helpers::Helper, transfer},
};
use dialects::{
    ir::{Builder, Value},
    omp::{Construct, ConstructKind, MapFlags},
};

pub struct References<'m> {
    top: Block<'m>,
    /// The structure, unless flang has mapped all of it in any case.
    container: Option<Section<'m>>,
    /// Whether it has one holder of several elements. Their blocks look like one, so each descriptor counts.
    is_ambiguous: bool,
}

/// What a directive lists in one block.
struct Block<'m> {
    /// Whether it lists bytes of the block that are no descriptor.
    has_plain: bool,
    components: Vec<(Value<'m>, Component<'m>)>,
}

enum Component<'m> {
    Counted,
    Deleted,
    /// Parts lie in its data.
    Holder(Block<'m>),
}

impl<'m> Block<'m> {
    /// None if the directive deletes a block itself.
    fn of(variable: &Variable<'m>, holder: Option<&Entry<'m>>) -> Option<Self> {
        let mut block = Self { has_plain: holder.is_some_and(Entry::is_listed), components: Vec::new() };
        for part in variable.parts_in(holder) {
            let deletes = part.flags.contains(MapFlags::DEL) && part.is_listed();
            let component = match (variable.is_descriptor(part), variable.parts_in(Some(part)).is_empty()) {
                (true, true) if deletes => Component::Deleted,
                _ if deletes => return None,
                (true, true) => Component::Counted,
                (true, false) => Component::Holder(Self::of(variable, Some(part))?),
                (false, _) => {
                    block.has_plain = true;
                    continue;
                }
            };
            block.components.push((part.info.var_ptr(), component));
        }
        Some(block)
    }

    fn deletes(&self) -> bool {
        self.components.iter().any(|(_, component)| match component {
            Component::Counted => false,
            Component::Deleted => true,
            Component::Holder(inner) => inner.deletes(),
        })
    }
}

impl<'m> Repair<'m> for References<'m> {
    const DONE: &'static str = "offload_opt.counts_references";

    fn plan(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let counts = matches!(list.construct.kind(), ConstructKind::EnterData | ConstructKind::ExitData);
        if !counts || variable.origin() != Origin::Added {
            return None;
        }
        let top = Block::of(variable, None).filter(|top| !top.components.is_empty())?;
        let holders: Vec<_> = variable.components().filter_map(|part| variable.holder_of(part)).collect();
        let has_twin = |one: &&Entry<'m>| {
            let is_twin = |other: &Entry<'m>| other.is_same_field(one) && other.info != one.info;
            !variable.parts_in(Some(one)).is_empty() && variable.components().any(is_twin)
        };
        let is_ambiguous = holders.iter().any(has_twin);
        if is_ambiguous && top.deletes() {
            return None;
        }
        let container = Section::of(program, &variable.parent).filter(|_| variable.parent.is_container());
        Some(Self { top, container, is_ambiguous })
    }

    fn action(&self) -> Option<Action> {
        self.top.deletes().then_some(Action::SkippedSiblings)
    }

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, variable: &Variable<'m>) {
        let (rewriter, construct) = (editor.rewriter, editor.construct);
        let builder = rewriter.before(transfer::ahead_of(rewriter, construct));
        let mut calls = Calls { program, builder, construct };
        if !self.top.deletes() {
            return calls.count(&self.top, if self.is_ambiguous { usize::MAX } else { 1 });
        }
        let bytes = |own: Section<'m>| (builder.offset(own.base(builder), own.start(builder)), own.size(builder));
        calls.settle(&self.top, self.container.map(bytes));

        let variable = editor.own(variable);
        let is_deleted_data = |entry: &Entry<'m>| variable.holder_of(entry).is_some_and(Entry::is_listed);
        let is_own_descriptor = |entry: &Entry<'m>| entry.is_parent() && variable.is_descriptor(entry);
        for entry in variable.entries().filter(|entry| !is_deleted_data(entry) && !is_own_descriptor(entry)) {
            entry.info.set_flags(rewriter, entry.flags - MapFlags::DEL);
        }
    }
}

struct Calls<'a, 'm> {
    program: &'a mut Program<'m>,
    builder: Builder<'a, 'm>,
    construct: Construct<'m>,
}

impl<'m> Calls<'_, 'm> {
    fn call(&mut self, helper: Helper, arguments: &[Value<'m>]) -> Option<Value<'m>> {
        helper.call_for(self.program, self.builder, self.construct, arguments)
    }

    fn take(&mut self, descriptor: Value<'m>, most: Value<'m>) -> Value<'m> {
        self.call(Helper::TakeReferences, &[descriptor, most]).expect("it has a result")
    }

    /// For a directive that adds or drops one reference to each block. So many descriptors of each count it.
    fn count(&mut self, block: &Block<'m>, holders: usize) {
        for &(descriptor, _) in block.components.iter().take(holders).filter(|_| !block.has_plain) {
            match self.construct.kind() {
                ConstructKind::EnterData => self.call(Helper::CountReference, &[descriptor]),
                _ => Some(self.take(descriptor, self.builder.constant(64, 1))),
            };
        }
        for (_, component) in &block.components {
            if let Component::Holder(inner) = component {
                self.count(inner, holders);
            }
        }
    }

    /// Returns how many references the block loses. `object` is the address and the size of its structure.
    fn settle(&mut self, block: &Block<'m>, object: Option<(Value<'m>, Value<'m>)>) -> Value<'m> {
        let (builder, one) = (self.builder, self.builder.constant(64, 1));
        let mut count = builder.constant(64, block.has_plain.into());
        for (descriptor, component) in &block.components {
            let most = match component {
                Component::Counted => one,
                Component::Deleted => builder.constant(64, i64::MAX),
                Component::Holder(inner) => self.settle(inner, None),
            };
            count = builder.sum(count, self.take(*descriptor, most));
        }
        if let Some(&(descriptor, _)) = block.components.first() {
            let (object, size) = object.unwrap_or((descriptor, one));
            self.call(Helper::SettleReferences, &[descriptor, count, object, size]);
        }
        count
    }
}
