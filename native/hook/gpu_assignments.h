// `omp-repair-gpu-assignments`: a GPU can assign one mapped array of structures to another, or take it for a mold.
//
// The runtime finds the components by the type's table, which a descriptor names. A mapped one names the host's. A
// descriptor that the kernel makes itself names the GPU's, so each such call now passes one of those too.
#pragma once

#include "../early/report.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"

namespace offload {

// The calls exist only after flang's own passes, and Fortran's types only until `cg-rewrite`.
class TypedAssignments : public mlir::PassInstrumentation {
  void runBeforePass(mlir::Pass *pass, mlir::Operation *root) override {
    auto module = llvm::dyn_cast<mlir::ModuleOp>(root);
    if (pass->getArgument() != "cg-rewrite" || !module || !isGpuModule(module))
      return;
    module.walk([&](mlir::Operation *op) {
      auto callee = is(op, "fir.call") ? op->getAttrOfType<mlir::FlatSymbolRefAttr>("callee") : nullptr;
      llvm::StringRef name = callee ? callee.getValue() : "";
      bool assigns = name == "_FortranAAssign";
      if (!assigns && name != "_FortranAAllocatableApplyMold" && name != "_FortranAPointerApplyMold")
        return;
      if (mlir::Value model = modelOfSecondArgument(op))
        redirect(module, op, model, assigns ? "offload_opt_gpu_assign_structures" : "offload_opt_gpu_apply_mold");
    });
  }

  // Null unless that has a derived type which the compiler knows.
  static mlir::Value modelOfSecondArgument(mlir::Operation *call) {
    mlir::Value untyped = call->getOperand(1), typed = untyped;
    if (is(typed.getDefiningOp(), "fir.convert"))
      typed = typed.getDefiningOp()->getOperand(0);
    if (!describesStructures(typed.getType()))
      return nullptr;
    mlir::OpBuilder builder(call);
    mlir::Operation *model = create(builder, call->getLoc(), "fir.rebox", typed, typed.getType(),
                                    {{"operandSegmentSizes", builder.getDenseI32ArrayAttr({1, 0, 0})}});
    return create(builder, call->getLoc(), "fir.convert", model->getResult(0), untyped.getType())->getResult(0);
  }

  static void redirect(mlir::ModuleOp module, mlir::Operation *call, mlir::Value model, llvm::StringRef name) {
    call->insertOperands(call->getNumOperands(), model);
    call->setAttr("callee", mlir::FlatSymbolRefAttr::get(module.getContext(), name));
    declareCallee(module, call);
  }

  // False for a polymorphic one, which is a `fir.class`.
  static bool describesStructures(mlir::Type type) {
    if (nameOf(type) != "fir.box")
      return false;
    while (type && nameOf(type) != "fir.type")
      type = elementOf(type);
    return bool(type);
  }
};

} // namespace offload
