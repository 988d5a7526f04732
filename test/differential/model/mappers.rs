//! Keeps routines clear of a fault of flang that only running them shows.
//!
//! flang maps a whole record through a generated mapper if it is allocatable or has allocatable
//! components. That mapper does not count references to the record: it copies the plain components
//! at every map, as if with `always`, and leaves the record present for good.

use super::{Checked, Machine, Mode, memory::BlockId, require};
use crate::syntax::*;

/// The records that a mapper has left present.
#[derive(Default)]
pub struct Leftovers {
    records: Vec<BlockId>,
    /// Other data may now have the address of one.
    any_has_died: bool,
}

impl Leftovers {
    pub fn destroy_from(&mut self, first: BlockId) {
        self.any_has_died |= self.records.iter().any(|&record| record >= first);
    }
}

impl Machine<'_> {
    /// An implicit allocatable record goes through its mapper, even where only some components move.
    pub fn leave_allocatable_records(&mut self, implicit: &[VariableId]) -> Checked {
        for &variable in implicit {
            let declaration = &self.routine.variables[variable];
            if self.mode == Mode::Device && declaration.is_record() && declaration.has_descriptor() {
                let record = self.block(Place { variable, component: Some(0) })?;
                self.leftovers.records.push(record);
            }
        }
        Ok(())
    }

    /// Comes before the maps of a construct take effect, at its entry or at its exit.
    pub fn avoid_mapper_faults(&mut self, maps: &[Map], directive: Directive) -> Checked {
        if self.mode == Mode::Host {
            return Ok(());
        }
        require(!self.leftovers.any_has_died, "a mapper has left dead storage present")?;
        let mut left = Vec::new();
        for map in maps.iter().filter(|map| self.routine.variables[map.place.variable].is_record()) {
            let record = self.block(Place { component: Some(0), ..map.place })?;
            for leaf in self.routine.leaves(map.place) {
                let block = &self.blocks[self.block(leaf)?];
                let is_plain = !self.routine.declaration(leaf).has_descriptor();
                let finds_leftover = block.device.is_none() && self.leftovers.records.contains(&record);
                require(!finds_leftover, "a mapper has left the record present")?;
                if self.routine.has_mapper(map.place) && is_plain && block.has_diverged() {
                    let copies = match directive {
                        Directive::Exit => map.kind.copies_out() && !block.has_one_reference(),
                        _ => map.kind.copies_in(),
                    };
                    require(!copies, "a mapper would copy a record that is present")?;
                }
            }
            if self.routine.has_mapper(map.place) {
                left.push(record);
            }
        }
        self.leftovers.records.extend(left);
        Ok(())
    }
}
