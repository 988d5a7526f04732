// Makes the CPU device's code call `runtime/tools/sanitize/` before each access to memory that may be mapped, or
// the host's. It runs before LLVM optimises, so each access is one that the source makes, and has its line.

#include "plugin.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <map>

namespace {

bool isCallOf(Value *value, StringRef prefix) {
  auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with(prefix);
}

// What is stored at `offset` of a structure that flang fills once, to pass it to an outlined region.
Value *storedAt(Value *address, int64_t offset, const DataLayout &layout) {
  for (User *user : address->users()) {
    auto *store = dyn_cast<StoreInst>(user);
    if (store && store->getPointerOperand() == address && offset == 0)
      return store->getValueOperand();
    APInt step(64, 0);
    if (auto *field = dyn_cast<GEPOperator>(user); field && field->accumulateConstantOffset(layout, step))
      if (Value *found = storedAt(field, offset - step.getSExtValue(), layout))
        return found;
  }
  return nullptr;
}

// Whether LLVM made the function of a construct's region, so that it takes nothing of the user's directly.
bool isOutlined(Function *function) {
  return function->getName().contains("..omp_par") || function->getName().starts_with("omp_taskloop_dup");
}

Value *originOf(Value *pointer, const DataLayout &layout);

// The structure in which the one place that runs an outlined region gives it its variables.
Value *capturesOf(Function *region, const DataLayout &layout) {
  auto *call = region->hasOneUse() ? dyn_cast<CallInst>(region->user_back()) : nullptr;
  if (!call)
    return nullptr;
  if (call->getCalledOperand() == region)
    return call->getArgOperand(call->arg_size() - 1);
  if (isCallOf(call, SYMBOL(cpu_teams)))
    return call->getArgOperand(1);
  return isCallOf(call, SYMBOL(cpu_parallel)) ? storedAt(originOf(call->getArgOperand(7), layout), 0, layout) : nullptr;
}

// The object that a pointer is into, followed out of the regions that have captured it.
Value *originOf(Value *pointer, const DataLayout &layout) {
  Value *object = getUnderlyingObject(pointer, 0);
  auto *load = dyn_cast<LoadInst>(object);
  int64_t offset = 0;
  auto *captures =
      load ? dyn_cast<Argument>(GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout)) : nullptr;
  if (!captures || !isOutlined(captures->getParent()))
    return object;
  Value *structure = capturesOf(captures->getParent(), layout);
  Value *stored = structure ? storedAt(originOf(structure, layout), offset, layout) : nullptr;
  return stored && stored->getType()->isPointerTy() ? originOf(stored, layout) : object;
}

// Whether the object is a task of libomp's, or the list of variables that one starts with.
bool isOfTask(Value *object) {
  if (auto *load = dyn_cast<LoadInst>(object))
    object = load->getPointerOperand()->stripPointerCasts();
  if (auto *argument = dyn_cast<Argument>(object))
    return isOutlined(argument->getParent()) &&
           any_of(argument->getParent()->users(), [](User *user) { return isCallOf(user, "__kmpc_"); });
  return isCallOf(object, "__kmpc_");
}

bool needsCheck(Value *address, const DataLayout &layout) {
  Value *object = originOf(address, layout);
  if (auto *global = dyn_cast<GlobalVariable>(object))
    return !global->isConstant();
  if (auto *argument = dyn_cast<Argument>(object); argument && isOutlined(argument->getParent()))
    return false;
  return !isa<AllocaInst>(object) && !isCallOf(object, "malloc") && !isOfTask(object);
}

// Follows values through a kernel's own variables and temporaries, whose accesses have no checks.
class Copies {
public:
  explicit Copies(Module &module) : layout(module.getDataLayout()) {
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        for (Use &operand : instruction.operands())
          if (Value *variable = operand->getType()->isPointerTy() ? variableAt(operand) : nullptr)
            note(variable, operand);
  }

  // Whether the value is only stored in what may be mapped data, perhaps by way of such variables. Gathers the stores.
  bool isOnlyCopied(LoadInst *value, SmallPtrSetImpl<Value *> &seen, SmallVectorImpl<StoreInst *> &stores) {
    return all_of(value->users(), [&](User *user) {
      auto *store = dyn_cast<StoreInst>(user);
      if (!store || value->getType()->isPointerTy())
        return false;
      Value *variable = variableAt(store->getPointerOperand());
      if (!variable) {
        stores.push_back(store);
        return needsCheck(store->getPointerOperand(), layout);
      }
      auto isCopy = [&](LoadInst *reader) { return isOnlyCopied(reader, seen, stores); };
      return !escaped.contains(variable) && (!seen.insert(variable).second || all_of(readers.lookup(variable), isCopy));
    });
  }

private:
  Value *variableAt(Value *address) {
    Value *object = originOf(address, layout);
    return isa<AllocaInst>(object) || isCallOf(object, "malloc") ? object : nullptr;
  }

  void note(Value *variable, Use &address) {
    User *user = address.getUser();
    auto *store = dyn_cast<StoreInst>(user);
    // To store the address in another variable is how a region captures it.
    bool readsNothing = store ? !!variableAt(store->getPointerOperand())
                              : isa<GetElementPtrInst, LifetimeIntrinsic>(user) || isCallOf(user, "free");
    if (auto *load = dyn_cast<LoadInst>(user))
      readers[variable].push_back(load);
    else if (!readsNothing)
      escaped.insert(variable);
  }

  const DataLayout &layout;
  DenseMap<Value *, SmallVector<LoadInst *>> readers;
  // Those that more than loads may read.
  DenseSet<Value *> escaped;
};

// The checks for one kind of access.
struct Checks {
  RuntimeFunction anySize, fourBytes, eightBytes, array;
};
const Checks reads{RUNTIME(sanitize_read), RUNTIME(sanitize_read_4), RUNTIME(sanitize_read_8),
                   RUNTIME(sanitize_read_array)};
const Checks writes{RUNTIME(sanitize_write), RUNTIME(sanitize_write_4), RUNTIME(sanitize_write_8),
                    RUNTIME(sanitize_write_array)};

class Sanitizer {
public:
  explicit Sanitizer(Module &module)
      : module(module), layout(module.getDataLayout()), builder(module.getContext()), copies(module) {}

  void run() {
    SmallVector<std::pair<Instruction *, DILocation *>> all;
    for (Function &function : module) {
      // What flang adds of its own has no line, and takes that of the code before it.
      DILocation *place = nullptr;
      for (Instruction &instruction : instructions(function)) {
        if (DILocation *own = instruction.getDebugLoc(); own && own->getLine())
          place = own;
        all.push_back({&instruction, place});
      }
    }
    for (auto [instruction, where] : all) {
      builder.SetInsertPoint(instruction);
      place = where;
      instrument(instruction);
      // No loop with our calls in it can be vectorised, and LLVM would warn of each that `simd` asks it for.
      instruction->setMetadata(LLVMContext::MD_loop, nullptr);
    }
    if (!sites.empty())
      requireRuntime();
  }

private:
  void instrument(Instruction *instruction) {
    if (auto *load = dyn_cast<LoadInst>(instruction)) {
      instrumentLoad(load);
    } else if (auto *store = dyn_cast<StoreInst>(instruction)) {
      check(writes, store->getPointerOperand(), sizeOf(store->getValueOperand()));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      for (const Checks &kind : {reads, writes})
        check(kind, instruction->getOperand(0), sizeOf(instruction->getOperand(1)));
    } else if (auto *fill = dyn_cast<MemIntrinsic>(instruction)) {
      instrumentFill(fill);
    } else if (auto *call = dyn_cast<CallInst>(instruction)) {
      instrumentCall(call, call->getCalledOperand()->getName());
    }
  }

  void instrumentLoad(LoadInst *load) {
    // flang loads the original of a reduction even where nothing needs it.
    if (load->use_empty() || !needsCheck(load->getPointerOperand(), layout))
      return;
    SmallPtrSet<Value *, 4> seen;
    SmallVector<StoreInst *> stores;
    if (!copies.isOnlyCopied(load, seen, stores))
      return check(reads, load->getPointerOperand(), sizeOf(load));
    checkSourceOfCopy(load->getPointerOperand(), sizeOf(load));
    for (StoreInst *store : stores)
      if (followed.insert(store).second)
        follow(store, RUNTIME(sanitize_stored_copy), {store->getPointerOperand(), sizeOf(store->getValueOperand())});
  }

  void instrumentFill(MemIntrinsic *fill) {
    auto *copy = dyn_cast<MemTransferInst>(fill);
    Value *size = builder.CreateZExt(fill->getLength(), builder.getInt64Ty());
    bool isFollowed = copy && needsCheck(copy->getRawSource(), layout) && needsCheck(copy->getRawDest(), layout);
    if (isFollowed)
      checkSourceOfCopy(copy->getRawSource(), size);
    else if (copy)
      check(reads, copy->getRawSource(), size);
    check(writes, fill->getRawDest(), size);
    if (isFollowed)
      follow(copy, RUNTIME(sanitize_stored_copy), {copy->getRawDest(), size});
  }

  void checkSourceOfCopy(Value *address, Value *size) {
    callSanitizer(RUNTIME(sanitize_read_to_copy), {site(), address, getUnderlyingObject(address, 0), size});
  }

  void follow(Instruction *store, RuntimeFunction callee, ArrayRef<Value *> arguments) {
    builder.SetInsertPoint(store->getNextNode());
    callSanitizer(callee, arguments);
  }

  void instrumentCall(CallInst *call, StringRef name) {
    if (name == SYMBOL(cpu_teams) || name == SYMBOL(cpu_parallel) || name == "__kmpc_omp_task_alloc")
      callSanitizer(RUNTIME(sanitize_share_stack), {});
    if (!name.consume_front("_FortranA"))
      return;
    auto startsWithAny = [&](std::initializer_list<StringRef> stems) {
      return any_of(stems, [&](StringRef stem) { return name.starts_with(stem); });
    };
    auto checkArray = [&](const Checks &kind, unsigned position) {
      callSanitizer(kind.array, {site(), call->getArgOperand(position)});
    };
    // These take the array first and a mask last, which could leave some elements out.
    bool isReduction = startsWithAny({"SumInteger", "SumReal", "ProductInteger", "ProductReal", "MaxvalInteger",
                                      "MaxvalReal", "MinvalInteger", "MinvalReal"});
    if (name == "Assign") {
      callSanitizer(RUNTIME(sanitize_read_array_to_copy), {site(), call->getArgOperand(1)});
      checkArray(writes, 0);
      follow(call, RUNTIME(sanitize_stored_array_copy), {call->getArgOperand(0)});
    } else if (startsWithAny({"DotProduct"})) {
      checkArray(reads, 0);
      checkArray(reads, 1);
    } else if (isReduction && isa<ConstantPointerNull>(call->getArgOperand(call->arg_size() - 1))) {
      checkArray(reads, 0);
    }
  }

  void check(const Checks &kind, Value *address, Value *size) {
    if (!needsCheck(address, layout))
      return;
    Value *base = getUnderlyingObject(address, 0);
    auto *known = dyn_cast<ConstantInt>(size);
    if (known && (known->equalsInt(4) || known->equalsInt(8)))
      callSanitizer(known->equalsInt(4) ? kind.fourBytes : kind.eightBytes, {site(), address, base});
    else
      callSanitizer(kind.anySize, {site(), address, base, builder.CreateZExt(size, builder.getInt64Ty())});
  }

  Value *sizeOf(Value *value) { return builder.getInt64(layout.getTypeStoreSize(value->getType())); }

  // The functions are in the host's program, which the device's link does not see.
  void callSanitizer(RuntimeFunction callee, ArrayRef<Value *> arguments) {
    CallInst *call = callRuntime(builder, callee, arguments);
    call->getCalledFunction()->setLinkage(GlobalValue::ExternalWeakLinkage);
    call->getCalledFunction()->addFnAttr(Attribute::NonLazyBind);
  }

  // A `struct site`. There is one for each line, so that a line warns once.
  Constant *site() {
    DISubprogram *routine = builder.GetInsertBlock()->getParent()->getSubprogram();
    DIFile *file = place ? place->getFile() : routine ? routine->getFile() : nullptr;
    unsigned line = place ? place->getLine() : routine ? routine->getLine() : 0;
    SmallString<128> path(file ? file->getFilename() : "(generated code)");
    if (file && sys::path::is_relative(path))
      sys::path::append(path = file->getDirectory(), file->getFilename());
    sys::path::remove_dots(path);

    Constant *&known = sites[{path.str().str(), line}];
    if (!known) {
      Constant *&name = files[path];
      name = name ? name : builder.CreateGlobalString(path);
      LLVMContext &context = module.getContext();
      static_assert(offsetof(::site, file) < offsetof(::site, line) &&
                    offsetof(::site, line) < offsetof(::site, has_warned) && sizeof(::site) == 16);
      Constant *fields = ConstantStruct::getAnon({name, ConstantInt::get(typeOf<decltype(::site::line)>(context), line),
                                                  ConstantInt::get(typeOf<decltype(::site::has_warned)>(context), 0)});
      known = new GlobalVariable(module, fields->getType(), false, GlobalValue::PrivateLinkage, fields);
    }
    return known;
  }

  void requireRuntime() {
    Constant *sign = module.getOrInsertGlobal(SYMBOL(sanitize_must_be_linked), builder.getInt8Ty());
    appendToUsed(module, new GlobalVariable(module, sign->getType(), true, GlobalValue::InternalLinkage, sign,
                                            "offload_sanitize.sign"));
  }

  Module &module;
  const DataLayout &layout;
  IRBuilder<> builder;
  Copies copies;
  DILocation *place = nullptr;
  std::map<std::pair<std::string, unsigned>, Constant *> sites;
  StringMap<Constant *> files;
  DenseSet<StoreInst *> followed;
};

void revise(Module &module) {
  Sanitizer(module).run();
  // offload-flang has asked for lines only for the sites, and LLVM can crash as it writes those of a device.
  auto hasOnlyLines = [](DICompileUnit *unit) { return unit->getEmissionKind() == DICompileUnit::LineTablesOnly; };
  if (all_of(module.debug_compile_units(), hasOnlyLines))
    StripDebugInfo(module);
}

} // namespace
