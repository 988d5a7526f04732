// `omp-repair-wide-atomics`: an atomic update of a complex number changes all of it.
//
// LLVM 22 tells the atomic library the size of the variable's address, and not that of the variable. It does load a
// value of the right type from the temporary that the library fills.
//
// This is llvm/llvm-project#192404. #165366 has fixed the same in reads and writes.
#pragma once

#include "calls.h"

namespace offload {

inline bool widenAtomics(llvm::Module &module) {
  enum { Size, Temporary = 2 };
  bool hasSite = false;
  for (llvm::StringRef name : {"__atomic_load", "__atomic_compare_exchange"})
    for (llvm::CallInst *call : callsOf(module.getFunction(name))) {
      auto *load = llvm::dyn_cast<llvm::LoadInst>(call->getNextNode());
      if (!load || !load->getType()->isStructTy() ||
          load->getPointerOperand()->stripPointerCasts() != call->getArgOperand(Temporary)->stripPointerCasts())
        continue;
      uint64_t size = module.getDataLayout().getTypeStoreSize(load->getType());
      call->setArgOperand(Size, llvm::ConstantInt::get(call->getArgOperand(Size)->getType(), size));
      hasSite = true;
    }
  return hasSite;
}

} // namespace offload
