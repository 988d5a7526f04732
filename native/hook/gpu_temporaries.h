// A part of `omp-repair-gpu-heap`: a temporary array of small fixed size goes on a GPU's stack.
//
// flang's `-fstack-arrays` moves every temporary that is surely freed, and as early in its function as it can. There a
// large one would be made by threads that never come to its statement. So all others are first marked to stay.
#pragma once

#include "../early/report.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"

namespace offload {

class SmallTemporaries : public mlir::PassInstrumentation {
  void runBeforePass(mlir::Pass *pass, mlir::Operation *root) override {
    if (pass->getArgument() != "stack-arrays")
      return;
    root->walk([&](mlir::Operation *op) {
      if (is(op, "fir.allocmem") && !isSmall(op))
        op->setDiscardableAttr("fir.must_be_heap", mlir::BoolAttr::get(op->getContext(), true));
    });
  }

  static bool isSmall(mlir::Operation *allocation) {
    constexpr uint64_t mostBytes = 512;
    mlir::Type array = elementOf(allocation->getResult(0).getType()), element = elementOf(array);
    if (allocation->getNumOperands() > 0 || nameOf(array) != "fir.array" || nameOf(element) == "fir.type" ||
        nameOf(element) == "fir.char")
      return false;
    // It prints as `!fir.array<3x4xf64>`. Any other element counts as a `complex(8)`.
    std::string text = printed(array);
    uint64_t bytes = element.isIntOrFloat()             ? element.getIntOrFloatBitWidth() / 8
                     : nameOf(element) == "fir.logical" ? 4
                                                        : 16;
    uint64_t extent;
    for (llvm::StringRef part : llvm::split(llvm::StringRef(text).split('<').second, 'x'))
      if (!part.getAsInteger(10, extent))
        bytes = llvm::SaturatingMultiply(bytes, extent);
    return bytes <= mostBytes;
  }
};

} // namespace offload
