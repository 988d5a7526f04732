// `omp-repair-gpu-private-atomics`: an atomic operation may meet a variable that is private to its thread.
//
// NVIDIA's atomic instructions take no address in a thread's frame. No other thread can reach that, so plain loads and
// stores do there. LLVM sees to this only where it can tell as it compiles. Where it knows the address to be global,
// it drops our test.
#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace offload {

inline void dropAtomicity(llvm::Instruction *atomic) {
  if (auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(atomic))
    llvm::lowerAtomicRMWInst(update);
  else if (auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(atomic))
    llvm::lowerAtomicCmpXchgInst(exchange);
  else if (auto *load = llvm::dyn_cast<llvm::LoadInst>(atomic))
    load->setAtomic(llvm::AtomicOrdering::NotAtomic);
  else
    llvm::cast<llvm::StoreInst>(atomic)->setAtomic(llvm::AtomicOrdering::NotAtomic);
}

inline void guardAtomic(llvm::Instruction &atomic) {
  llvm::Value *address = atomic.getOperand(llvm::isa<llvm::StoreInst>(atomic) ? 1 : 0);
  if (address->getType()->getPointerAddressSpace() != 0)
    return;
  llvm::IRBuilder<> builder(&atomic);
  llvm::Value *isPrivate = builder.CreateIntrinsic(llvm::Intrinsic::nvvm_isspacep_local, {address});
  llvm::Instruction *ifPrivate, *ifShared, *plain = atomic.clone();
  llvm::SplitBlockAndInsertIfThenElse(isPrivate, atomic.getIterator(), &ifPrivate, &ifShared);
  plain->insertBefore(ifPrivate->getIterator());
  if (!atomic.use_empty()) {
    builder.SetInsertPoint(&atomic);
    llvm::PHINode *result = builder.CreatePHI(atomic.getType(), 2);
    atomic.replaceAllUsesWith(result);
    result->addIncoming(plain, ifPrivate->getParent());
    result->addIncoming(&atomic, ifShared->getParent());
  }
  atomic.moveBefore(ifShared->getIterator());
  dropAtomicity(plain);
}

inline bool guardPrivateAtomics(llvm::Module &module) {
  if (!module.getTargetTriple().isNVPTX())
    return false;
  llvm::SmallVector<llvm::Instruction *> atomics;
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (instruction.isAtomic() && !llvm::isa<llvm::FenceInst>(instruction))
        atomics.push_back(&instruction);
  for (llvm::Instruction *atomic : atomics)
    guardAtomic(*atomic);
  return !atomics.empty();
}

} // namespace offload
