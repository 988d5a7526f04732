// Moves a local variable of a GPU's code out of its thread's frame.
#pragma once

#include "calls.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace offload {

inline llvm::SmallVector<llvm::AllocaInst *> localsOf(llvm::Function &function) {
  llvm::SmallVector<llvm::AllocaInst *> locals;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      locals.push_back(local);
  return locals;
}

// None if only the running program knows.
inline std::optional<uint64_t> bytesOf(llvm::AllocaInst &local) {
  auto size = local.getAllocationSize(local.getDataLayout());
  return size ? std::optional(size->getFixedValue()) : std::nullopt;
}

// Whether all that `user` does with the address is to reach the bytes there.
inline bool onlyAccesses(llvm::User &user, llvm::Value &address) {
  if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&user))
    return store->getValueOperand() != &address;
  return llvm::isa<llvm::LoadInst, llvm::MemIntrinsic, llvm::LifetimeIntrinsic>(user);
}

// Whether a generic pointer can stand for the address. On AMD's GPUs a frame has an address space of its own.
inline bool isMovable(llvm::Value &address) {
  return address.getType()->getPointerAddressSpace() == 0 || llvm::all_of(address.users(), [&](llvm::User *user) {
           return llvm::isa<llvm::GetElementPtrInst>(user)
                      ? isMovable(*user)
                      : llvm::isa<llvm::AddrSpaceCastInst>(user) || onlyAccesses(*user, address);
         });
}

// Gives the uses of a movable address to `other`, a generic pointer.
inline void redirectUses(llvm::Value &address, llvm::Value &other) {
  bool changesSpace = address.getType() != other.getType();
  for (llvm::User *user : llvm::SmallSetVector<llvm::User *, 8>(address.user_begin(), address.user_end())) {
    auto *instruction = llvm::cast<llvm::Instruction>(user);
    if (llvm::isa<llvm::LifetimeIntrinsic>(user)) {
      instruction->eraseFromParent();
    } else if (changesSpace && llvm::isa<llvm::AddrSpaceCastInst>(user)) {
      instruction->replaceAllUsesWith(&other);
      instruction->eraseFromParent();
    } else if (changesSpace && llvm::isa<llvm::GetElementPtrInst>(user)) {
      llvm::Instruction *moved = instruction->clone();
      moved->setOperand(0, &other);
      moved->mutateType(other.getType());
      moved->insertBefore(instruction->getIterator());
      redirectUses(*instruction, *moved);
      instruction->eraseFromParent();
    } else {
      user->replaceUsesOfWith(&address, &other);
      if (auto *block = llvm::dyn_cast<llvm::MemIntrinsic>(user)) {
        llvm::SmallVector<llvm::Type *> types{block->getRawDest()->getType(), block->getLength()->getType()};
        if (auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
          types.insert(types.begin() + 1, copy->getRawSource()->getType());
        block->setCalledFunction(
            llvm::Intrinsic::getOrInsertDeclaration(block->getModule(), block->getIntrinsicID(), types));
      }
    }
  }
}

// Calls a function of the OpenMP device runtime, or of `runtime/gpu/`.
inline llvm::Value *callLibrary(llvm::IRBuilder<> &builder, llvm::StringRef name, llvm::Type *result,
                                llvm::ArrayRef<llvm::Value *> arguments) {
  auto types = llvm::map_to_vector(arguments, [](llvm::Value *argument) { return argument->getType(); });
  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  llvm::CallInst *call =
      builder.CreateCall(module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), arguments);
  // A call that may be inlined must have a line, if its function has any.
  if (llvm::DISubprogram *scope = call->getFunction()->getSubprogram(); scope && !call->getDebugLoc())
    call->setDebugLoc(llvm::DILocation::get(module.getContext(), 0, 0, scope));
  return call;
}

// A variable in the frame of the builder's function, by a generic pointer.
inline llvm::Value *createLocal(llvm::IRBuilder<> &builder, llvm::Type *type, llvm::Value *count = nullptr) {
  llvm::AllocaInst *local = builder.CreateAlloca(type, count);
  local->setAlignment(llvm::Align(count ? 16 : 8));
  return builder.CreateAddrSpaceCast(local, builder.getPtrTy());
}

} // namespace offload
