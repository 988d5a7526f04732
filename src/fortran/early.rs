//! What our hook has seen in the module straight after lowering. `native/early/facts.h` leaves these marks.
//!
//! A module that comes from flang's dump, or is given to `offload-opt`, may lack them.

use dialects::{
    ir::Op,
    omp::{Privatizer, Target},
};

/// `allocatable`, `pointer`, `array`, `polymorphic` or `value`.
pub fn kind_of_variable(privatizer: Privatizer<'_>) -> Option<&str> {
    privatizer.op().string("offload_opt.variable")
}

/// The widths in bits of the characters that the module's code uses.
pub fn character_widths(module: Op) -> Option<Vec<u32>> {
    let kinds = module.mark_number("offload_opt.character_kinds")?;
    Some([1, 2, 4].into_iter().filter(|&kind| kinds & i64::from(kind) != 0).map(|kind: u32| 8 * kind).collect())
}

/// Whether a variable that the kernel names is surely a dummy with `intent(in)`.
pub fn is_intent_in(target: Target, variable: &str) -> bool {
    let symbols = target.op().string("offload_opt.intent_in").unwrap_or_default().split(',');
    symbols.filter_map(super::names::variable_in_symbol).any(|name| name == variable)
}

/// Whether the hook has had the module at all.
pub fn is_seen_early(module: Op) -> bool {
    character_widths(module).is_some()
}
