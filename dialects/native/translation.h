// What we change in the LLVM IR that LLVM 22 makes of a module.
#pragma once

#include "cleanup_tasks.h"
#include "dependence_arrays.h"
#include "mapper_arrays.h"
#include "nested_teams.h"

namespace offload {

inline void reviseTranslation(llvm::Module &module) {
  localizeDependenceArrays(module);
  orderMapperArrays(module);
  reviseCleanupTasks(module);
  NestedTeams(module).repair();
}

} // namespace offload
