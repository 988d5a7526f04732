//! A launch skips the allocatables that its kernel cannot reach, of a structure that is in no clause.
//!
//! The end of a launch restores each host descriptor of a resident structure to what it was when last attached.
//! So the descriptor of a component that stays behind is still refreshed.

use super::{plan::Planner, usage::Named};
use crate::{
    analysis::holders::may_count_on,
    fortran::derived_type::Kind,
    kernel_plan::Assumption,
    model::{
        entry::Entry,
        variable::{Origin, Variable},
    },
};
use std::ops::Range;

impl<'m> Planner<'_, 'm> {
    /// Whether `structure` is the variable's one structure, in no clause, and nothing else counts on its components.
    pub fn may_skip(&self, variable: &Variable<'m>, structure: &Entry<'m>) -> bool {
        let mut others = self.list.variables.iter().filter(|other| other.parent.index != variable.parent.index);
        let is_counted_on = |other: &Variable<'m>| may_count_on(self.program, structure, other);
        self.list.construct.as_target().is_some()
            && variable.origin() == Origin::Implicit
            && structure.is_structure()
            && structure.info == variable.object().info
            && variable.is_shared()
            // Without a mapper, flang moves only the components that the kernel names.
            && (structure.info.mapper().is_none() || !others.any(is_counted_on))
    }

    /// The bytes of the descriptors that the kernel provably leaves alone, and of an extended type's part.
    pub fn unreached_bytes(&self, variable: &Variable<'m>, table: &'m str) -> (Vec<Range<u64>>, Option<Assumption>) {
        let named = Named::by(self.program, self.types, self.list.target());
        let size = self.types.get(table).expect("the type is known").size;
        let mut unreached = self.unnamed_descriptors(&named, table, 0);
        let (mut bytes, mut start) = (Vec::new(), 0);
        for descriptor in &unreached {
            bytes.push(start..descriptor.start as i64);
            start = descriptor.end as i64;
        }
        bytes.push(start..size as i64);
        bytes.retain(|range| !range.is_empty());
        if variable.described().is_some() && !self.types.extensions(table).is_empty() {
            unreached.push(size..u64::MAX);
        }
        if unreached.is_empty() || !self.stays_within(variable, &bytes) {
            return (Vec::new(), None);
        }
        (unreached, Some(Assumption::Within { parameter: self.list.position_of(variable), bytes }))
    }

    /// Their bytes in ascending order, for a structure that lies at `start`.
    fn unnamed_descriptors(&self, named: &Named<'m>, table: &'m str, start: u64) -> Vec<Range<u64>> {
        let mut found = Vec::new();
        for component in self.types.get(table).into_iter().flat_map(|structure| &structure.components) {
            let offset = start + component.offset;
            match component.kind {
                Kind::Allocatable { form, .. } if !named.fields.contains(&(table, component.offset)) => {
                    found.push(offset..offset + form.size());
                }
                Kind::Structures { of, count: 1 } => found.extend(self.unnamed_descriptors(named, of, offset)),
                _ => {}
            }
        }
        found
    }
}
