// The fixes of the LLVM IR that LLVM 22 makes of a module. `src/passes/translation.rs` has the pass of each.
//
// A fix knows its sites by the names and shapes that LLVM gives them. Its pass has marked the module if there must
// be one. So an LLVM that changes those ends in an error, and not in a fix that silently does nothing.
#pragma once

#include "bindings.h"
#include "call_locations.h"
#include "cleanup_tasks.h"
#include "compact_launches.h"
#include "dependence_arrays.h"
#include "dynamic_types.h"
#include "empty_entries.h"
#include "gpu_alignment.h"
#include "gpu_atomics.h"
#include "gpu_chunks.h"
#include "gpu_critical.h"
#include "gpu_cycles.h"
#include "gpu_heap.h"
#include "gpu_merges.h"
#include "gpu_parallel.h"
#include "gpu_visibility.h"
#include "linked_variables.h"
#include "map_directions.h"
#include "map_uses.h"
#include "mapper_arrays.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "nested_teams.h"
#include "shared_dummies.h"
#include "team_schedules.h"
#include "teams_conditions.h"
#include "teams_reductions.h"
#include "wide_atomics.h"
#include "llvm/IR/Verifier.h"

namespace offload {

struct Fix {
  llvm::StringLiteral name;
  // Returns whether it has found a site, even one that needed no change.
  bool (*apply)(llvm::Module &);
};

inline constexpr Fix fixes[] = {
    {"omp-repair-call-locations", locateCalls},
    {"omp-repair-dependence-arrays", localizeDependenceArrays},
    {"omp-repair-mapper-arrays", orderMapperArrays},
    {"omp-repair-empty-entries", skipEmptyEntries},
    {"omp-repair-map-directions", joinDirections},
    {"omp-repair-cleanup-tasks", reviseCleanupTasks},
    {"omp-repair-teams-reductions", [](llvm::Module &module) { return TeamsReductions(module).repair(); }},
    {"omp-repair-nested-teams", redirectTeams},
    {"omp-repair-teams-conditions", forkDespiteConditions},
    {"omp-repair-wide-atomics", widenAtomics},
    {"omp-repair-shared-dummies", shareDummies},
    {"omp-compact-launches", compactLaunches},
    {"omp-repair-binding-tables", linkBindings},
    {"omp-repair-linked-variables", followLinks},
    {"omp-repair-dynamic-types", [](llvm::Module &module) { return DynamicTypes(module).repair(); }},
    {"omp-repair-gpu-critical", [](llvm::Module &module) { return GpuCritical(module).repair(); }},
    {"omp-repair-gpu-private-atomics", guardPrivateAtomics},
    {"omp-repair-gpu-heap", redirectHeap},
    {"omp-repair-gpu-parallel", [](llvm::Module &module) { return GpuParallel(module).repair(); }},
    {"omp-repair-gpu-stack", fitStacks},
    {"omp-repair-gpu-merge", guardMerges},
    {"omp-repair-gpu-alignment", dropAlignments},
    {"omp-repair-gpu-visibility", hideRoutines},
    {"omp-repair-gpu-cycles", [](llvm::Module &module) { return GpuCycles(module).repair(); }},
};

// These finish what a pass has begun, and so always run. Each returns whether it could.
inline constexpr Fix secondHalves[] = {
    {"omp-repair-team-schedules", finishTeamSchedules},
    {"omp-repair-gpu-chunks", finishGpuChunks},
};

// `names` has commas between them. This also takes the place of the translation's own verification.
inline bool applyFixes(mlir::Operation *source, llvm::Module &module, llvm::StringRef names) {
  finishMapUses(module);
  for (const Fix &half : secondHalves)
    if (!half.apply(module)) {
      mlir::emitError(source->getLoc()) << half.name << " cannot find a loop in the LLVM IR: this LLVM translates "
                                        << "OpenMP in a way that we do not know";
      return false;
    }
  for (const Fix &fix : fixes) {
    if (!llvm::is_contained(llvm::split(names, ','), fix.name) || fix.apply(module))
      continue;
    if (source->hasAttr(("offload_opt.expects." + fix.name).str())) {
      mlir::emitError(source->getLoc()) << fix.name << " finds nothing to repair in the LLVM IR, though the module "
                                        << "needs it: this LLVM translates OpenMP in a way that we do not know";
      return false;
    }
  }
  return !llvm::verifyModule(module, &llvm::errs());
}

} // namespace offload
