// What we change in the LLVM IR that LLVM 22 makes of a module.
#pragma once

#include "call_locations.h"
#include "cleanup_tasks.h"
#include "dependence_arrays.h"
#include "empty_entries.h"
#include "mapper_arrays.h"
#include "nested_teams.h"
#include "teams_reductions.h"
#include "llvm/IR/Verifier.h"

namespace offload {

// Takes the place of the translation's own verification, so that it can first
// supply what the verifier would miss. A valid module stays as it is.
inline bool completeAndVerify(llvm::Module &module) {
  locateCalls(module);
  return !llvm::verifyModule(module, &llvm::errs());
}

inline void reviseTranslation(llvm::Module &module) {
  localizeDependenceArrays(module);
  orderMapperArrays(module);
  skipEmptyEntries(module);
  reviseCleanupTasks(module);
  TeamsReductions(module).repair();
  NestedTeams(module).repair();
}

} // namespace offload
