// What each module gets to reach the runtime: its image's `residency_image`, the calls through that, and, if it
// launches, the runtime itself.
#pragma once

#include "../plugin.h"

#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

__asm__(".section .rodata\n"
        "offload_residency_start: .incbin \"" RESIDENCY "\"\n"
        "offload_residency_end:\n"
        ".previous");
extern "C" [[gnu::visibility("hidden")]] const char offload_residency_start[], offload_residency_end[];

namespace {

// The routines that take part are in a section of this name, whose ends the linker gives names to.
constexpr StringLiteral TEXT_SECTION = OFFLOAD_PREFIX "text";

class Image {
public:
  explicit Image(Module &module)
      : module(module), context(module.getContext()), pointer(PointerType::getUnqual(context)) {
    auto end = [&](StringRef which) {
      auto *symbol = new GlobalVariable(module, Type::getInt8Ty(context), true, GlobalValue::ExternalLinkage, nullptr,
                                        which + TEXT_SECTION);
      symbol->setVisibility(GlobalValue::HiddenVisibility);
      return symbol;
    };
    Constant *start = ConstantStruct::getAnon({ConstantInt::get(Type::getInt8Ty(context), 0),
                                               ConstantPointerNull::get(pointer), end("__start_"), end("__stop_")});
    state = new GlobalVariable(module, start->getType(), false, GlobalValue::LinkOnceODRLinkage, start,
                               SYMBOL(residency_image));
    share(*state);
    // Before the program's own constructors, which may call Fortran.
    list(joining("load", true), ".init_array.00100");
    list(joining("unload", false), ".fini_array.00100");
  }

  Value *isKeeping(IRBuilder<> &builder) {
    return builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), state));
  }

  // It keeps the general registers, so that a call which is never made costs its caller next to nothing. It cannot keep
  // the vector registers: LLVM would restore them, and then clear their upper halves.
  Function *teller() {
    if (tell)
      return tell;
    FunctionType *type = Signature<std::remove_pointer_t<decltype(residency::tell)>>::get(context);
    tell = define(type, "offload_opt.tell");
    tell->setCallingConv(CallingConv::PreserveMost);
    IRBuilder<> builder(&tell->getEntryBlock());
    Value *runtime = entryPoint(builder, offsetof(residency, tell), [&] { builder.CreateRetVoid(); });
    builder.CreateCall(type, runtime, {tell->getArg(0), tell->getArg(1)});
    builder.CreateRetVoid();
    return tell;
  }

  void redirect(CallBase &launch, bool takesPart) {
    if (!launchers[0] && !launchers[1]) {
      // flang has no use of its own for an assembler.
      InitializeNativeTargetAsmParser();
      module.appendModuleInlineAsm(StringRef(offload_residency_start, offload_residency_end - offload_residency_start));
    }
    Function *&function = launchers[takesPart];
    if (!function) {
      FunctionCallee libomptarget(launch.getFunctionType(), launch.getCalledOperand());
      function = define(launch.getFunctionType(), "offload_opt.launch");
      SmallVector<Value *> arguments(make_pointer_range(function->args()));
      IRBuilder<> builder(&function->getEntryBlock());
      Value *own = entryPoint(builder, offsetof(residency, launch),
                              [&] { builder.CreateRet(builder.CreateCall(libomptarget, arguments)); });
      arguments.append({libomptarget.getCallee(), builder.getInt32(takesPart)});
      FunctionType *type = Signature<std::remove_pointer_t<decltype(residency::launch)>>::get(context);
      builder.CreateRet(builder.CreateCall(type, own, arguments));
    }
    launch.setCalledOperand(function);
  }

  // A `struct mpi_queries`.
  Constant *mpiQueries() {
    if (queries)
      return queries;
    SmallVector<Constant *> functions;
    for (StringRef name : {"mpi_type_get_extent_", "mpi_type_get_true_extent_", "mpi_comm_size_", "mpi_comm_rank_",
                           "mpi_comm_test_inter_"})
      functions.push_back(weak(name, FunctionType::get(Type::getVoidTy(context), true)));
    return queries = constant(ConstantStruct::getAnon(functions));
  }

  // LLVM makes each value once, so equal ones share their storage.
  Constant *constant(Constant *value) {
    GlobalVariable *&global = constants[value];
    if (!global) {
      global =
          new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value, "offload_opt.steps");
      global->setAlignment(Align(isa<ConstantStruct>(value) ? alignof(void *) : alignof(step)));
    }
    return global;
  }

private:
  // A link keeps one for each image.
  void share(GlobalObject &object) {
    object.setLinkage(GlobalValue::LinkOnceODRLinkage);
    object.setVisibility(GlobalValue::HiddenVisibility);
    object.setComdat(module.getOrInsertComdat(object.getName()));
  }

  // flang would put a constructor in `.ctors`, which lld does not run.
  void list(Function *function, StringRef section) {
    auto *entry =
        new GlobalVariable(module, pointer, false, GlobalValue::PrivateLinkage, function, "offload_opt.entry");
    entry->setSection(section);
    entry->setComdat(function->getComdat());
    entry->setAlignment(Align(alignof(void *)));
    appendToCompilerUsed(module, {entry});
  }

  Function *define(FunctionType *type, const Twine &name) {
    Function *function = Function::Create(type, GlobalValue::InternalLinkage, name, module);
    function->addFnAttr(Attribute::NoInline);
    function->setUWTableKind(UWTableKind::Default);
    BasicBlock::Create(context, "", function);
    return function;
  }

  Constant *weak(StringRef name, FunctionType *type) {
    GlobalValue *known = module.getNamedValue(name);
    return known ? known : Function::Create(type, GlobalValue::ExternalWeakLinkage, name, module);
  }

  // The builder goes on where the address is not null, and `otherwise` ends the other way.
  void unlessNull(IRBuilder<> &builder, Value *address, function_ref<void()> otherwise) {
    Function *function = builder.GetInsertBlock()->getParent();
    BasicBlock *there = BasicBlock::Create(context, "", function), *missing = BasicBlock::Create(context, "", function);
    builder.CreateCondBr(builder.CreateIsNull(address), missing, there);
    builder.SetInsertPoint(missing);
    otherwise();
    builder.SetInsertPoint(there);
  }

  Value *entryPoint(IRBuilder<> &builder, size_t offset, function_ref<void()> withoutRuntime) {
    auto load = [&](Value *base, size_t offset) {
      return builder.CreateLoad(pointer, builder.CreatePtrAdd(base, builder.getInt64(offset)));
    };
    Value *runtime = load(state, offsetof(struct residency_image, runtime));
    unlessNull(builder, runtime, withoutRuntime);
    return load(runtime, offset);
  }

  Function *joining(StringRef name, bool isLoaded) {
    Function *function = define(FunctionType::get(Type::getVoidTy(context), false), OFFLOAD_PREFIX "residency_" + name);
    share(*function);
    // The section must be there, even in an image none of whose routines takes part.
    function->setSection(TEXT_SECTION);
    RuntimeFunction join = RUNTIME(residency_join);
    Constant *address = weak(join.symbol, join.type(context));
    IRBuilder<> builder(&function->getEntryBlock());
    unlessNull(builder, address, [&] { builder.CreateRetVoid(); });
    builder.CreateCall(join.type(context), address, {state, builder.getInt32(isLoaded)});
    builder.CreateRetVoid();
    return function;
  }

  Module &module;
  LLVMContext &context;
  PointerType *pointer;
  GlobalVariable *state;
  Function *tell = nullptr;
  Function *launchers[2] = {};
  Constant *queries = nullptr;
  DenseMap<Constant *, GlobalVariable *> constants;
};

} // namespace
