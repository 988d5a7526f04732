// The second half of `omp-repair-binding-tables`: the linker fills a device's tables of bindings.
//
// Each file that uses a type has a copy of its table, and cannot tell whether a device has a procedure of another
// file. So the copy names a stand-in, which is weak and stops the kernel. A file that gives the device a procedure,
// which any type may have as a binding, defines the stand-in as a call of it.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace offload {

inline void findProcedures(llvm::Constant *part, llvm::SetVector<llvm::Function *> &found) {
  if (auto *procedure = llvm::dyn_cast<llvm::Function>(part))
    found.insert(procedure);
  else if (!llvm::isa<llvm::GlobalValue>(part))
    for (llvm::Value *inner : part->operands())
      findProcedures(llvm::cast<llvm::Constant>(inner), found);
}

inline llvm::Function *defineStandIn(llvm::Function &procedure) {
  auto linkage = procedure.isDeclaration() ? llvm::Function::WeakAnyLinkage : llvm::Function::ExternalLinkage;
  auto *standIn = llvm::Function::Create(procedure.getFunctionType(), linkage, procedure.getName() + "__binding",
                                         procedure.getParent());
  standIn->setAttributes(procedure.getAttributes());
  standIn->setVisibility(llvm::Function::HiddenVisibility);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(procedure.getContext(), "", standIn));
  if (procedure.isDeclaration()) {
    builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
    builder.CreateUnreachable();
    return standIn;
  }
  llvm::SmallVector<llvm::Value *> arguments(llvm::make_pointer_range(standIn->args()));
  llvm::CallInst *call = builder.CreateCall(&procedure, arguments);
  call->setIsNoInline();
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  return standIn;
}

inline bool linkBindings(llvm::Module &module) {
  if (!module.getModuleFlag("openmp-device"))
    return false;
  llvm::SmallVector<llvm::GlobalVariable *> tables;
  llvm::SetVector<llvm::Function *> procedures;
  for (llvm::GlobalVariable &global : module.globals())
    if (global.hasInitializer() && global.getName().contains("EXvX")) {
      tables.push_back(&global);
      findProcedures(global.getInitializer(), procedures);
    }
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && function.getName().starts_with("_QM"))
      procedures.insert(&function);
  llvm::ValueToValueMapTy standIns;
  for (llvm::Function *procedure : procedures) {
    llvm::Function *standIn = procedure->hasExternalLinkage() ? defineStandIn(*procedure) : nullptr;
    if (procedure->isDeclaration() && standIn)
      standIns[procedure] = standIn;
  }
  for (llvm::GlobalVariable *table : tables)
    table->setInitializer(llvm::MapValue(table->getInitializer(), standIns));
  return !procedures.empty();
}

} // namespace offload
