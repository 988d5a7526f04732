// Takes what our passes know of a map into its type, as the bits of `abi.h` that the residency runtime reads.
//
// LLVM's translation drops a map's attributes, and makes any number of entries of it. But it gives each the name in the
// map's location. So the bits travel at the end of that name.
#pragma once

#include "../../runtime/abi.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace offload {

// No Fortran name has it.
inline constexpr char USES_FOLLOW = '\1';

// The maps have such names while this lives.
class MapUses {
public:
  explicit MapUses(mlir::Operation *source) {
    auto isDevice = source->getAttrOfType<mlir::BoolAttr>("omp.is_target_device");
    if (!isDevice || !isDevice.getValue())
      source->walk([&](mlir::omp::MapInfoOp map) { rename(map); });
  }

  ~MapUses() {
    for (auto [map, location] : renamed)
      map->setLoc(location);
  }

private:
  void rename(mlir::omp::MapInfoOp map) {
    auto marked = map->getAttrOfType<mlir::IntegerAttr>("offload_opt.uses");
    bool hasOwnMapper = map.getMapperId() && map.getMapperId()->starts_with("offload_opt.");
    int64_t bits = (marked ? marked.getInt() : 0) | (hasOwnMapper ? MAP_OWN_MAPPER : 0);
    if (!bits)
      return;
    auto named = llvm::dyn_cast<mlir::NameLoc>(map.getLoc());
    std::string name = (named ? named.getName().str() : "unknown") + USES_FOLLOW + std::to_string(bits);
    // With any other kind of place, LLVM leaves the name out.
    auto place = map.getLoc()->findInstanceOf<mlir::FileLineColLoc>();
    place = place ? place : mlir::FileLineColLoc::get(map.getContext(), "unknown", 0, 0);
    renamed.emplace_back(map, map.getLoc());
    map->setLoc(mlir::NameLoc::get(mlir::StringAttr::get(map.getContext(), name), place));
  }

  std::vector<std::pair<mlir::Operation *, mlir::Location>> renamed;
};

// Takes the bits off the name, and returns them.
inline int64_t takeUses(llvm::Constant *&name, llvm::Module &module) {
  auto *global = llvm::dyn_cast<llvm::GlobalVariable>(name);
  auto *text = global ? llvm::dyn_cast<llvm::ConstantDataArray>(global->getInitializer()) : nullptr;
  auto [before, after] = (text ? text->getAsCString() : "").rsplit(USES_FOLLOW);
  int64_t bits = 0;
  if (after.consumeInteger(10, bits))
    return 0;
  auto *plain = llvm::ConstantDataArray::getString(module.getContext(), (before + after).str());
  auto *renamed = new llvm::GlobalVariable(module, plain->getType(), true, global->getLinkage(), plain, "", global);
  renamed->copyAttributesFrom(global);
  name = renamed;
  return bits;
}

inline void finishMapUses(llvm::Module &module) {
  llvm::SetVector<llvm::GlobalVariable *> marked;
  llvm::GlobalVariable *last = nullptr;
  for (llvm::GlobalVariable &names : module.globals()) {
    // LLVM makes a construct's names straight after its types.
    llvm::GlobalVariable *types = std::exchange(last, &names);
    if (!names.getName().starts_with(".offload_mapnames") || !types ||
        !types->getName().starts_with(".offload_maptypes"))
      continue;
    llvm::SmallVector<llvm::Constant *> newNames;
    llvm::SmallVector<uint64_t> newTypes;
    auto *type = llvm::cast<llvm::ArrayType>(names.getValueType());
    for (unsigned entry = 0; entry < type->getNumElements(); ++entry) {
      llvm::Constant *name = names.getInitializer()->getAggregateElement(entry);
      int64_t bits = takeUses(newNames.emplace_back(name), module);
      newTypes.push_back(types->getInitializer()->getAggregateElement(entry)->getUniqueInteger().getZExtValue() | bits);
      if (bits)
        marked.insert(llvm::cast<llvm::GlobalVariable>(name));
    }
    names.setInitializer(llvm::ConstantArray::get(type, newNames));
    types->setInitializer(llvm::ConstantDataArray::get(module.getContext(), newTypes));
  }
  for (llvm::GlobalVariable *name : marked) {
    name->removeDeadConstantUsers();
    if (name->use_empty())
      name->eraseFromParent();
  }
}

} // namespace offload
