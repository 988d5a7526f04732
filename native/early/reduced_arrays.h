// `omp-refuse-lost-sections`: stops at the reductions of sections that `omp-repair-reduced-sections` cannot make right.
//
// flang drops the subscripts, and reduces the whole array. An assumed-size array then has no size, and the body of a
// construct that reduces two sections of one array knows only the last.
#pragma once

#include "report.h"

namespace offload {

// The declaration of the array, if a clause has it by a descriptor in a temporary.
inline mlir::Operation *arrayBehind(mlir::Value item) {
  if (!is(item.getDefiningOp(), "fir.alloca"))
    return nullptr;
  auto store = llvm::find_if(item.getUsers(), [](mlir::Operation *user) { return is(user, "fir.store"); });
  mlir::Operation *source = store == item.user_end() ? nullptr : store->getOperand(0).getDefiningOp();
  if (is(source, "fir.embox"))
    source = source->getOperand(0).getDefiningOp();
  return is(source, "hlfir.declare") ? source : nullptr;
}

inline bool isAssumedSize(mlir::Operation *declaration) {
  return llvm::any_of(extentsOf(declaration),
                      [](mlir::Value extent) { return is(extent.getDefiningOp(), "fir.assumed_size_extent"); });
}

inline void refuseLostSections(mlir::ModuleOp module, Report &report) {
  module.walk([&](mlir::omp::BlockArgOpenMPOpInterface construct) {
    auto symbols = construct->getAttrOfType<mlir::ArrayAttr>("reduction_syms");
    if (!symbols)
      return;
    llvm::DenseMap<mlir::Operation *, mlir::Attribute> reducers;
    for (auto [item, reducer] : llvm::zip(construct.getReductionVars(), symbols)) {
      mlir::Operation *array = arrayBehind(item);
      if (!array)
        continue;
      std::string name = symbolOfVariable(array).rsplit('E').second.str();
      if (isAssumedSize(array))
        report.refuse(construct, "flang reduces all of '" + name + "', which has an assumed size",
                      "declare the last bound of the array");
      else if (reducers.try_emplace(array, reducer).first->second != reducer)
        report.refuse(construct, "flang reduces all parts of '" + name + "' with one operator",
                      "reduce into variables of their own, and copy those to the array");
    }
  });
}

} // namespace offload
