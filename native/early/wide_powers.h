// `omp-repair-gpu-powers`: a real to the power of an integer of another kind than the default compiles for AMD.
//
// flang passes any such power to a function that takes 32 bits. It now goes to `runtime/gpu/fortran/numbers.h`.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "report.h"

namespace offload {

inline void callWidePowers(mlir::ModuleOp module, Report &) {
  auto triple = module->getAttrOfType<mlir::StringAttr>("llvm.target_triple");
  if (!triple || !triple.getValue().starts_with("amdgcn"))
    return;
  module.walk([&](mlir::Operation *op) {
    if (!is(op, "math.fpowi"))
      return;
    mlir::Value base = op->getOperand(0), power = op->getOperand(1);
    unsigned width = power.getType().getIntOrFloatBitWidth();
    if (width == 32 || width > 64 || !(base.getType().isF32() || base.getType().isF64()))
      return;
    mlir::OpBuilder builder(op);
    if (width < 64)
      power = mlir::arith::ExtSIOp::create(builder, op->getLoc(), builder.getI64Type(), power);
    llvm::StringRef name = base.getType().isF32() ? "_FortranAFPow4k" : "_FortranAFPow8k";
    mlir::Operation *call = create(builder, op->getLoc(), "fir.call", {base, power}, base.getType(),
                                   {{"callee", mlir::FlatSymbolRefAttr::get(builder.getContext(), name)}});
    declareCallee(module, call);
    op->replaceAllUsesWith(call);
    op->erase();
  });
}

} // namespace offload
