// `omp-repair-unified-variables`: under `requires unified_shared_memory`, a device uses the host's `declare target`
// variables.
//
// OpenMP treats each as if it were in a `link` clause then. LLVM 22 makes the pointer for that, but a kernel takes the
// pointer for the variable. So the clause becomes `link`.
#pragma once

#include "report.h"

namespace offload {

inline void linkUnifiedVariables(mlir::ModuleOp module, Report &) {
  auto required = module->getAttrOfType<mlir::omp::ClauseRequiresAttr>("omp.requires");
  if (!required || !bitEnumContainsAny(required.getValue(), mlir::omp::ClauseRequires::unified_shared_memory))
    return;
  for (mlir::Operation &op : *module.getBody())
    if (op.hasAttr("omp.declare_target") && is(&op, "fir.global"))
      setCaptureClause(&op, mlir::omp::DeclareTargetCaptureClause::link);
}

} // namespace offload
