//! Source locations.

use super::Location;
use crate::gaps;
use melior::ir;
use std::{ffi::OsStr, fmt, os::unix::ffi::OsStrExt, path::PathBuf};

/// A place in a file. Line and column count from 1; 0 means that they are not known.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file.display(), self.line, self.column)
    }
}

impl<'m> Location<'m> {
    /// The first place in a file that this location mentions.
    pub fn position(self) -> Option<Position> {
        let found = self.find(ir::Location::is_file_line_col_range)?;
        Some(Position {
            file: OsStr::from_bytes(gaps::identifier_bytes(found.file_line_col_range_filename())).into(),
            line: found.file_line_col_range_start_line() as u32,
            column: found.file_line_col_range_start_column() as u32,
        })
    }

    /// The name in `loc("name"(...))`. flang names the location of each item that a clause lists.
    pub fn name(self) -> Option<&'m str> {
        std::str::from_utf8(gaps::identifier_bytes(self.find(ir::Location::is_name)?.name_value())).ok()
    }

    /// The same place, without the debug scope that it may carry.
    pub(crate) fn without_scope(self) -> Self {
        if !self.0.is_fused() {
            return self;
        }
        Self(ir::Location::fused(gaps::borrow_context(&self.0.context()), &self.children(), gaps::no_metadata()))
    }

    fn find(self, wanted: fn(&ir::Location<'m>) -> bool) -> Option<ir::Location<'m>> {
        if wanted(&self.0) {
            return Some(self.0);
        }
        self.children().into_iter().find_map(|child| Self(child).find(wanted))
    }

    fn children(self) -> Vec<ir::Location<'m>> {
        let location = self.0;
        if location.is_name() {
            vec![location.name_child_location()]
        } else if location.is_call_site() {
            vec![location.call_site_callee(), location.call_site_caller()]
        } else if location.is_fused() {
            (0..location.fused_num_locations()).map(|index| location.fused_location(index)).collect()
        } else {
            Vec::new()
        }
    }
}
