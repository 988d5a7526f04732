// `omp-repair-linked-descriptors`: device routines find an allocatable or pointer that is `declare target link`.
//
// LLVM 22 never sets the pointer to its descriptor. With an `enter` clause, the descriptor is on the device from the
// start, and its data still comes only with a map. That is all that `link` promises.
#pragma once

#include "report.h"

namespace offload {

inline void enterLinkedDescriptors(mlir::ModuleOp module, Report &) {
  using Clause = mlir::omp::DeclareTargetCaptureClause;
  for (mlir::Operation &op : *module.getBody()) {
    auto declared = op.getAttrOfType<mlir::omp::DeclareTargetAttr>("omp.declare_target");
    if (!declared || !is(&op, "fir.global") || declared.getCaptureClause().getValue() != Clause::link)
      continue;
    llvm::StringRef type = nameOf(op.getAttrOfType<mlir::TypeAttr>("type").getValue());
    if (type == "fir.box" || type == "fir.class")
      setCaptureClause(&op, Clause::to);
  }
}

} // namespace offload
