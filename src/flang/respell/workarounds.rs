//! What to write in place of a directive that flang refuses, and that has no exact equivalent.
//! `docs/directives.md` has the same table.

use crate::flang::messages::contains;

/// Parts of flang's errors, each with its workaround.
const WORKAROUNDS: [(&str, &str); 15] = [
    ("METADIRECTIVE", "Choose the directive with `#if`, or with an `if` statement."),
    ("lexically after device construct", "Put `requires` in a module that each unit uses."),
    ("HAS_DEVICE_ADDR clause is not allowed", "Pass `-fopenmp-version=52`."),
    ("At most one DEFAULTMAP", "Keep one `defaultmap`, and list the other variables in clauses."),
    ("unsupported defaultmap behaviour", "List the variables in a `firstprivate` clause."),
    ("may not appear on both MAP and", "Use two variables."),
    ("number of nested loops following", "Move the statements into the innermost loop, or collapse fewer loops."),
    ("Trip count must be computable", "Leave out `collapse`."),
    ("stride cannot be specified", "Point to the section with `p => a(1:n:2)`, and list `p`."),
    ("Composite TASKLOOP SIMD", "Write `taskloop`, and compute each `linear` variable from the loop's index."),
    ("Unhandled clause ALLOCATE", "Leave out `allocate`, or get the storage from `omp_alloc`."),
    ("lastprivate clause in constructs", "Let the last iteration write to a mapped variable."),
    ("Unhandled clause LASTPRIVATE in LOOP", "Write `do` in place of `loop`."),
    ("OmpDeclareVariantDirective", "Call the variant by its own name."),
    ("OpenMPDepobjConstruct", "List the variables in `depend` clauses."),
];

pub fn of(messages: &[u8]) -> impl Iterator<Item = &'static str> {
    WORKAROUNDS.into_iter().filter(|(error, _)| contains(messages, error.as_bytes())).map(|(_, workaround)| workaround)
}

#[test]
fn the_manual_has_each_workaround() {
    let manual = include_str!("../../../docs/directives.md");
    for (error, workaround) in WORKAROUNDS {
        assert!(manual.contains(&format!("| `{error}` | {workaround} |")), "the manual lacks the row for {error}");
    }
}
