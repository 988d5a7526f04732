// `omp-repair-shared-dummies`: after a barrier in a routine, a thread sees what others have stored to its dummies.
//
// flang marks a dummy `noalias`, as no other name may change it during the call. Another thread may, once the two have
// synchronized. LLVM sees a call that is not given the dummy, and keeps the old value across it.
//
// A procedure of another file may hold such a barrier. The dummies keep their alias tags, by which LLVM tells them
// from each other.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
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

// Whether it is the program's own, and in another file.
inline bool isUnseen(const llvm::Function &function, const llvm::TargetLibraryInfoImpl &library) {
  llvm::StringRef name = function.getName();
  llvm::LibFunc known;
  auto starts = [&](llvm::StringRef start) { return name.starts_with(start); };
  return function.isDeclaration() && !library.getLibFunc(name, known) &&
         llvm::none_of(llvm::ArrayRef<llvm::StringRef>{"llvm.", "_Fortran", "__", "omp_", "offload_opt"}, starts);
}

inline bool shareDummies(llvm::Module &module) {
  llvm::TargetLibraryInfoImpl library(module.getTargetTriple());
  llvm::SetVector<llvm::Function *> waiting;
  auto waitsAt = [&](llvm::CallBase &call) {
    waiting.insert(call.getFunction());
    if (isFollowedByAccess(call))
      for (llvm::Argument &dummy : call.getFunction()->args())
        for (auto promise : {llvm::Attribute::NoAlias, llvm::Attribute::Captures})
          dummy.removeAttr(promise);
  };
  for (llvm::Function &function : module) {
    if (isUnseen(function, library) ||
        llvm::any_of(waits, [&](llvm::StringRef start) { return function.getName().starts_with(start); }))
      waiting.insert(&function);
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && call->isIndirectCall())
        waitsAt(*call);
  }
  for (size_t next = 0; next < waiting.size(); ++next)
    for (llvm::User *user : waiting[next]->users())
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(user); call && call->getCalledOperand() == waiting[next])
        waitsAt(*call);
  return !waiting.empty();
}

} // namespace offload
