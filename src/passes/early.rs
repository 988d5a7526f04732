//! The repairs of what only shows straight after lowering, or would stop flang before any pass of ours could run.
//! `native/early/` makes them, and says why.
//!
//! Each pass here edits no code. It switches its repair on, and makes a remark of each construct that has changed.

use crate::rewrite::{
    codes::Action,
    pass::{Body, Definition, Stage},
};

pub static ALL: [&Definition; 19] = [
    &repair("omp-repair-concurrent-reductions", "Give each reduce of a do concurrent its own operator"),
    &repair("omp-repair-main-variables", "Keep a declare target variable of the main program on the device"),
    &repair("omp-repair-task-sharing", "Let a task share the variables of the combined construct around it"),
    &repair("omp-repair-outer-values", "Let a kernel use a named constant, and call an internal procedure"),
    &repair("omp-repair-data-map-types", "Take tofrom for to on enter data, and for from on exit data"),
    &repair("omp-repair-binding-tables", "Keep the bindings of each type in a device's code"),
    &Definition {
        body: Body::Early(Action::TrueExtent),
        ..repair("omp-repair-string-extents", "Start a section of strings with a scalar subscript where it should")
    },
    &repair("omp-repair-linked-descriptors", "Let device routines find an allocatable that is declare target link"),
    &repair("omp-repair-gpu-kinds", "Let a file for NVIDIA use ieee_arithmetic, and real(10) on the host"),
    &repair("omp-repair-gpu-complex", "Let code for NVIDIA pass and return complex numbers"),
    &repair("omp-repair-gpu-assignments", "Let a GPU assign mapped arrays of structures"),
    &repair("omp-repair-gpu-powers", "Let code for AMD raise a real to an integer of any kind"),
    &UNIFIED_VARIABLES,
    &Definition {
        body: Body::Early(Action::OneThread),
        ..repair("omp-repair-workdistribute", "Run the array statements that flang cannot share out on one thread")
    },
    &Definition {
        body: Body::Early(Action::ResizedCopy),
        ..repair("omp-repair-equivalences", "Give the private copy of an equivalenced variable its size")
    },
    &repair("omp-repair-copyprivate", "Keep a single with copyprivate in a device's code"),
    &repair("omp-repair-run-time-reductions", "Keep the reduction of an array of run-time size in a GPU's code"),
    &repair("omp-refuse-lost-sections", "Stop at a reduction whose subscripts flang has lost, and that needs them"),
    &Definition {
        body: Body::Early(Action::PassedPresence),
        ..repair("omp-repair-absent-arrays", "Let an absent optional array be private or reduced")
    },
];

pub static UNIFIED_VARIABLES: Definition =
    repair("omp-repair-unified-variables", "Use the host's declare target variables under unified shared memory");

const fn repair(name: &'static str, summary: &'static str) -> Definition {
    Definition { name, summary, stage: Stage::Repair, switch: None, body: Body::Early(Action::RepairedEarly) }
}
