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
  auto link =
      mlir::omp::DeclareTargetCaptureClauseAttr::get(module.getContext(), mlir::omp::DeclareTargetCaptureClause::link);
  for (mlir::Operation &op : *module.getBody()) {
    auto declared = op.getAttrOfType<mlir::omp::DeclareTargetAttr>("omp.declare_target");
    if (declared && is(&op, "fir.global"))
      op.setDiscardableAttr("omp.declare_target",
                            mlir::omp::DeclareTargetAttr::get(module.getContext(), declared.getDeviceType(), link,
                                                              declared.getAutomap()));
  }
}

} // namespace offload
