//! The faults of `docs/known-faults.md` that a solver could meet. It takes the workaround that the page gives.
//! A pass that mends one deletes its rule.

use crate::syntax::*;

/// flang does not compile "an assumed-shape dummy that a routine maps first inside `parallel` or `task`, and then
/// outside it". The routine begins with an empty data region for each of these.
pub fn mapped_at_start(routine: &Routine) -> Vec<Array> {
    let mut in_threads = Vec::new();
    for statement in routine.statements() {
        if let Statement::Threads(both) = statement
            && let Statement::Kernel(kernel) = both[0]
            && !kernel.is_in_callee()
        {
            in_threads.extend(kernel.arrays());
        }
    }
    (0..ARRAYS).filter(|array| routine.kinds[*array] == Kind::AssumedShape && in_threads.contains(array)).collect()
}
