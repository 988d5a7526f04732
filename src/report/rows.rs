//! The report as data. The names of the fields are the keys of its JSON.

use crate::record::Remark;
use serde::Serialize;

#[derive(Serialize)]
pub struct ConstructReport {
    pub file: String,
    pub line: u32,
    pub function: String,
    pub directive: &'static str,
    pub nowait: bool,
    /// None, here and below, for a size that is known only at run time.
    pub bytes_to: Option<u64>,
    pub bytes_from: Option<u64>,
    pub variables: Vec<VariableReport>,
    pub passes: Vec<Remark>,
}

#[derive(Serialize)]
pub struct VariableReport {
    pub name: String,
    pub passed: String,
    pub bytes_to: Option<u64>,
    pub bytes_from: Option<u64>,
    pub passes: Vec<Remark>,
}

pub fn total(mut sizes: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    sizes.try_fold(0_u64, |total, size| total.checked_add(size?))
}
