// `omp-compact-launches`: the words of a descriptor get into a launch's arrays by two copies.
//
// LLVM gives each word a load and three stores, with an address for each. In a routine of many launches, those take
// longer to compile than all else.
#pragma once

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

namespace offload {

// A constant place in a variable of the frame.
struct FramePlace {
  llvm::AllocaInst *slot = nullptr;
  int64_t offset = 0;

  static FramePlace of(llvm::Value *address, const llvm::DataLayout &layout) {
    FramePlace place;
    place.slot =
        llvm::dyn_cast<llvm::AllocaInst>(llvm::GetPointerBaseWithConstantOffset(address, place.offset, layout));
    return place;
  }
};

// The load of a whole word that LLVM passes by value, through a temporary.
inline llvm::LoadInst *wordIn(llvm::Value *passed) {
  auto *cast = llvm::dyn_cast<llvm::LoadInst>(passed);
  auto *store = cast ? llvm::dyn_cast_or_null<llvm::StoreInst>(cast->getPrevNode()) : nullptr;
  auto *word = store && store->getPointerOperand() == cast->getPointerOperand()
                   ? llvm::dyn_cast<llvm::LoadInst>(store->getValueOperand())
                   : nullptr;
  return word && word->getType()->isIntegerTy(64) && word->isSimple() ? word : nullptr;
}

// The stores to each element of the array, or none if it is not filled just once.
inline llvm::SmallVector<llvm::StoreInst *> fillingOf(llvm::Value *array, unsigned count) {
  const llvm::DataLayout &layout = llvm::cast<llvm::Instruction>(array)->getDataLayout();
  llvm::SmallVector<llvm::StoreInst *> stores(count);
  for (llvm::User *address : array->users())
    for (llvm::User *user : address->users())
      if (auto *store = llvm::dyn_cast<llvm::StoreInst>(user); store && store->getPointerOperand() == address) {
        uint64_t entry = FramePlace::of(address, layout).offset / 8;
        if (entry >= count || std::exchange(stores[entry], store))
          return {};
      }
  return llvm::is_contained(stores, nullptr) ? decltype(stores)() : stores;
}

// Whether the slot has at `end` what it had at `start`.
inline bool staysSame(llvm::AllocaInst *slot, llvm::Instruction *start, llvm::Instruction *end) {
  for (llvm::Instruction *between = start; between != end; between = between->getNextNode()) {
    if (!between)
      return false;
    auto *store = llvm::dyn_cast<llvm::StoreInst>(between);
    auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(between);
    llvm::Value *written = store ? store->getPointerOperand() : copy ? copy->getDest() : nullptr;
    auto *other = llvm::dyn_cast_or_null<llvm::AllocaInst>(written ? llvm::getUnderlyingObject(written) : nullptr);
    if (between->mayWriteToMemory() && (!other || other == slot))
      return false;
  }
  return true;
}

inline void eraseStore(llvm::StoreInst *store) {
  llvm::Value *address = store->getPointerOperand();
  store->eraseFromParent();
  llvm::RecursivelyDeleteTriviallyDeadInstructions(address);
}

// The host's copy of the kernel takes each word too, and uses none.
inline void dropWord(llvm::LoadInst *passed) {
  for (llvm::Use &use : llvm::make_early_inc_range(passed->uses())) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
    llvm::Function *kernel = call ? call->getCalledFunction() : nullptr;
    if (kernel && kernel->hasLocalLinkage() && !kernel->isVarArg() && kernel->getArg(use.getOperandNo())->use_empty())
      use.set(llvm::Constant::getNullValue(passed->getType()));
  }
  if (!passed->use_empty() || !llvm::isa<llvm::AllocaInst>(passed->getPointerOperand()) ||
      !passed->getPointerOperand()->hasNUses(2))
    return;
  auto *store = llvm::cast<llvm::StoreInst>(passed->getPrevNode());
  llvm::Value *word = store->getValueOperand();
  passed->eraseFromParent();
  eraseStore(store);
  llvm::RecursivelyDeleteTriviallyDeadInstructions(word);
}

inline bool copyWords(llvm::Value *array, unsigned count) {
  constexpr unsigned FEWEST_WORDS = 3;
  auto stores = fillingOf(array, count);
  const llvm::DataLayout &layout = llvm::cast<llvm::Instruction>(array)->getDataLayout();
  auto sourceOf = [&](unsigned entry) {
    llvm::LoadInst *word = entry < stores.size() ? wordIn(stores[entry]->getValueOperand()) : nullptr;
    FramePlace place = word ? FramePlace::of(word->getPointerOperand(), layout) : FramePlace();
    return place.slot && staysSame(place.slot, word, stores[entry]) ? place : FramePlace();
  };
  bool hasCopied = false;
  for (unsigned first = 0, end; first < stores.size(); first = end) {
    FramePlace start = sourceOf(first), next;
    for (end = first + 1; start.slot && (next = sourceOf(end)).slot == start.slot; ++end)
      if (next.offset != start.offset + 8 * (end - first))
        break;
    if (end - first < FEWEST_WORDS || !staysSame(start.slot, stores[first], stores[end - 1]))
      continue;
    llvm::IRBuilder<> builder(stores[end - 1]);
    builder.CreateMemCpy(stores[first]->getPointerOperand(), llvm::Align(8),
                         builder.CreatePtrAdd(start.slot, builder.getInt64(start.offset)), llvm::Align(1),
                         8 * (end - first));
    for (unsigned entry = first; entry < end; ++entry) {
      auto *passed = llvm::cast<llvm::LoadInst>(stores[entry]->getValueOperand());
      eraseStore(stores[entry]);
      dropWord(passed);
    }
    hasCopied = true;
  }
  return hasCopied;
}

// LLVM fills an array of mappers even where it passes none.
inline void dropUnread(llvm::AllocaInst &array) {
  auto *type = llvm::dyn_cast<llvm::ArrayType>(array.getAllocatedType());
  auto isOnlyStoredTo = [](llvm::User *address) {
    auto *store = address->hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(address->user_back()) : nullptr;
    return llvm::isa<llvm::GetElementPtrInst>(address) && store && store->getValueOperand() != address;
  };
  if (type && llvm::all_of(array.users(), isOnlyStoredTo))
    llvm::for_each(fillingOf(&array, type->getNumElements()), eraseStore);
}

inline bool compactLaunches(llvm::Module &module) {
  bool hasCopied = false;
  for (llvm::Function &function : module) {
    llvm::SmallVector<llvm::AllocaInst *> arrays, mappers;
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        if (slot->getName().starts_with(".offload_baseptrs") || slot->getName().starts_with(".offload_ptrs"))
          arrays.push_back(slot);
        if (slot->getName().starts_with(".offload_mappers"))
          mappers.push_back(slot);
      }
    for (llvm::AllocaInst *array : arrays)
      hasCopied |= copyWords(array, array->getAllocatedType()->getArrayNumElements());
    llvm::for_each(mappers, [](llvm::AllocaInst *array) { dropUnread(*array); });
  }
  return hasCopied;
}

} // namespace offload
