// `omp-repair-gpu-visibility`: a GPU's link drops the routines that no kernel leads to.
//
// flang exports every `declare target` routine from the image, though the host looks up only kernels and variables.
// So a routine that only the host calls would fail the link with what a GPU lacks, and each other is compiled twice.
#pragma once

#include "llvm/IR/Module.h"

namespace offload {

inline bool hideRoutines(llvm::Module &module) {
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage() && !function.hasKernelCallingConv())
      function.setVisibility(llvm::GlobalValue::HiddenVisibility);
  return true;
}

} // namespace offload
