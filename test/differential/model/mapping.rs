//! What map clauses do to memory, by OpenMP's rules of reference counting.

use super::{Checked, Effect, Machine, Mode, memory::BlockId, require};
use crate::syntax::*;
use std::ops::Range;

/// All that one construct asks for one scalar, array or component.
pub struct Entry {
    place: Place,
    block: BlockId,
    range: Range<usize>,
    /// What an update moves: the range, or the parts of it that a window shows.
    runs: Vec<Range<usize>>,
    motion: Motion,
}

#[derive(Default, PartialEq)]
struct Motion {
    to: bool,
    from: bool,
    always_to: bool,
    always_from: bool,
    delete: bool,
}

impl Machine<'_> {
    /// Splits records into components, and joins the maps of one place. Without a device there are
    /// no entries.
    pub fn entries(&mut self, maps: &[Map]) -> Checked<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::new();
        if self.mode == Mode::Host {
            return Ok(entries);
        }
        for map in maps {
            if self.is_absent(map.place.variable) {
                continue;
            }
            for place in self.routine.leaves(map.place) {
                let block = self.block(place)?;
                let range = self.range(place, map)?;
                require(!map.present || self.is_present(block), "data is not present")?;
                let position = entries.iter().position(|entry| entry.place == place).unwrap_or(entries.len());
                if position == entries.len() {
                    let runs = self.runs(place, map, &range)?;
                    entries.push(Entry { place, block, range: range.clone(), runs, motion: Motion::default() });
                }
                require(entries[position].range == range, "two sections of one array are mapped together")?;
                let motion = &mut entries[position].motion;
                motion.to |= map.kind.copies_in();
                motion.from |= map.kind.copies_out();
                motion.always_to |= map.always && map.kind.copies_in();
                motion.always_from |= map.always && map.kind.copies_out();
                motion.delete |= map.kind == MapKind::Delete;
            }
        }
        Ok(entries)
    }

    fn range(&mut self, place: Place, map: &Map) -> Checked<Range<usize>> {
        if map.kind == MapKind::ToFrom && !map.window.is_empty() {
            let [run] = &self.runs(place, map, &(0..0))?[..] else { return Err("a mapped section has gaps") };
            return Ok(run.clone());
        }
        let Some((first, last)) = &map.section else {
            return Ok(0..self.blocks[self.block(place)?].host.len());
        };
        let first = self.offset(place, std::slice::from_ref(first))?;
        let last = self.offset(place, std::slice::from_ref(last))?;
        require(first <= last, "a section is empty")?;
        Ok(first..last + 1)
    }

    fn runs(&mut self, place: Place, map: &Map, range: &Range<usize>) -> Checked<Vec<Range<usize>>> {
        let Some((along, across)) = map.window.split_first() else { return Ok(vec![range.clone()]) };
        let mut runs = Vec::new();
        for column in across.first().cloned().unwrap_or(0..=0) {
            let mut offset = |row: i64| self.offset(place, &[row, column].map(Expression::Literal));
            runs.push(offset(*along.start())?..offset(*along.end())? + 1);
        }
        Ok(runs)
    }

    pub fn enter(&mut self, entries: &[Entry]) -> Checked {
        for entry in entries {
            self.check_aliases(entry, entries)?;
            let joins_siblings = self.siblings(entry.block).iter().any(|&sibling| self.is_present(sibling));
            require(self.is_present(entry.block) || !joins_siblings, "a component joins others that are present")?;
        }
        for entry in entries {
            self.note_mapping(entry);
            let block = &mut self.blocks[entry.block];
            let is_first = block.retain(&entry.range)?;
            if entry.motion.always_to || (is_first && entry.motion.to) {
                block.copy_in(&entry.range)?;
            }
        }
        Ok(())
    }

    pub fn exit(&mut self, entries: &[Entry]) -> Checked {
        for entry in entries.iter().rev() {
            self.check_aliases(entry, entries)?;
            self.note_mapping(entry);
            let is_last = self.blocks[entry.block].release(&entry.range, entry.motion.delete)?;
            if entry.motion.always_from || (is_last && entry.motion.from) {
                self.copy_out(entry)?;
            }
            if is_last {
                self.blocks[entry.block].device = None;
            }
        }
        // The runtime has one count for all the components of a record.
        for entry in entries.iter().filter(|entry| !self.is_present(entry.block)) {
            let leaves_siblings = self.siblings(entry.block).iter().any(|&sibling| self.is_present(sibling));
            require(!leaves_siblings, "a component leaves before the others")?;
        }
        Ok(())
    }

    /// An update of absent data is legal but does nothing, so it is rejected too.
    pub fn update(&mut self, entries: &[Entry]) -> Checked {
        for entry in entries {
            self.check_aliases(entry, entries)?;
            self.note_mapping(entry);
            if entry.motion.to {
                entry.runs.iter().try_for_each(|run| self.blocks[entry.block].copy_in(run))?;
            } else {
                self.copy_out(entry)?;
            }
        }
        Ok(())
    }

    /// A data directive must be alone with its data: what it copies depends on the counts.
    pub fn claim(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.note(entry.block, entry.place.variable, Effect::Claim);
        }
    }

    /// The maps that a target has for a variable that it names and no clause lists. Of a record that is
    /// present in part, only that part is mapped.
    pub fn implicit_maps(&self, variable: VariableId, target: &Target) -> Checked<Vec<Map>> {
        let whole = Place::whole(variable);
        let mut present = Vec::new();
        for leaf in self.routine.leaves(whole) {
            if self.is_present(self.block(leaf)?) {
                present.push(leaf);
            }
        }
        if present.is_empty() {
            return Ok(vec![Map::new(whole, MapKind::ToFrom)]);
        }
        let mut named = target.named().into_iter().filter(|place| place.variable == variable);
        require(named.all(|place| present.contains(&place)), "a kernel names a component that is not present")?;
        Ok(present.into_iter().map(|place| Map::new(place, MapKind::ToFrom)).collect())
    }

    /// With any component of an allocatable or `class` record, flang copies in the plain ones too, if that
    /// component's map copies in. Programs rely on that, and `omp-narrow-struct-maps` keeps it. It does not
    /// for a component of an allocatable component, and OpenMP promises it for none.
    pub fn unlisted_components(&self, target: &Target) -> Checked<Vec<Map>> {
        let mut maps = Vec::new();
        for place in target.named() {
            let listed: Vec<_> = target.maps.iter().filter(|map| map.place.variable == place.variable).collect();
            let comes_along = self.routine.variables[place.variable].has_descriptor()
                && !self.routine.declaration(place).has_descriptor()
                && !written(&target.body).contains(&place)
                && !listed.is_empty()
                && !listed.iter().any(|map| self.routine.declaration(map.place).is_behind_holder)
                && listed.iter().all(|map| map.place.component.is_some() && map.place != place && map.kind.copies_in());
            if comes_along && !self.is_absent(place.variable) && !self.is_present(self.block(place)?) {
                maps.push(Map::new(place, MapKind::To));
            }
        }
        Ok(maps)
    }

    /// Where two names on one construct share storage, OpenMP does not say which decides. So they
    /// must ask for the same.
    fn check_aliases(&mut self, entry: &Entry, entries: &[Entry]) -> Checked {
        for other in entries.iter().filter(|other| other.block == entry.block && other.place != entry.place) {
            self.facts.maps_aliases = true;
            require(other.motion == entry.motion && other.range == entry.range, "aliases are mapped differently")?;
        }
        Ok(())
    }

    fn copy_out(&mut self, entry: &Entry) -> Checked {
        for run in &entry.runs {
            if self.blocks[entry.block].copy_out(run)? {
                self.note(entry.block, entry.place.variable, Effect::Write);
            }
        }
        Ok(())
    }

    /// Kernels may share plain data that they only copy in. Each map of a descriptor rewrites the
    /// device's copy of it, and a record's components share their storage.
    fn note_mapping(&mut self, entry: &Entry) {
        let variable = &self.routine.variables[entry.place.variable];
        let only_reads = entry.motion == Motion { to: true, ..Motion::default() };
        let is_shared = only_reads && !variable.has_descriptor() && !variable.is_record();
        self.note(entry.block, entry.place.variable, if is_shared { Effect::Read } else { Effect::Claim });
        for sibling in self.siblings(entry.block) {
            self.note(sibling, entry.place.variable, Effect::Claim);
        }
    }

    fn is_present(&self, block: BlockId) -> bool {
        self.blocks[block].device.is_some()
    }

    fn siblings(&self, block: BlockId) -> Vec<BlockId> {
        let record = self.blocks[block].record;
        (0..self.blocks.len()).filter(|&other| record.is_some() && self.blocks[other].record == record).collect()
    }
}
