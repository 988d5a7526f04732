//! A component's data comes back, or is deleted, without its pointer.
//!
//! ```text
//! members(%descriptor (from), %data (from))   =>   members(%descriptor (storage), %data (storage), %bytes (from))
//! ```
//!
//! LLVM gives the pointer an entry with the map type of the data. Its `delete` would reach the structure. Its `from`
//! puts the device's address in the host's descriptor, where the launch after a deferred target can read it. The
//! runtime then restores every pointer of the structure, even one that the host has freed since.
//!
//! From llvm/llvm-project#177715 on, flang attaches a pointer with an entry of its own.

use super::each::Repair;
use crate::{
    model::{entry::Entry, list::MapList, section::Section, variable::Variable},
    program::Program,
    rewrite::{
        codes::Action,
        editor::{Editor, by_address},
        marks::BYTES,
    },
};
use dialects::omp::{ConstructKind, MapFlags};

const LEAVING: MapFlags = MapFlags::FROM.union(MapFlags::DEL);

/// The positions, among the variable's parts, of each descriptor and of its data.
pub struct Pointers(Vec<(usize, usize)>);

impl<'m> Repair<'m> for Pointers {
    const DONE: &'static str = "offload_opt.spares_pointers";

    fn plan(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let construct = list.construct;
        if construct.body().is_some() && !construct.is_nowait() {
            return None;
        }
        let (parts, mut pointers) = (variable.parts(), Vec::new());
        for (position, descriptor) in parts.iter().enumerate().filter(|(_, part)| variable.is_descriptor(part)) {
            let Some(data) = variable.data_of(descriptor) else { continue };
            let is_plain = data.is_ordinary() && Section::of(program, data).is_some();
            let deletes = data.flags.contains(MapFlags::DEL);
            if (deletes && !descriptor.flags.contains(MapFlags::DEL))
                || (is_plain && data.flags.contains(MapFlags::FROM))
            {
                pointers.push((position, parts.iter().position(|part| part.info == data.info)?));
            }
        }
        (!pointers.is_empty()).then_some(Self(pointers))
    }

    fn action(&self) -> Option<Action> {
        Some(Action::KeptDescriptor)
    }

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, variable: &Variable<'m>) {
        let (rewriter, mut variable) = (editor.rewriter, editor.renew(variable));
        let (old, builder) = (variable.parts().to_vec(), rewriter.before(variable.parts()[0].info.op()));
        let (mut parts, mut dropped) = (old.clone(), Vec::<&Entry>::new());
        for (descriptor, data) in self.0.into_iter().map(|(descriptor, data)| (&old[descriptor], &old[data])) {
            let position = parts.iter().position(|part| part.info == data.info).expect("it is a part");
            if !data.is_ordinary() || Section::of(program, data).is_none() {
                // The mapper needs the `delete`. The data becomes a variable of its own, whose pointer has no entry.
                parts.remove(position);
                continue;
            }
            let bytes = by_address(builder, data, data.flags.without(MapFlags::TO));
            descriptor.info.name().into_iter().for_each(|name| bytes.info.set_name(rewriter, name));
            data.size(program).into_iter().for_each(|size| rewriter.mark_with(bytes.info.op(), BYTES, size as i64));
            parts.insert(position + 1, bytes);
            if editor.kind() == ConstructKind::Update {
                dropped.extend([descriptor, data]);
            } else {
                descriptor.info.set_flags(rewriter, descriptor.flags.without(MapFlags::FROM));
                data.info.set_flags(rewriter, data.flags.without(LEAVING));
            }
        }
        editor.set_parts(&mut variable, parts);
        editor.retain_members(&mut variable, |part| dropped.iter().all(|other| other.info != part.info));
    }
}
