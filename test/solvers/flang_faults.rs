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

/// Whether a routine of this file may name such an array in a directive of its own. Stock flang has many faults in its
/// maps of descriptors, of structures, and of arrays that come through two modules. Its routines call the library instead.
pub fn can_map(file: usize, kind: Kind) -> bool {
    file != STOCK_FILE || matches!(kind, Kind::Fixed | Kind::Automatic | Kind::ExplicitShape)
}

/// Whether a routine of this file may have a kernel with a reduction, an `if` or a schedule. Stock flang's are faulty.
pub fn can_use_clauses(file: usize) -> bool {
    file != STOCK_FILE
}

/// Whether a routine of this file may call a binding. Stock flang does not compile some that also have a target.
pub fn can_call_bindings(file: usize) -> bool {
    file != STOCK_FILE
}
