// `omp-repair-equivalences`: the private copy of a variable in an `EQUIVALENCE` has that variable's size.
//
// flang names such a variable by a `fir.ptr`, and gives its privatizer that type, so the copy has the size of an
// address. A `pointer` variable is a descriptor, and never has that type.
//
// Upstream has fixed this in llvm/llvm-project#197726.
#pragma once

#include "report.h"

namespace offload {

inline void sizeEquivalences(mlir::ModuleOp module, Report &report) {
  llvm::SmallPtrSet<mlir::Attribute, 4> resized;
  for (mlir::Operation &op : *module.getBody()) {
    auto type = is(&op, "omp.private") || is(&op, "fir.local") ? op.getAttrOfType<mlir::TypeAttr>("type") : nullptr;
    if (!type || nameOf(type.getValue()) != "fir.ptr")
      continue;
    op.setAttr("type", mlir::TypeAttr::get(elementOf(type.getValue())));
    resized.insert(mlir::SymbolRefAttr::get(&op));
  }
  if (resized.empty())
    return;
  module.walk([&](mlir::Operation *op) {
    auto symbols = op->getAttrOfType<mlir::ArrayAttr>("private_syms");
    if (symbols && llvm::any_of(symbols, [&](mlir::Attribute symbol) { return resized.contains(symbol); }))
      report.repairedInside(op);
  });
}

} // namespace offload
