// `omp-repair-linked-variables`: device code finds a `declare target link` variable through its pointer.
//
// The runtime keeps that pointer right. LLVM 22 uses it only in a kernel that maps the variable, and gives all other
// device code a copy that nothing ever updates.
//
// Another file cannot tell how a variable is declared. It asks a weak constant where the address is kept, and the
// variable's own file overrules the answer. For any other variable, a GPU's link folds both loads away.
#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

namespace offload {

inline llvm::GlobalVariable *definePointerTo(llvm::GlobalVariable &pointee, llvm::GlobalValue::LinkageTypes linkage,
                                             const llvm::Twine &name) {
  auto *type = llvm::PointerType::getUnqual(pointee.getContext());
  auto *pointer = new llvm::GlobalVariable(*pointee.getParent(), type, /*isConstant=*/true, linkage,
                                           llvm::ConstantExpr::getPointerCast(&pointee, type), name);
  if (!pointer->hasLocalLinkage())
    pointer->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return pointer;
}

// Makes each function that names the variable load its address, so many times over, from `start`.
inline void reachThrough(llvm::GlobalVariable &variable, llvm::function_ref<llvm::Value *()> start, int loads) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::Function *, llvm::Value *> addresses;
  llvm::Value *first = nullptr;
  for (llvm::Use *use : llvm::to_vector(llvm::make_pointer_range(variable.uses()))) {
    auto *user = llvm::dyn_cast<llvm::Instruction>(use->getUser());
    if (!user)
      continue;
    llvm::Value *&address = addresses[user->getFunction()];
    if (!address) {
      llvm::IRBuilder<> builder(&*user->getFunction()->getEntryBlock().getFirstInsertionPt());
      address = first = first ? first : start();
      for (int count = 0; count < loads; ++count)
        address = builder.CreateLoad(builder.getPtrTy(), address);
      address = builder.CreateAddrSpaceCast(address, variable.getType());
    }
    use->set(address);
  }
}

inline bool followLinks(llvm::Module &module) {
  if (!module.getModuleFlag("openmp-device"))
    return false;
  for (llvm::GlobalVariable *variable : llvm::to_vector(llvm::make_pointer_range(module.globals()))) {
    std::string name = variable->getName().str(), holder = name + "__holder";
    if (llvm::GlobalVariable *pointer = module.getNamedGlobal(name + "_decl_tgt_ref_ptr")) {
      reachThrough(*variable, [&] { return pointer; }, 1);
      if (variable->hasExternalLinkage() && !variable->isDeclaration())
        definePointerTo(*pointer, llvm::GlobalValue::ExternalLinkage, holder);
    } else if (variable->isDeclaration() && !variable->isConstant() && variable->getName().starts_with("_QM")) {
      auto defineHolder = [&] {
        auto *own = definePointerTo(*variable, llvm::GlobalValue::PrivateLinkage, name + "__address");
        return definePointerTo(*own, llvm::GlobalValue::WeakAnyLinkage, holder);
      };
      reachThrough(*variable, defineHolder, 2);
    }
  }
  return true;
}

} // namespace offload
