//! Makes errors at Fortran lines of the functions that a GPU's link lacks. `omp-gpu-externals` has prepared them.

use crate::{
    diagnostic::Diagnostic,
    flang::{messages::contains, runner::Finished},
    missing::Missing,
};
use indexmap::IndexSet;

/// How `ld.lld`, `ptxas` and `nvlink` tell of an undefined function.
const COMPLAINTS: [&str; 3] = ["undefined symbol", "Unresolved extern function", "Undefined reference"];

/// Takes LLVM's warnings out of the job's messages. They mean nothing if machine code has the function.
pub fn take_errors(finished: &mut Finished) -> Vec<Diagnostic> {
    let (mut missing, mut others) = (IndexSet::new(), Vec::new());
    for line in finished.messages.split_inclusive(|&byte| byte == b'\n') {
        match Missing::decode(line) {
            Some(all) => missing.extend(all),
            None => others.extend(line),
        }
    }
    finished.messages = others;
    let is_the_cause = COMPLAINTS.iter().any(|text| contains(&finished.messages, text.as_bytes()));
    missing.into_iter().filter(|_| !finished.status.success() && is_the_cause).map(Missing::diagnostic).collect()
}
