//! The rules. Each opens with its argument, from OpenMP 5.2, that what it writes means the same.

mod allocators;
mod collapse;
mod defaultmap;
mod device_pointer;
mod early_return;
mod hints;
mod mapped_private;
mod metadirective;
mod minus;
mod requires;
mod selector;
mod stride;
mod taskloop_simd;

use super::site::{Outcome, Site};

pub struct Rule {
    /// It is tried on the directives of which flang has said one of these. With none, it is tried on all.
    pub answers: &'static [&'static str],
    pub apply: fn(Site) -> Outcome,
}

const fn always(apply: fn(Site) -> Outcome) -> Rule {
    Rule { answers: &[], apply }
}

/// For what flang cannot parse.
pub const SYNTAX: &[Rule] = &[always(metadirective::delimited), always(allocators::uses_allocators)];

/// For what its semantics refuse. A rule that adds lines comes last.
pub const SEMANTICS: &[Rule] = &[
    Rule { answers: &["The minus reduction operator is deprecated"], apply: minus::apply },
    Rule { answers: &["found lexically after device construct"], apply: requires::apply },
    Rule { answers: &["in IS_DEVICE_PTR clause must be of type C_PTR"], apply: device_pointer::apply },
    Rule {
        answers: &[
            "must not be larger than the number of nested loops",
            "must be perfectly nested",
            "Trip count must be",
        ],
        apply: collapse::apply,
    },
    Rule { answers: &["At most one DEFAULTMAP clause"], apply: defaultmap::apply },
    Rule { answers: &["may not appear on both MAP and"], apply: mapped_private::apply },
    always(early_return::apply),
];

/// For what it cannot lower. These wait until it has found the file sound, so that they hide no mistake.
pub const CHOICES: &[Rule] = &[always(metadirective::plain), always(allocators::uses_allocators)];

/// The rest of what it cannot lower.
pub const LOWERING: &[Rule] = &[
    always(allocators::allocate),
    always(hints::affinity),
    always(hints::order),
    always(taskloop_simd::apply),
    always(stride::apply),
];
