// `omp-repair-gpu-heap`: Fortran's code on a GPU uses the heap of `runtime/gpu/heap.c`, and spares it small
// temporaries.
//
// flang calls `malloc` and never looks at the result, though a GPU's heap is small. AMD's never frees.
#pragma once

#include "../../runtime/abi.h"
#include "gpu_locals.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

namespace offload {

// `omp-gpu-externals` gives it to the functions that `runtime/gpu/fortran.cpp` has.
constexpr llvm::StringLiteral inLibrary = "offload-opt-in-library";

// Whether a function of Fortran's runtime gives its first argument storage that lasts for one statement.
inline bool makesTemporary(llvm::StringRef name) {
  if (!name.consume_front("_FortranA") || name == "SizeDim" || name == "LboundDim")
    return false;
  llvm::StringRef starts[] = {"Adjust", "CopyInAssign", "Cshift", "Eoshift", "Findloc", "Matmul",
                              "Maxloc", "Minloc",       "Pack",   "Repeat",  "Reshape", "Spread",
                              "Trim",   "Transpose",    "Unpack", "Transfer"};
  return name.ends_with("Dim") || llvm::any_of(starts, [&](llvm::StringRef start) { return name.starts_with(start); });
}

// Each such call gets bytes of the frame, which our library takes if they suffice. The function frees each result
// before it makes that call again, and now passes over these bytes when it does.
inline void offerFrame(llvm::Function &function) {
  llvm::SmallVector<llvm::CallInst *> makers, frees;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee && makesTemporary(callee->getName()) && callee->hasFnAttribute(inLibrary))
      makers.push_back(call);
    else if (callee && callee->getName() == "free" && call->arg_size() == 1)
      frees.push_back(call);
  }
  if (makers.empty())
    return;
  llvm::IRBuilder<> builder(&*function.getEntryBlock().begin());
  llvm::Value *bytes = builder.getInt64(makers.size() * OFFERED_BYTES);
  llvm::Value *offered = createLocal(builder, builder.getInt8Ty(), bytes);
  for (auto [number, call] : llvm::enumerate(makers)) {
    builder.SetInsertPoint(call);
    builder.CreateStore(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), offered, number * OFFERED_BYTES),
                        call->getArgOperand(0));
  }
  for (llvm::CallInst *call : frees) {
    builder.SetInsertPoint(call);
    llvm::Value *block = call->getArgOperand(0);
    llvm::Value *isOffered = builder.CreateICmpULT(builder.CreatePtrDiff(builder.getInt8Ty(), block, offered), bytes);
    call->setArgOperand(0, builder.CreateSelect(isOffered, llvm::Constant::getNullValue(block->getType()), block));
  }
}

// A local descriptor with no room for a derived type has none. Once LLVM knows that, our library's walks through
// structures, with their heap and stack, stay out of the kernel.
inline void tellOfIntrinsicTypes(llvm::Function &function) {
  enum { TypeField = 4, FieldsOfArray = 8, StructureCode = 42 };
  // Their descriptors have all been established.
  llvm::StringRef choosers[] = {"Assign", "Allocate", "Deallocate", "shift",     "Pack",
                                "Unpack", "Reshape",  "Spread",     "Transpose", "Push"};
  llvm::StringRef name = function.getName();
  if (!function.hasFnAttribute(inLibrary) || name.contains("Copy") || name.contains("Init") ||
      llvm::none_of(choosers, [&](llvm::StringRef part) { return name.contains(part); }))
    return;
  for (llvm::CallInst *call : callsOf(&function)) {
    llvm::IRBuilder<> builder(call);
    for (llvm::Value *argument : call->args()) {
      auto *local = llvm::dyn_cast<llvm::AllocaInst>(argument->stripPointerCasts());
      auto *type = local ? llvm::dyn_cast<llvm::StructType>(local->getAllocatedType()) : nullptr;
      if (!type || !type->isLiteral() || type->getNumElements() < FieldsOfArray - 1 ||
          type->getNumElements() > FieldsOfArray)
        continue;
      llvm::Value *code = builder.CreateLoad(builder.getInt8Ty(), builder.CreateStructGEP(type, argument, TypeField));
      builder.CreateAssumption(builder.CreateICmpNE(code, builder.getInt8(StructureCode)));
    }
  }
}

inline bool redirectHeap(llvm::Module &module) {
  llvm::for_each(module, tellOfIntrinsicTypes);
  llvm::for_each(module, offerFrame);
  llvm::TargetLibraryInfoImpl ofHost(llvm::Triple("x86_64-pc-linux-gnu"));
  for (auto [theirs, ours] :
       {std::pair("malloc", OFFLOAD_PREFIX "gpu_allocate"), {"free", OFFLOAD_PREFIX "gpu_free"}}) {
    llvm::Function *function = module.getFunction(theirs);
    if (!function || !function->isDeclaration())
      continue;
    // With these, LLVM still removes a block that it can do without.
    llvm::inferNonMandatoryLibFuncAttrs(*function, llvm::TargetLibraryInfo(ofHost));
    function->removeFnAttr(llvm::Attribute::WillReturn);
    function->addFnAttr("alloc-family", "offload-opt");
    function->setName(ours);
  }
  return true;
}

} // namespace offload
