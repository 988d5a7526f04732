//! Source locations.

use crate::ffi;
use mlir_sys::*;
use std::{ffi::OsStr, fmt, os::unix::ffi::OsStrExt, path::PathBuf};

handle!(Location(MlirLocation));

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
        let found = self.find(|location| unsafe { mlirLocationIsAFileLineColRange(location) })?;
        unsafe {
            let file = ffi::borrow(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(found)));
            Some(Position {
                file: OsStr::from_bytes(file).into(),
                line: mlirLocationFileLineColRangeGetStartLine(found) as u32,
                column: mlirLocationFileLineColRangeGetStartColumn(found) as u32,
            })
        }
    }

    /// The name in `loc("name"(...))`. flang names the location of each item that a clause lists.
    pub fn name(self) -> Option<&'m str> {
        let found = self.find(|location| unsafe { mlirLocationIsAName(location) })?;
        std::str::from_utf8(unsafe { ffi::borrow(mlirIdentifierStr(mlirLocationNameGetName(found))) }).ok()
    }

    /// The same place, without the debug scope that it may carry.
    pub(crate) fn without_scope(self) -> Self {
        if !unsafe { mlirLocationIsAFused(self.0) } {
            return self;
        }
        let parts = self.children();
        Self::from_raw(unsafe {
            mlirLocationFusedGet(
                mlirLocationGetContext(self.0),
                parts.len() as isize,
                parts.as_ptr(),
                mlirAttributeGetNull(),
            )
        })
    }

    fn find(self, wanted: fn(MlirLocation) -> bool) -> Option<MlirLocation> {
        if wanted(self.0) {
            return Some(self.0);
        }
        self.children().into_iter().find_map(|child| Self::from_raw(child).find(wanted))
    }

    fn children(self) -> Vec<MlirLocation> {
        unsafe {
            if mlirLocationIsAName(self.0) {
                vec![mlirLocationNameGetChildLoc(self.0)]
            } else if mlirLocationIsACallSite(self.0) {
                vec![mlirLocationCallSiteGetCallee(self.0), mlirLocationCallSiteGetCaller(self.0)]
            } else if mlirLocationIsAFused(self.0) {
                let mut parts = vec![self.0; mlirLocationFusedGetNumLocations(self.0) as usize];
                mlirLocationFusedGetLocations(self.0, parts.as_mut_ptr());
                parts
            } else {
                Vec::new()
            }
        }
    }
}
