// `omp-repair-map-directions`: two dummies with one actual argument are copied as both of their clauses say.
//
// libomptarget copies only for the first entry of that storage, on the way in and on the way out. So at run time the
// first gets the directions that the others list.
#pragma once

#include "../link.h"
#include "map_lists.h"

namespace offload {

inline bool mayLackDirection(const MapList &list) {
  for (unsigned later = 1; later < list.count(); ++later)
    for (unsigned first = 0; first < later; ++first)
      if (lacking_direction(list.type(first), list.type(later)))
        return true;
  return false;
}

inline bool joinDirections(llvm::Module &module) {
  llvm::Function *helper = nullptr;
  for (const MapList &list : MapList::allOf(module)) {
    if (list.isUpdate() || !mayLackDirection(list))
      continue;
    helper = helper ? helper : linkHelper(module, OFFLOAD_PREFIX "join_directions");
    llvm::Value *types = list.ownTypes();
    llvm::IRBuilder<> builder(list.user());
    builder.CreateCall(helper, {builder.getInt64(list.count()), list.begins(), list.sizes(), types});
  }
  return helper;
}

} // namespace offload
