// `omp-repair-binding-tables`: a device's module keeps what it knows of each type's bindings.
//
// flang drops the procedures that are not `declare target` from that module, and every operation that names one.
//
// - A `fir.dt_entry` goes so. A type-bound call of its binding then stops the compile, even in the host's part of a
//   routine. Only the entry's position counts, so it now names no procedure, and stays.
// - A table that a running program reads loses the procedures of other files, as module files do not say which of them
//   a device has. They now stay, and `fixes/bindings.h` leaves the question to the linker.
#pragma once

#include "report.h"

namespace offload {

inline void keepBindings(mlir::ModuleOp module, Report &) {
  if (!isDeviceModule(module))
    return;
  mlir::MLIRContext *context = module.getContext();
  auto onDevice = mlir::omp::DeclareTargetAttr::get(
      context, mlir::omp::DeclareTargetDeviceTypeAttr::get(context, mlir::omp::DeclareTargetDeviceType::any),
      mlir::omp::DeclareTargetCaptureClauseAttr::get(context, mlir::omp::DeclareTargetCaptureClause::to),
      mlir::BoolAttr::get(context, false));
  mlir::SymbolTable symbols(module);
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
