// flang optimises the host's module twice: before the devices' jobs and after them. For routines that launch, and for
// the host's copies of kernels, the first time takes long and gains little. So they wait for the second.
#pragma once

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"

namespace offload {

class OneOptimisation : public llvm::OptPassGate {
public:
  explicit OneOptimisation(llvm::Module &module) {
    if (llvm::Function *launch = module.getFunction("__tgt_target_kernel"))
      for (llvm::User *user : launch->users())
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
          launchers.insert(call->getFunction()->getName());
  }

  bool isEnabled() const override { return !launchers.empty(); }

  // LLVM names a function, a group of them in parentheses, or a loop "in function" such and such.
  bool shouldRunPass(llvm::StringRef, llvm::StringRef code) const override {
    llvm::StringRef name = code.substr(code.rfind(' ') + 1).trim("()");
    return !launchers.contains(name) && !name.starts_with("__omp_offloading_");
  }

private:
  llvm::StringSet<> launchers;
};

} // namespace offload
