// Makes a function into a pass that flang loads with -fpass-plugin. It runs before flang optimises or, if the plugin
// defines REVISES_LAST, after the last optimisation that the module will ever see.
#pragma once

#include "../../runtime/abi.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

#include <type_traits>

namespace {

using namespace llvm;

void revise(Module &module);

struct Revision : PassInfoMixin<Revision> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    revise(module);
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

// The type that LLVM has for one that `abi.h` uses.
template <typename T> Type *typeOf(LLVMContext &context) {
  if constexpr (std::is_void_v<T>) {
    return Type::getVoidTy(context);
  } else if constexpr (std::is_pointer_v<T>) {
    return PointerType::getUnqual(context);
  } else if constexpr (std::is_same_v<T, span>) {
    return StructType::get(typeOf<decltype(span::begin)>(context), typeOf<decltype(span::end)>(context));
  } else {
    static_assert(std::is_integral_v<T> && !std::is_same_v<T, bool>);
    return Type::getIntNTy(context, 8 * sizeof(T));
  }
}

template <typename Function> struct Signature;
template <typename Result, typename... Parameters> struct Signature<Result(Parameters...)> {
  static FunctionType *get(LLVMContext &context) {
    return FunctionType::get(typeOf<Result>(context), {typeOf<Parameters>(context)...}, false);
  }
};

struct RuntimeFunction {
  StringRef symbol;
  FunctionType *(*type)(LLVMContext &);
};

// Each takes a name that `abi.h` declares, and does not compile with any other.
#define SYMBOL(name) (static_cast<void>(sizeof(&::name)), StringRef(OFFLOAD_PREFIX #name))
#define RUNTIME(name) (RuntimeFunction{SYMBOL(name), Signature<decltype(::name)>::get})

inline CallInst *callRuntime(IRBuilder<> &builder, RuntimeFunction callee, ArrayRef<Value *> arguments) {
  Module *module = builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module->getOrInsertFunction(callee.symbol, callee.type(builder.getContext())), arguments);
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "offload-flang", "", [](PassBuilder &passes) {
#ifdef REVISES_LAST
            passes.registerOptimizerLastEPCallback(
                [](ModulePassManager &manager, OptimizationLevel, ThinOrFullLTOPhase phase) {
                  if (phase == ThinOrFullLTOPhase::None)
                    manager.addPass(Revision());
                });
#else
            passes.registerPipelineStartEPCallback(
                [](ModulePassManager &manager, OptimizationLevel) { manager.addPass(Revision()); });
#endif
          }};
}
