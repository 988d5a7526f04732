//! The repairs of what comes into being only as LLVM translates a module. `native/fixes/` makes them, and says why.
//!
//! Each pass here edits no code. It switches its fix on, and finds the operations from which LLVM must make a site.

use crate::{
    program::Program,
    rewrite::{
        helpers::Helper,
        pass::{Body, Definition, Stage},
    },
};
use dialects::{
    ir::Op,
    omp::{self, Construct, ConstructKind, MapFlags, MapInfo, SharedLoop, Target, Teams},
};

pub static CALL_LOCATIONS: Definition =
    fix("omp-repair-call-locations", "Supply the debug locations that LLVM has lost or misplaced", |_, _| false);

pub static DEPENDENCE_ARRAYS: Definition =
    fix("omp-repair-dependence-arrays", "Give each thread its own array of a task's dependences", |program, op| {
        is_on_host(program) && op.has_dependences() && Construct::cast(op).is_none() && is_in_region(op)
    });

pub static MAPPER_ARRAYS: Definition = fix(
    "omp-repair-mapper-arrays",
    "Pass a deferred construct's mappers and sizes in the right order",
    |program, op| {
        offloading(program, op)
            .is_some_and(|construct| construct.is_nowait() && maps(construct).any(|info| info.mapper().is_some()))
    },
);

pub static EMPTY_ENTRIES: Definition =
    fix("omp-repair-empty-entries", "Make the runtime pass over an update or a gap of no bytes", |program, op| {
        offloading(program, op).is_some_and(|construct| {
            let copies = |info: MapInfo| info.flags().intersects(MapFlags::TOFROM);
            construct.kind() == ConstructKind::Update && maps(construct).any(copies)
        })
    });

pub static MAP_DIRECTIONS: Definition =
    fix("omp-repair-map-directions", "Copy both ways for two dummies with one actual argument", |_, _| false);

pub static CLEANUP_TASKS: Definition =
    fix("omp-repair-cleanup-tasks", "Free a deferred target's data as soon as the target ends", |_, op| {
        let is_checked = |address: dialects::ir::Value| {
            address.uses().iter().any(|one| Helper::CheckAllocation.is_called_by(one.op))
        };
        Construct::cast(op).is_some_and(|construct| construct.dependences().iter().any(|one| is_checked(one.variable)))
    });

pub static TEAMS_REDUCTIONS: Definition =
    fix("omp-repair-teams-reductions", "Let one team at a time add to a reduction on the host", |program, op| {
        is_on_host(program) && Teams::cast(op).is_some_and(|teams| matches!(teams.reducing_loops()[..], [Some(_)]))
    });

pub static NESTED_TEAMS: Definition =
    fix("omp-repair-nested-teams", "Let teams start on the host inside a parallel region or a task", |program, op| {
        let is_deferred = |op| Construct::cast(op).is_some_and(Construct::is_nowait);
        is_on_host(program) && Teams::cast(op).is_some() && (is_in_region(op) || op.ancestors().any(is_deferred))
    });

pub static TEAMS_CONDITIONS: Definition = fix(
    "omp-repair-teams-conditions",
    "Let teams share a loop on the host though its if clause is false",
    |program, op| {
        let is_combined = SharedLoop::cast(op).is_some_and(SharedLoop::is_combined);
        is_on_host(program) && is_combined && op.parent().is_some_and(Op::is_conditional_parallel)
    },
);

pub static WIDE_ATOMICS: Definition =
    fix("omp-repair-wide-atomics", "Let an atomic update change both parts of a wide complex number", |program, op| {
        let is_wide = |ty| program.layout.size(ty).is_some_and(|size| size > program.layout.pointer_size());
        // A device's module still has the host's part of a routine with a target.
        let is_translated = || is_on_host(program) || op.ancestors().any(|outer| Target::cast(outer).is_some());
        op.atomically_updated().is_some_and(|ty| ty.fields().is_some() && is_wide(ty)) && is_translated()
    });

pub static SHARED_DUMMIES: Definition = fix(
    "omp-repair-shared-dummies",
    "Let a routine see other threads' stores to its dummies after a barrier",
    |_, _| false,
);

pub static COMPACT_LAUNCHES: Definition =
    fix("omp-compact-launches", "Put the words of descriptors in a launch's arrays with less code", |_, _| false);

pub static LINKED_VARIABLES: Definition =
    fix("omp-repair-linked-variables", "Let all device code find a declare target link variable", |_, _| false);

pub static DYNAMIC_TYPES: Definition =
    fix("omp-repair-dynamic-types", "Let a device find the dynamic type of a variable from the host", |_, _| false);

pub static GPU_CRITICAL: Definition =
    fix("omp-repair-gpu-critical", "Let a GPU's threads run a critical region one at a time", |program, op| {
        omp::is_gpu_module(program.module) && op.is_critical() && op.ancestors().any(|op| Target::cast(op).is_some())
    });

pub static GPU_PRIVATE_ATOMICS: Definition =
    fix("omp-repair-gpu-private-atomics", "Let an atomic operation on a GPU meet a private variable", |_, _| false);

pub static GPU_PARALLEL: Definition =
    fix("omp-repair-gpu-parallel", "Run the parallel regions of a GPU's generic kernels", |program, op| {
        omp::is_gpu_module(program.module) && op.is_parallel() && op.ancestors().any(|op| Target::cast(op).is_some())
    });

pub static GPU_STACK: Definition =
    fix("omp-repair-gpu-stack", "Put the private arrays that a GPU's stack cannot hold on its heap", |_, _| false);

pub static GPU_HEAP: Definition =
    fix("omp-repair-gpu-heap", "Keep small temporaries off a GPU's heap, and stop when that has no room", |_, _| false);

pub static GPU_VISIBILITY: Definition =
    fix("omp-repair-gpu-visibility", "Let a GPU's link drop the routines that no kernel calls", |_, _| false);

pub static GPU_CYCLES: Definition =
    fix("omp-repair-gpu-cycles", "Let a type that holds itself compile for NVIDIA", |_, _| false);

pub static GPU_MERGE: Definition =
    fix("omp-repair-gpu-merge", "Keep a GPU from loading an element that merge does not select", |_, _| false);

pub static GPU_ALIGNMENT: Definition =
    fix("omp-repair-gpu-alignment", "Keep a GPU from assuming more alignment than a structure has", |_, _| false);

const fn fix(
    name: &'static str,
    summary: &'static str,
    is_site: for<'m> fn(&Program<'m>, Op<'m>) -> bool,
) -> Definition {
    Definition { name, summary, stage: Stage::OnRequest, switch: None, body: Body::Translation(is_site) }
}

fn is_on_host(program: &Program) -> bool {
    !omp::is_device_module(program.module)
}

fn is_in_region(op: Op) -> bool {
    op.ancestors().any(|outer| outer.is_parallel() || omp::Tasking::of(outer) == Some(omp::Tasking::Task))
}

/// The construct, if LLVM is sure to call the runtime for it.
fn offloading<'m>(program: &Program<'m>, op: Op<'m>) -> Option<Construct<'m>> {
    let construct = Construct::cast(op).filter(|construct| construct.condition().is_none());
    construct.filter(|_| is_on_host(program) && omp::has_offload_targets(program.module))
}

fn maps(construct: Construct<'_>) -> impl Iterator<Item = MapInfo<'_>> {
    construct.map_operands().into_iter().filter_map(MapInfo::defining)
}
