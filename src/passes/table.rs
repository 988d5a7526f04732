//! The passes, in the order in which they run. A row here gives a pass its flag and its help.

use super::{
    cpu, early, gpu, labels, launch, lints, maps, overlap, pairing, privatize, repair, residency, translation,
};
use crate::rewrite::pass::Definition;

pub use cpu::clauses::PASS as CPU_CLAUSES;
pub use cpu::privates::PASS as CPU_PRIVATES;
pub use gpu::{externals::REFUSE_IO as REFUSE_GPU_IO, math::PASS as GPU_MATH};
pub use labels::PASS as LABEL_MAPS;
pub use lints::{CHECK_LIFETIMES, CHECK_MAPS, CHECK_RUNTIME_CALLS};
pub use maps::merge::PASS as MERGE_MAPS;
pub use overlap::PASS as OVERLAP;
pub use pairing::{follow::PASS as FOLLOW_PLAN, open::PASS as OPEN_PLAN, slots::PASS as FOLLOW_SLOTS};
pub use residency::keep::PASS as KEEP_DATA;
pub use translation::{CALL_LOCATIONS, DYNAMIC_TYPES, GPU_HEAP, LINKED_VARIABLES, MAP_DIRECTIONS};

/// No pass may follow one of a later phase, whose edits it could no longer see through.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    /// These read the maps as flang has made them.
    Repair,
    /// These change what the maps say.
    Maps,
    /// These tell the runtime what the maps have come to.
    Residency,
    /// These take the maps apart into what a launch passes.
    Launch,
}

/// Passes of no phase may run at any point.
static TABLE: &[(Option<Phase>, &[&Definition])] = &[
    (None, &early::ALL),
    (
        Some(Phase::Repair),
        &[
            &repair::empty_sections::PASS,
            &repair::extents::PASS,
            &repair::declared::variables::PASS,
            &repair::late_allocations::PASS,
            &repair::loop_indices::PASS,
            &repair::privates::PASS,
            &repair::declared::scalars::PASS,
            &repair::device_pointers::PASS,
            &repair::alias_tags::PASS,
            &repair::strings::PASS,
            &repair::inner_privates::PASS,
            &repair::components::PASS,
            &repair::derived_types::PASS,
            &repair::order::PASS,
            &repair::private_derived::PASS,
            &repair::device_addresses::PASS,
            &repair::sections::PASS,
            &repair::reduced_sections::PASS,
            &repair::concurrent::PASS,
            &repair::optionals::PASS,
            &repair::bindings::PASS,
            &repair::thread_limit::PASS,
            &repair::teams_clauses::PASS,
            &repair::unfixed::PASS,
        ],
    ),
    (Some(Phase::Maps), &[&maps::merge::PASS, &maps::narrow::PASS, &maps::unused::PASS, &maps::trim::PASS]),
    (None, &[&maps::depend::PASS]),
    (
        Some(Phase::Residency),
        &[
            &residency::unreached::PASS,
            &residency::keep::PASS,
            &residency::overwritten::PASS,
            &residency::read_only::PASS,
        ],
    ),
    (
        Some(Phase::Launch),
        &[
            &privatize::PASS,
            &launch::private_buffers::PASS,
            &launch::small_data::PASS,
            &launch::descriptors::PASS,
            &launch::inner_copies::PASS,
            &launch::packing::PASS,
            &maps::turns::PASS,
            &repair::descriptors::PASS,
        ],
    ),
    (
        None,
        &[
            &repair::declared::reads::PASS,
            &repair::declared::links::PASS,
            &repair::declared::sections::PASS,
            &repair::default_device::PASS,
            &repair::trip_counts::PASS,
            &repair::host_thread_limit::PASS,
            &repair::clause_kinds::PASS,
        ],
    ),
    (None, &[&overlap::PASS, &labels::PASS, &cpu::privates::PASS]),
    (None, &REDUCTION_REPAIRS),
    (None, &[&cpu::clauses::PASS]),
    (None, &HOST_FIXES),
    (None, &[&translation::LINKED_VARIABLES, &translation::DYNAMIC_TYPES]),
    (None, &GPU_PASSES),
    (
        None,
        &[
            &lints::CHECK_LIFETIMES,
            &lints::CHECK_MAPS,
            &lints::CHECK_RUNTIME_CALLS,
            &lints::PRINT_FLOW,
            &lints::PRINT_ALIASES,
            &lints::PRINT_EFFECTS,
            &lints::PRINT_KERNELS,
            &lints::PRINT_PRESENCE,
        ],
    ),
];

/// The passes whose marks only the residency runtime acts on.
pub static RESIDENCY_PASSES: [&Definition; 3] =
    [&residency::keep::PASS, &residency::overwritten::PASS, &residency::read_only::PASS];

/// They follow `omp-cpu-privates`, which would take a team's partial result for a temporary of its threads.
pub static REDUCTION_REPAIRS: [&Definition; 2] = [&repair::team_partials::PASS, &repair::simd_reductions::PASS];

/// The fixes of the host's LLVM IR.
pub static HOST_FIXES: [&Definition; 13] = [
    &translation::CALL_LOCATIONS,
    &translation::DEPENDENCE_ARRAYS,
    &translation::MAPPER_ARRAYS,
    &translation::EMPTY_ENTRIES,
    &translation::MAP_DIRECTIONS,
    &translation::CLEANUP_TASKS,
    &translation::TEAMS_REDUCTIONS,
    &translation::NESTED_TEAMS,
    &repair::team_schedules::PASS,
    &translation::TEAMS_CONDITIONS,
    &translation::WIDE_ATOMICS,
    &translation::SHARED_DUMMIES,
    &translation::COMPACT_LAUNCHES,
];

/// What runs on every device's module.
pub static DEVICE_REPAIRS: [&Definition; 8] = [
    &repair::declared::variables::PASS,
    &repair::loop_indices::PASS,
    &repair::reduced_sections::PASS,
    &repair::clause_kinds::PASS,
    &translation::LINKED_VARIABLES,
    &translation::DYNAMIC_TYPES,
    &translation::WIDE_ATOMICS,
    &translation::SHARED_DUMMIES,
];

/// What runs on a GPU's module.
pub static GPU_PASSES: [&Definition; 19] = [
    &gpu::externals::REFUSE_IO,
    &gpu::array_reductions::PASS,
    &gpu::complex::PASS,
    &gpu::math::PASS,
    &gpu::output::PASS,
    &gpu::copyprivate::PASS,
    &gpu::serial_code::PASS,
    &gpu::barriers::PASS,
    &gpu::chunks::PASS,
    &gpu::externals::PASS,
    &translation::GPU_CRITICAL,
    &translation::GPU_PRIVATE_ATOMICS,
    &translation::GPU_HEAP,
    &translation::GPU_PARALLEL,
    &translation::GPU_STACK,
    &translation::GPU_MERGE,
    &translation::GPU_ALIGNMENT,
    &translation::GPU_VISIBILITY,
    &translation::GPU_CYCLES,
];

pub fn all() -> impl Iterator<Item = &'static Definition> {
    TABLE.iter().flat_map(|(_, passes)| passes.iter().copied())
}

pub fn named(name: &str) -> Option<&'static Definition> {
    all().find(|pass| pass.name == name)
}

pub fn phase_of(pass: &Definition) -> Option<Phase> {
    TABLE.iter().find(|(_, passes)| passes.contains(&pass))?.0
}

/// The repair that runs before `pass` when a pipeline names the pass without it.
pub fn repair_for(pass: &Definition) -> Option<&'static Definition> {
    let passes_strings = *pass == maps::trim::PASS || *pass == privatize::PASS;
    if passes_strings { Some(&repair::strings::PASS) } else { None }
}
