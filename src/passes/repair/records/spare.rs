//! A launch spares the allocatables that its kernel cannot reach, of a record that is in no clause.
//!
//! That is right only while their descriptors are not on the device. The end of a launch restores each
//! host descriptor of a resident record to what it was when last attached, so there they must be
//! attached anew. A mapper cannot ask: it runs again at the end, when the record is always present, and
//! must then list the same. So the launch asks once, and answers by the length of its entry: one record
//! to spare the components, and two to move them. The mapper lists one record either way.

use super::{plan::Planner, usage::Named};
use crate::{
    analysis::{
        Program,
        entries::{Entry, Group},
        kernel,
        uses::Usage,
    },
    fortran::{mappers, record_type::Kind},
    kernel_plan::Assumption,
    passes::runtime::Runtime,
};
use dialects::{
    ir::Rewriter,
    omp::{Construct, MapFlags, MapInfo, Mapper},
};
use std::ops::Range;

impl<'m> Planner<'_, 'm> {
    /// Whether the group is one whole record in no clause, whose components nothing else counts on.
    pub fn may_spare(&self, group: &Group<'m>) -> bool {
        let (construct, record) = (self.list.construct, &group.parent);
        let is_one_record = record.info.var_type().is_named_structure() && record.info.bounds().is_empty();
        let mut others = self.list.groups.iter().filter(|other| other.parent.index != record.index);
        construct.as_target().is_some()
            // What the launch waits for may make the record resident.
            && !construct.op().has_dependences()
            && record.flags.contains(MapFlags::IMPLICIT)
            && is_one_record
            && !record.is_pointee()
            && group.members.is_empty()
            && group.is_shared()
            && !others.any(|other| other.data().any(|entry| self.may_count_on(record, other, entry)))
    }

    /// Whether `entry` may be a component of `record` by another name, and need the copies that the record makes.
    fn may_count_on(&self, record: &Entry<'m>, group: &Group<'m>, entry: &Entry<'m>) -> bool {
        let program = self.program;
        let mapper = entry.info.mapper_name().and_then(|name| Mapper::cast(program.symbols.get(name)?));
        if mapper.is_some_and(|mapper| !mappers::is_generated(mapper)) {
            return true;
        }
        if entry.info.is_by_copy() || (entry.flags.contains(MapFlags::TOFROM) && group.is_whole()) {
            return false;
        }
        let aliases = program.aliases();
        let (holder, data) = (aliases.of_map(record.info), aliases.of_map(entry.info));
        if entry.info.var_type().may_hold_pointer() || !group.privatizers.is_empty() {
            return aliases.reachable_from(data).into_iter().any(|reached| aliases.may_lead_to(holder, reached));
        }
        let usages = kernel::data_usages(program, group);
        let [may_read, may_write] = [Usage::Write, Usage::Read].map(|only| usages.iter().any(|&usage| usage != only));
        if may_read && !entry.flags.contains(MapFlags::TO) {
            return aliases.may_lead_to(holder, data);
        }
        let is_alias = aliases.reachable_from(holder).into_iter().any(|reached| aliases.may_alias(reached, data));
        is_alias && (may_write || !group.is_whole())
    }

    /// The offsets of the allocatables that the kernel provably leaves alone, which need not move.
    /// It looks into the records that lie in this one if `is_deep`.
    pub fn unused_components(
        &self,
        group: &Group<'m>,
        table: &'m str,
        is_deep: bool,
    ) -> (Vec<u64>, Option<Assumption>) {
        let named = Named::by(self.program, self.types, self.list.target());
        let unused = self.unnamed_descriptors(&named, table, 0, is_deep);
        let (mut bytes, mut start) = (Vec::new(), 0);
        for descriptor in &unused {
            bytes.push(start..descriptor.start as i64);
            start = descriptor.end as i64;
        }
        bytes.push(start..self.types.get(table).expect("the type is known").size as i64);
        bytes.retain(|range| !range.is_empty());
        if unused.is_empty() || !self.stays_within(group, &bytes) {
            return (Vec::new(), None);
        }
        let offsets = unused.iter().map(|descriptor| descriptor.start).collect();
        (offsets, Some(Assumption::Within { parameter: self.list.position_of(group), bytes }))
    }

    /// Their bytes in ascending order, for a record that lies at `start`.
    fn unnamed_descriptors(&self, named: &Named<'m>, table: &'m str, start: u64, is_deep: bool) -> Vec<Range<u64>> {
        let mut found = Vec::new();
        for component in self.types.get(table).into_iter().flat_map(|record| &record.components) {
            let offset = start + component.offset;
            match component.kind {
                Kind::Allocatable { form, .. } if !named.fields.contains(&(table, component.offset)) => {
                    found.push(offset..offset + form.size());
                }
                Kind::Records { of, count: 1 } if is_deep => {
                    found.extend(self.unnamed_descriptors(named, of, offset, is_deep));
                }
                _ => {}
            }
        }
        found
    }
}

/// Makes the entry two records long if the device has a descriptor at one of the `offsets`.
pub fn ask_at_launch<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    construct: Construct<'m>,
    record: MapInfo<'m>,
    offsets: &[u64],
) {
    let at = rewriter.before(record.op());
    let mut ask = |function: Runtime, arguments: &[_]| function.call(program, at, arguments).expect("it has a result");
    // The host's number stands in for one that the launch does not use, or that the question would reject.
    let host = ask(Runtime::DeviceCount, &[]);
    let device = construct.device().map_or_else(|| ask(Runtime::DefaultDevice, &[]), |id| at.resize(id, 32));
    let exists = at.bit_and(at.less_than(at.constant(32, -1), device), at.less_than(device, host));
    let is_used = construct.condition().map_or(exists, |condition| at.bit_and(condition, exists));
    let device = at.select(is_used, device, host);

    let mut length = at.constant(64, 1);
    for &offset in offsets {
        let descriptor = at.offset(record.var_ptr(), at.constant(64, offset as i64));
        let is_absent = at.equal(ask(Runtime::IsPresent, &[descriptor, device]), at.constant(32, 0));
        length = at.select(is_absent, length, at.constant(64, 2));
    }
    record.set_bounds(rewriter, &[at.bounds(at.constant(64, 0), length)]);
}
