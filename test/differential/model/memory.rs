//! Host and device memory. A block is one scalar, array or component; a cell is one number in it,
//! and is `None` while it is undefined.

use super::{Checked, require};
use std::ops::Range;

pub type BlockId = usize;

#[derive(Default)]
pub struct Block {
    pub host: Vec<Option<i64>>,
    pub device: Option<DeviceCopy>,
    /// The first block of the record that this is a component of.
    pub record: Option<BlockId>,
    /// A kernel's own copy of a variable. It is never mapped, and `host` holds its cells.
    pub is_private: bool,
}

pub struct DeviceCopy {
    range: Range<usize>,
    cells: Vec<Option<i64>>,
    references: usize,
}

impl Block {
    pub fn undefined(length: usize) -> Self {
        Self { host: vec![None; length], ..Self::default() }
    }

    pub fn cell(&mut self, offset: usize, on_device: bool) -> Checked<&mut Option<i64>> {
        if !on_device || self.is_private {
            return Ok(&mut self.host[offset]);
        }
        Ok(&mut self.copy_of(&(offset..offset + 1))?.cells[offset])
    }

    fn copy_of(&mut self, range: &Range<usize>) -> Checked<&mut DeviceCopy> {
        let copy = self.device.as_mut().ok_or("data is not present")?;
        require(copy.range.start <= range.start && range.end <= copy.range.end, "data is present only in part")?;
        Ok(copy)
    }

    /// Counts a reference, and tells whether it is the first.
    pub fn retain(&mut self, range: &Range<usize>) -> Checked<bool> {
        if self.device.is_none() {
            self.device = Some(DeviceCopy { range: range.clone(), cells: vec![None; self.host.len()], references: 0 });
        }
        let copy = self.copy_of(range)?;
        copy.references += 1;
        Ok(copy.references == 1)
    }

    /// Drops one reference or all, and tells whether none is left. The caller then frees the copy.
    pub fn release(&mut self, range: &Range<usize>, all: bool) -> Checked<bool> {
        let copy = self.copy_of(range)?;
        copy.references = if all { 0 } else { copy.references - 1 };
        Ok(copy.references == 0)
    }

    pub fn copy_in(&mut self, range: &Range<usize>) -> Checked {
        let cells = self.host[range.clone()].to_vec();
        self.copy_of(range)?.cells[range.clone()].copy_from_slice(&cells);
        Ok(())
    }

    /// Tells whether the host's values changed.
    pub fn copy_out(&mut self, range: &Range<usize>) -> Checked<bool> {
        let cells = self.copy_of(range)?.cells[range.clone()].to_vec();
        require(!cells.contains(&None), "undefined data is copied to the host")?;
        let changes = self.host[range.clone()] != cells;
        self.host[range.clone()].copy_from_slice(&cells);
        Ok(changes)
    }
}
