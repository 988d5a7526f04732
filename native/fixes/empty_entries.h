// `omp-repair-empty-entries`: makes the runtime pass over two kinds of entry when they have no bytes.
//
// An update would hand the driver a copy of no bytes, which AMD's refuses.
//
// LLVM lists the gaps between the members of a structure, even an empty one after
// the last. Its address is that of whatever follows the structure. If the construct
// unmaps that too, the runtime keeps its block, with the old values.
#pragma once

#include "map_lists.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"

namespace offload {

inline bool hasAny(uint64_t type, llvm::omp::OpenMPOffloadMappingFlags flags) {
  return type & static_cast<uint64_t>(flags);
}

inline bool mustNotBeEmpty(uint64_t type, bool isUpdate) {
  using Flags = llvm::omp::OpenMPOffloadMappingFlags;
  if (isUpdate)
    return hasAny(type, Flags::OMP_MAP_TO | Flags::OMP_MAP_FROM);
  return hasAny(type, Flags::OMP_MAP_MEMBER_OF) && !hasAny(type, Flags::OMP_MAP_PTR_AND_OBJ);
}

// Makes an empty entry a literal.
inline void skipIfEmpty(const MapList &list) {
  for (unsigned entry = 0; entry < list.count(); ++entry) {
    uint64_t type = list.type(entry);
    if (!mustNotBeEmpty(type, list.isUpdate()))
      continue;
    llvm::Value *types = list.ownTypes();
    llvm::IRBuilder<> builder(list.user());
    llvm::Type *word = builder.getInt64Ty();
    uint64_t literal = type | static_cast<uint64_t>(llvm::omp::OpenMPOffloadMappingFlags::OMP_MAP_LITERAL);
    llvm::Value *size = builder.CreateLoad(word, builder.CreateConstGEP1_32(word, list.sizes(), entry));
    llvm::Value *chosen =
        builder.CreateSelect(builder.CreateIsNull(size), builder.getInt64(literal), builder.getInt64(type));
    builder.CreateStore(chosen, builder.CreateConstGEP1_32(word, types, entry));
  }
}

inline bool skipEmptyEntries(llvm::Module &module) {
  auto lists = MapList::allOf(module);
  llvm::for_each(lists, skipIfEmpty);
  return !lists.empty();
}

} // namespace offload
