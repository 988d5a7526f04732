// `omp-repair-wide-atomics`: an atomic update of a complex number changes all of it.
//
// LLVM 22 tells the atomic library the size of the variable's address, and not that of the variable. The temporary
// that it hands over too has the right type.
#pragma once

#include "calls.h"

namespace offload {

inline bool widenAtomics(llvm::Module &module) {
  enum { Size, Temporary = 2 };
  bool hasSite = false;
  for (llvm::StringRef name : {"__atomic_load", "__atomic_compare_exchange"})
    for (llvm::CallInst *call : callsOf(module.getFunction(name))) {
      auto *temporary = llvm::dyn_cast<llvm::AllocaInst>(call->getArgOperand(Temporary)->stripPointerCasts());
      if (!temporary || !temporary->getAllocatedType()->isStructTy())
        continue;
      uint64_t size = module.getDataLayout().getTypeStoreSize(temporary->getAllocatedType());
      call->setArgOperand(Size, llvm::ConstantInt::get(call->getArgOperand(Size)->getType(), size));
      hasSite = true;
    }
  return hasSite;
}

} // namespace offload
