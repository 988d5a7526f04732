// `omp-repair-binding-tables`: a device's module keeps what it knows of each type's bindings.
//
// flang drops the procedures that are not `declare target` from that module, and every operation that names one.
//
// - A `fir.dt_entry` goes so. A type-bound call of its binding then stops the compile, even in the host's part of a
//   routine. Only the entry's position counts, so it now names no procedure, and stays.
// - A table that a running program reads loses the procedures of other files, as module files do not say which of them
//   a device has. They now stay, and `fixes/bindings.h` leaves the question to the linker.
// - A procedure that a GPU's code reaches only through a binding would be dropped too, and the call would go to
//   address 0. It now stays, if it is in the file of the call.
#pragma once

#include "report.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace offload {

// The procedures that the type-bound calls of kernels and `declare target` routines may lead to.
inline llvm::SmallVector<mlir::Operation *> dispatchedTo(mlir::ModuleOp module, mlir::SymbolTable &symbols) {
  auto named = [&](mlir::Operation *op, llvm::StringRef attribute) {
    auto symbol = op->getAttrOfType<mlir::SymbolRefAttr>(attribute);
    return symbol ? symbols.lookup(symbol.getRootReference()) : nullptr;
  };
  auto methodOf = [](mlir::Operation *op) { return op->getAttrOfType<mlir::StringAttr>("method").getValue(); };
  llvm::StringMap<llvm::SmallVector<mlir::Operation *>> bound;
  llvm::SetVector<mlir::Operation *> code;
  module.walk([&](mlir::Operation *op) {
    if (mlir::Operation *procedure = is(op, "fir.dt_entry") ? named(op, "proc") : nullptr)
      bound[methodOf(op)].push_back(procedure);
    else if (is(op, "omp.target") || (is(op, "func.func") && op->hasAttr("omp.declare_target")))
      code.insert(op);
  });
  llvm::SmallVector<mlir::Operation *> found;
  for (size_t next = 0; next < code.size(); ++next)
    code[next]->walk([&](mlir::Operation *op) {
      if (mlir::Operation *callee = is(op, "fir.call") ? named(op, "callee") : nullptr) {
        code.insert(callee);
      } else if (is(op, "fir.dispatch")) {
        code.insert_range(bound[methodOf(op)]);
        found.append(bound[methodOf(op)]);
      }
    });
  return found;
}

inline void keepBindings(mlir::ModuleOp module, Report &) {
  if (!isDeviceModule(module))
    return;
  mlir::MLIRContext *context = module.getContext();
  auto onDevice = mlir::omp::DeclareTargetAttr::get(
      context, mlir::omp::DeclareTargetDeviceTypeAttr::get(context, mlir::omp::DeclareTargetDeviceType::any),
      mlir::omp::DeclareTargetCaptureClauseAttr::get(context, mlir::omp::DeclareTargetCaptureClause::to),
      mlir::BoolAttr::get(context, false));
  mlir::SymbolTable symbols(module);
  if (isGpuModule(module))
    for (mlir::Operation *procedure : dispatchedTo(module, symbols))
      if (!procedure->hasAttr("omp.declare_target"))
        procedure->setDiscardableAttr("omp.declare_target", onDevice);
  module.walk([&](mlir::Operation *op) {
    if (is(op, "fir.dt_entry"))
      op->setAttr("proc", mlir::FlatSymbolRefAttr::get(context, "offload_opt.binding"));
    bool isInTable = is(op, "fir.address_of") && is(op->getParentOp(), "fir.global") &&
                     mlir::SymbolTable::getSymbolName(op->getParentOp()).getValue().contains("E.v.");
    if (!isInTable)
      return;
    mlir::Operation *named = symbols.lookup(op->getAttrOfType<mlir::SymbolRefAttr>("symbol").getRootReference());
    if (is(named, "func.func") && named->getRegion(0).empty() && !named->hasAttr("omp.declare_target"))
      named->setDiscardableAttr("omp.declare_target", onDevice);
  });
}

} // namespace offload
