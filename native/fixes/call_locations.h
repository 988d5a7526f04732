// `omp-repair-call-locations`: the debug information of the translation is such as LLVM's verifier takes.
//
// - The translation can lose its place in the source, and then leaves a call with no location. The inliner would have
//   no place for the callee's lines. On a device, the runtime's functions can be inlined too (llvm-project#217407).
// - It leaves the kernel's locations on code that it puts into other functions (llvm-project#211385).
// - flang describes a kernel's parameter once for each line that lists a part of it.
#pragma once

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace offload {

inline bool needsLocation(const llvm::Instruction &instruction) {
  auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || call->getDebugLoc())
    return false;
  if (callee->isDeclaration())
    return callee->getName().starts_with("__kmpc_") && call->getModule()->getModuleFlag("openmp-device");
  return callee->getSubprogram() && !callee->isInterposable();
}

inline bool isOutside(const llvm::DebugLoc &location, const llvm::DISubprogram *scope) {
  return location && location->getInlinedAtScope()->getSubprogram() != scope;
}

inline void locateInstructions(llvm::Function &function, llvm::DISubprogram *scope) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    const llvm::DebugLoc &old = instruction.getDebugLoc();
    // Line 0 stands for code that the compiler has made.
    if (needsLocation(instruction) || isOutside(old, scope))
      instruction.setDebugLoc(llvm::DILocation::get(function.getContext(), old ? old.getLine() : 0, 0, scope));
  }
}

inline void dropStrayVariables(llvm::Function &function, llvm::DISubprogram *scope) {
  llvm::DenseMap<unsigned, llvm::DILocalVariable *> parameters;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    for (llvm::DbgVariableRecord &record :
         llvm::make_early_inc_range(llvm::filterDbgVars(instruction.getDbgRecordRange()))) {
      llvm::DILocalVariable *variable = record.getVariable();
      auto repeatsParameter = [&] {
        return variable->isParameter() && !record.getDebugLoc().getInlinedAt() &&
               parameters.try_emplace(variable->getArg(), variable).first->second != variable;
      };
      if (isOutside(record.getDebugLoc(), scope) || repeatsParameter())
        record.eraseFromParent();
    }
}

inline bool locateCalls(llvm::Module &module) {
  for (llvm::Function &function : module)
    if (llvm::DISubprogram *scope = function.getSubprogram()) {
      locateInstructions(function, scope);
      dropStrayVariables(function, scope);
    }
  return true;
}

} // namespace offload
