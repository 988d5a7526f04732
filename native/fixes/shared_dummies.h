// `omp-repair-shared-dummies`: after a barrier in a routine, a thread sees what others have stored to its dummies.
//
// flang marks a dummy `noalias`, as no other name may change it during the call. Another thread may, once the two have
// synchronized. LLVM sees a call that is not given the dummy, and keeps the old value across it.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace offload {

// How the names start of the functions after which a thread sees another's stores.
inline constexpr llvm::StringLiteral waits[] = {"__kmpc_barrier",      "__kmpc_cancel_barrier", "__kmpc_copyprivate",
                                                "__kmpc_critical",     "__kmpc_end_taskgroup",  "__kmpc_flush",
                                                "__kmpc_omp_taskwait", "__kmpc_ordered",        "omp_set_lock",
                                                "omp_set_nest_lock",   "omp_test_lock",         "omp_test_nest_lock"};

inline bool isRuntimeCall(const llvm::Instruction &instruction) {
  auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && call->getCalledOperand()->getName().starts_with("__kmpc_");
}

inline bool isFollowedByAccess(llvm::Instruction &start) {
  auto accesses = [](llvm::Instruction &next) { return next.mayReadOrWriteMemory() && !isRuntimeCall(next); };
  if (std::any_of(std::next(start.getIterator()), start.getParent()->end(), accesses))
    return true;
  llvm::SetVector<llvm::BasicBlock *> later(llvm::succ_begin(start.getParent()), llvm::succ_end(start.getParent()));
  for (size_t next = 0; next < later.size(); ++next) {
    if (llvm::any_of(*later[next], accesses))
      return true;
    later.insert_range(llvm::successors(later[next]));
  }
  return false;
}

inline bool shareDummies(llvm::Module &module) {
  llvm::SetVector<llvm::Function *> waiting;
  for (llvm::Function &function : module)
    if (llvm::any_of(waits, [&](llvm::StringRef start) { return function.getName().starts_with(start); }))
      waiting.insert(&function);
  for (size_t next = 0; next < waiting.size(); ++next)
    for (llvm::User *user : waiting[next]->users()) {
      auto *call = llvm::dyn_cast<llvm::CallBase>(user);
      if (!call || call->getCalledOperand() != waiting[next])
        continue;
      waiting.insert(call->getFunction());
      if (isFollowedByAccess(*call))
        for (llvm::Argument &dummy : call->getFunction()->args())
          for (auto promise : {llvm::Attribute::NoAlias, llvm::Attribute::Captures})
            dummy.removeAttr(promise);
    }
  return !waiting.empty();
}

} // namespace offload
