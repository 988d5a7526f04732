// `omp-repair-run-time-reductions`: the reduction of an array of run-time size stays in a GPU's code.
//
// flang refuses one while it lowers the source, even in a file's host code, as LLVM could not pass the parts between
// threads. `omp-repair-gpu-array-reductions` takes the reduction out of LLVM's hands, or refuses it. So when flang asks
// whether the module is a GPU's, just to make that check, the hook says no.
#pragma once

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace offload {

// flang makes the check between the last two regions of a reducer that takes descriptors.
inline bool isCheckingReducer(mlir::Operation *module) {
  return llvm::any_of(module->getRegion(0).getOps<mlir::omp::DeclareReductionOp>(), [](auto reducer) {
    llvm::StringRef held;
    reducer.getType().walkImmediateSubElements([](mlir::Attribute) {},
                                               [&](mlir::Type inner) { held = inner.getAbstractType().getName(); });
    mlir::Region &combiner = reducer.getReductionRegion();
    return held == "fir.box" && reducer.getDataPtrPtrRegion().empty() && !combiner.empty() &&
           combiner.back().mightHaveTerminator();
  });
}

} // namespace offload
