// The early repairs, in their order. `src/passes/early.rs` has the pass of each, which switches it on.
//
// The host's job and each device's make them apart. So a repair that changes a kernel's parameters may go only by
// what both modules show alike.

#include "table.h"

#include "absent_arrays.h"
#include "binding_tables.h"
#include "concurrent_reductions.h"
#include "copyprivate.h"
#include "data_map_types.h"
#include "equivalences.h"
#include "facts.h"
#include "linked_descriptors.h"
#include "main_variables.h"
#include "outer_values.h"
#include "reduced_arrays.h"
#include "string_extents.h"
#include "task_sharing.h"
#include "unified_variables.h"
#include "wide_powers.h"
#include "workdistribute.h"
#include "llvm/ADT/StringExtras.h"

namespace offload {

struct Repair {
  llvm::StringLiteral name;
  void (*apply)(mlir::ModuleOp, Report &);
};

constexpr Repair repairs[] = {
    {"omp-repair-concurrent-reductions", separateReductions},
    {"omp-repair-main-variables", saveMainVariables},
    {"omp-repair-task-sharing", shareWithTasks},
    {"omp-repair-outer-values", closeKernels},
    {"omp-repair-data-map-types", decayMapTypes},
    {"omp-repair-binding-tables", keepBindings},
    {"omp-repair-string-extents", restoreStringExtents},
    {"omp-repair-linked-descriptors", enterLinkedDescriptors},
    {"omp-repair-gpu-powers", callWidePowers},
    {"omp-repair-unified-variables", linkUnifiedVariables},
    {"omp-repair-workdistribute", serializeWorkdistribute},
    {"omp-repair-equivalences", sizeEquivalences},
    {"omp-repair-copyprivate", keepCopyprivates},
    {"omp-refuse-lost-sections", refuseLostSections},
    {"omp-repair-absent-arrays", substituteAbsentArrays},
};

bool repairEarly(mlir::ModuleOp module, llvm::StringRef names) {
  for (const Repair &repair : repairs) {
    Report report(repair.name);
    if (llvm::is_contained(llvm::split(names, ','), repair.name))
      repair.apply(module, report);
    if (report.hasRefused)
      return false;
  }
  markEarlyFacts(module);
  return true;
}

} // namespace offload
