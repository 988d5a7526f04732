// `omp-repair-copyprivate`: a `single` with `copyprivate` stays in a device's code.
//
// The clause names a function that copies each variable. flang gives a device only the functions that its code calls,
// and drops every operation that names another. So a call that never runs now stands beside the construct.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "report.h"

namespace offload {

inline void keepCopyprivates(mlir::ModuleOp module, Report &report) {
  module.walk([&](mlir::omp::SingleOp single) {
    if (single.getCopyprivateVars().empty())
      return;
    report.repairedInside(single);
    if (!isDeviceModule(module))
      return;
    mlir::OpBuilder builder(single);
    mlir::Location at = single.getLoc();
    mlir::OperationState never(at, "fir.if", mlir::arith::ConstantIntOp::create(builder, at, 0, 1).getResult(), {});
    mlir::Block &body = never.addRegion()->emplaceBlock();
    never.addRegion();
    builder.create(never);
    builder.setInsertionPointToEnd(&body);
    for (auto [variable, copy] : llvm::zip(single.getCopyprivateVars(), *single.getCopyprivateSyms()))
      create(builder, at, "fir.call", {variable, variable}, {}, {{"callee", copy}});
    create(builder, at, "fir.result", {}, {});
  });
}

} // namespace offload
