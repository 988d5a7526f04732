// Which of a routine's addresses may be in data that is kept.
//
// The runtime keeps only what a launch maps, if that has more than 16 bytes and holds no pointer or descriptor.
#pragma once

#include "callees.h"

namespace {

class Storage {
public:
  Storage(Function &function, Callees &callees) : function(function), callees(callees) {}

  bool mayBeKept(Value *address) {
    if (isa<ConstantPointerNull, UndefValue>(address))
      return false;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(address, objects, nullptr, 16);
    return any_of(objects, [&](const Value *object) {
      auto [known, isNew] = answers.try_emplace(object);
      if (isNew)
        known->second = mayKeepObject(const_cast<Value *>(object));
      return known->second;
    });
  }

  // A load, a store or a copy that only a pointer or a descriptor can take part in.
  static bool movesPointers(Instruction &access) {
    if (isa<LoadInst, StoreInst>(access) && getLoadStoreType(&access)->isPtrOrPtrVectorTy())
      return true;
    MDNode *tag = access.getMetadata(LLVMContext::MD_tbaa);
    auto *type = tag && tag->getNumOperands() > 1 ? dyn_cast<MDNode>(tag->getOperand(1)) : nullptr;
    return type && type->getNumOperands() > 0 && type->getOperand(0).equalsStr("descriptor member");
  }

private:
  static constexpr uint64_t LARGEST_SCALAR = 16;

  bool mayKeepObject(Value *object) {
    const DataLayout &layout = function.getDataLayout();
    if (auto *global = dyn_cast<GlobalVariable>(object)) {
      // Another file's view of a common block may be longer.
      bool isSmall = global->getValueType()->isSized() && !global->hasCommonLinkage() &&
                     layout.getTypeAllocSize(global->getValueType()) <= LARGEST_SCALAR &&
                     !(global->isDeclaration() && global->getValueType()->isArrayTy());
      return !global->isConstant() && !isOurs(global) && !isSmall && !isBookkeeping(global->getValueType());
    }
    // What has come into being in this call of the routine can be kept only once that has launched.
    if (auto *slot = dyn_cast<AllocaInst>(object)) {
      auto size = slot->getAllocationSize(layout);
      return callees.mayLaunch(function) && !(size && *size <= LARGEST_SCALAR) &&
             !isBookkeeping(slot->getAllocatedType()) && escapes(slot);
    }
    auto *call = dyn_cast<CallBase>(object);
    if (call && call->getCalledOperand()->getName() == "malloc")
      return callees.mayLaunch(function);
    return !isa<ConstantPointerNull, UndefValue, Function>(object);
  }

  // A descriptor, a list of addresses, or the arguments of a launch.
  static bool isBookkeeping(Type *type) {
    if (auto *array = dyn_cast<ArrayType>(type))
      return isBookkeeping(array->getElementType());
    auto *structure = dyn_cast<StructType>(type);
    if (!structure || structure->getNumElements() == 0)
      return type->isPointerTy();
    ArrayRef<Type *> fields = structure->elements();
    bool isDescriptor = structure->isLiteral() && fields.size() >= 7 && fields[0]->isPointerTy() &&
                        fields[1]->isIntegerTy(64) && fields[2]->isIntegerTy(32) && fields[6]->isIntegerTy(8);
    return isDescriptor || isLaunchArguments(structure) || all_of(fields, isBookkeeping);
  }

  static bool isLaunchArguments(Type *type) {
    auto *structure = dyn_cast<StructType>(type);
    return structure && structure->hasName() && structure->getName().starts_with("struct.__tgt_kernel_arguments");
  }

  // Whether a launch could come by the address. No attribute is trusted, as `captures(none)` says nothing of maps.
  bool escapes(AllocaInst *slot) {
    SetVector<Value *> addresses;
    addresses.insert(slot);
    for (size_t next = 0; next < addresses.size(); ++next)
      for (Use &use : addresses[next]->uses()) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
          addresses.insert(user);
        else if (!staysWith(use))
          return true;
      }
    return false;
  }

  bool staysWith(Use &use) {
    if (auto *store = dyn_cast<StoreInst>(use.getUser()); store && use.getOperandNo() == 0) {
      auto *holder = dyn_cast<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
      return holder && isLaunchArguments(holder->getAllocatedType());
    }
    auto *call = dyn_cast<CallBase>(use.getUser());
    if (!call || isa<MemIntrinsic, LifetimeIntrinsic>(call))
      return call || isa<LoadInst, StoreInst, ICmpInst>(use.getUser());
    Callee kind = callees.kindOf(*call);
    return kind == Callee::Directive || kind == Callee::KernelStores ||
           (kind == Callee::Known && call->getCalledOperand()->getName().starts_with("_FortranAio"));
  }

  Function &function;
  Callees &callees;
  DenseMap<const Value *, bool> answers;
};

} // namespace
