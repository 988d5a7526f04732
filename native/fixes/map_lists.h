// The arrays in which a construct hands its maps to libomptarget.
#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace offload {

class MapList {
public:
  static std::vector<MapList> allOf(llvm::Module &module) {
    std::vector<MapList> lists;
    for (llvm::GlobalVariable &global : module.globals()) {
      if (!global.getName().starts_with(".offload_maptypes") || !global.hasInitializer())
        continue;
      // An array of zeros has another class, and nothing to revise.
      if (auto *types = llvm::dyn_cast<llvm::ConstantDataArray>(global.getInitializer()))
        for (llvm::Use &use : global.uses())
          lists.push_back(MapList(handover(use), types));
    }
    llvm::erase_if(lists, [](const MapList &list) { return !list.begins(); });
    return lists;
  }

  // The call that takes the arrays, or the store into a launch's arguments.
  llvm::Instruction *user() const { return llvm::cast<llvm::Instruction>(use->getUser()); }
  bool isUpdate() const {
    auto *call = llvm::dyn_cast<llvm::CallInst>(user());
    return call && call->getCalledOperand()->getName().starts_with("__tgt_target_data_update");
  }
  unsigned count() const { return types->getNumElements(); }
  // As LLVM has made it.
  uint64_t type(unsigned entry) const { return types->getElementAsInteger(entry); }
  llvm::Value *sizes() const { return arrayBefore(1); }
  llvm::Value *begins() const { return arrayBefore(2); }

  // Gives the construct a copy of its types in the frame, which code just before `user` may change.
  llvm::Value *ownTypes() const {
    if (llvm::isa<llvm::AllocaInst>(use->get()))
      return use->get();
    llvm::IRBuilder<> builder(&*user()->getFunction()->getEntryBlock().getFirstInsertionPt());
    llvm::Value *copy = builder.CreateAlloca(types->getType());
    builder.SetInsertPoint(user());
    builder.CreateMemCpy(copy, llvm::Align(8), use->get(), use->get()->getPointerAlignment(user()->getDataLayout()),
                         8 * count());
    use->set(copy);
    return copy;
  }

private:
  MapList(llvm::Use &use, llvm::ConstantDataArray *types) : use(&use), types(types) {}

  // Looks through the copy that an earlier fix has made.
  static llvm::Use &handover(llvm::Use &constant) {
    if (auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(constant.getUser()))
      for (llvm::Use &use : copy->getDest()->uses()) {
        auto *call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
        bool isStored = llvm::isa<llvm::StoreInst>(use.getUser()) && use.getOperandNo() == 0;
        if (isStored || (call && call->getCalledOperand()->getName().starts_with("__tgt_")))
          return use;
      }
    return constant;
  }

  // The arrays have one order among a call's arguments, and among the fields that a launch stores.
  llvm::Value *arrayBefore(unsigned steps) const {
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(use->getUser()))
      return use->getOperandNo() < steps ? nullptr : call->getArgOperand(use->getOperandNo() - steps);
    auto *own = llvm::dyn_cast<llvm::StoreInst>(use->getUser());
    auto objectOf = [](llvm::StoreInst *store) { return store->getPointerOperand()->stripInBoundsConstantOffsets(); };
    for (llvm::Instruction *before = own; before && (before = before->getPrevNode());)
      if (auto *store = llvm::dyn_cast<llvm::StoreInst>(before); store && objectOf(store) == objectOf(own) && !--steps)
        return store->getValueOperand();
    return nullptr;
  }

  llvm::Use *use;
  llvm::ConstantDataArray *types;
};

} // namespace offload
