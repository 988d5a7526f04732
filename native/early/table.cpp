// The early repairs, in their order. `src/passes/early.rs` has the pass of each, which switches it on.
//
// The host's job and each device's make them apart. So a repair that changes a kernel's parameters may go only by
// what both modules show alike.

#include "table.h"

#include "binding_tables.h"
#include "data_map_types.h"
#include "facts.h"
#include "outer_values.h"
#include "string_extents.h"
#include "unified_variables.h"
#include "workdistribute.h"
#include "llvm/ADT/StringExtras.h"

namespace offload {

struct Repair {
  llvm::StringLiteral name;
  void (*apply)(mlir::ModuleOp, Report &);
};

constexpr Repair repairs[] = {
    {"omp-repair-outer-values", closeKernels},
    {"omp-repair-data-map-types", decayMapTypes},
    {"omp-repair-binding-tables", keepBindings},
    {"omp-repair-string-extents", restoreStringExtents},
    {"omp-repair-unified-variables", linkUnifiedVariables},
    {"omp-repair-workdistribute", serializeWorkdistribute},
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
