// The steps of one instruction.
#pragma once

#include "image.h"
#include "storage.h"

namespace {

using Steps = SmallVector<Step, 2>;

class Effects {
public:
  Effects(Function &function, Callees &callees, Image &image)
      : function(function), callees(callees), image(image), storage(function, callees) {}

  // What the instruction reads and writes itself. These may be told early, as long as no launch comes between.
  Steps accessesOf(Instruction &instruction) {
    start(instruction);
    if (Storage::movesPointers(instruction))
      return steps;
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      access(STEP_READ, load->getPointerOperand(), load->getType());
    else if (auto *store = dyn_cast<StoreInst>(&instruction))
      access(STEP_OVERWRITE, store->getPointerOperand(), store->getValueOperand()->getType());
    else if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
      accessesOfIntrinsic(*call);
    return steps;
  }

  // What must be told just before it.
  Steps eventsOf(Instruction &instruction) {
    start(instruction);
    if (synchronizes(instruction))
      add(STEP_ANYTHING);
    else if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
      eventsOfIntrinsic(*intrinsic);
    else if (auto *call = dyn_cast<CallBase>(&instruction))
      eventsOfCall(*call);
    else if (isa<ReturnInst>(instruction) && callees.mayLaunch(function))
      eventsOfReturn();
    return steps;
  }

  // What even a routine that does not take part must tell, as another thread may be keeping data.
  Steps noticesBefore(CallBase &call) {
    start(call);
    StringRef name = call.getCalledOperand()->getName();
    Callee kind = callees.kindOf(call);
    if (name == "__kmpc_omp_target_task_alloc")
      add(STEP_DEFER);
    else if (kind == Callee::Directive)
      add(STEP_DIRECTIVE, drop_begin(call.args())).size = name.contains("begin");
    else if (kind == Callee::KernelStores)
      add(STEP_KERNEL_STORES, call.args());
    else if (isMessage(call))
      message(STEP_BEFORE_MPI, call);
    return steps;
  }

  Steps noticesAfter(CallBase &call) {
    start(call);
    StringRef name = call.getCalledOperand()->getName();
    if (name == "__kmpc_omp_taskwait")
      add(STEP_WAITED);
    else if (name == "__kmpc_taskgroup")
      add(STEP_GROUP_BEGINS);
    else if (name == "__kmpc_end_taskgroup")
      add(STEP_GROUP_ENDED);
    else if (isMessage(call) && matches("i* wait* test*", name.split('_').second))
      message(STEP_AFTER_MPI, call);
    return steps;
  }

private:
  void start(Instruction &instruction) {
    steps.clear();
    location = instruction.getDebugLoc();
  }

  Step &add(step_kind kind) { return steps.emplace_back(Step{kind, location}); }
  Step &add(step_kind kind, Value *word) { return steps.emplace_back(Step{kind, location, {word}}); }
  template <typename Uses> Step &add(step_kind kind, iterator_range<Uses> arguments) {
    Step &step = add(kind);
    for (Value *argument : arguments)
      step.words.push_back(argument);
    return step;
  }

  void access(step_kind kind, Value *address, Value *size) {
    auto *constant = dyn_cast<ConstantInt>(size);
    if (!storage.mayBeKept(address) || (constant && constant->isZero()))
      return;
    Step &step = add(kind, address);
    if (constant && constant->getValue().isIntN(15))
      step.size = constant->getZExtValue();
    else
      step.words.push_back(size);
  }

  void access(step_kind kind, Value *address, uint64_t size) {
    access(kind, address, ConstantInt::get(typeOf<int64_t>(function.getContext()), size));
  }

  void access(step_kind kind, Value *address, Type *type) {
    // A store of a structure need not write its padding.
    access(kind == STEP_OVERWRITE && type->isAggregateType() ? STEP_WRITE : kind, address,
           function.getDataLayout().getTypeStoreSize(type).getKnownMinValue());
  }

  void accessesOfIntrinsic(IntrinsicInst &call) {
    if (auto *copy = dyn_cast<MemTransferInst>(&call))
      access(STEP_READ, copy->getRawSource(), copy->getLength());
    if (auto *fill = dyn_cast<MemIntrinsic>(&call))
      access(STEP_OVERWRITE, fill->getRawDest(), fill->getLength());
    else if (call.getIntrinsicID() == Intrinsic::masked_load)
      access(STEP_READ, call.getArgOperand(0), call.getType());
    else if (call.getIntrinsicID() == Intrinsic::masked_store)
      access(STEP_WRITE, call.getArgOperand(1), call.getArgOperand(0)->getType());
  }

  static bool synchronizes(Instruction &instruction) {
    auto isScalable = [](Value *value) { return value->getType()->isScalableTy(); };
    bool isVague =
        instruction.mayReadOrWriteMemory() && (isScalable(&instruction) || any_of(instruction.operands(), isScalable));
    // No helper of ours hands data to another thread through a variable of its own.
    if (Value *address = getLoadStorePointerOperand(&instruction); address && isOurs(getUnderlyingObject(address)))
      return false;
    return instruction.isAtomic() || instruction.isVolatile() || isa<VAArgInst>(instruction) || isVague;
  }

  void eventsOfIntrinsic(IntrinsicInst &call) {
    switch (call.getIntrinsicID()) {
    case Intrinsic::lifetime_end:
      // Another variable may get the same bytes of the frame.
      if (auto *slot = dyn_cast<AllocaInst>(call.getArgOperand(0)); slot && storage.mayBeKept(slot)) {
        if (auto size = slot->getAllocationSize(function.getDataLayout()))
          access(STEP_OVERWRITE, slot, size->getKnownMinValue());
        else
          add(STEP_ANYTHING);
      }
      return;
    case Intrinsic::stackrestore:
      if (any_of(keptSlots(), [](AllocaInst *slot) { return !slot->isStaticAlloca(); }))
        add(STEP_POP, call.getArgOperand(0));
      return;
    case Intrinsic::adjust_trampoline:
    case Intrinsic::init_trampoline:
    case Intrinsic::masked_load:
    case Intrinsic::masked_store:
    case Intrinsic::prefetch:
    case Intrinsic::stacksave:
      return;
    default:
      auto isAddress = [](Value *argument) { return argument->getType()->isPtrOrPtrVectorTy(); };
      if (!isa<MemIntrinsic>(call) && !call.isAssumeLikeIntrinsic() && call.mayReadOrWriteMemory() &&
          any_of(call.args(), isAddress))
        add(STEP_ANYTHING);
    }
  }

  bool isMessage(CallBase &call) {
    return callees.kindOf(call) == Callee::Mpi && callees.takesPart(function) && isa<CallInst>(call) &&
           all_of(call.args(), [](Value *argument) { return argument->getType()->isPointerTy(); });
  }

  void message(step_kind kind, CallBase &call) {
    Step &step = add(kind, call.args());
    step.size = call.arg_size();
    step.words.insert(step.words.begin(), {call.getCalledOperand(), image.mpiQueries()});
  }

  void eventsOfCall(CallBase &call) {
    for (unsigned place = 0; place < call.arg_size(); ++place)
      if (call.isByValArgument(place))
        access(STEP_READ, call.getArgOperand(place), call.getParamByValType(place));
    switch (callees.kindOf(call)) {
    case Callee::Known:
      return eventsOfKnown(call);
    case Callee::Free:
      if (storage.mayBeKept(call.getArgOperand(0)))
        add(STEP_FREE, call.getArgOperand(0));
      return;
    case Callee::Compare:
      access(STEP_READ, call.getArgOperand(0), call.getArgOperand(2));
      return access(STEP_READ, call.getArgOperand(1), call.getArgOperand(2));
    case Callee::Ask:
      add(STEP_ASK, call.args());
      return;
    case Callee::Foreign:
      add(STEP_ANYTHING);
      return;
    case Callee::Mpi:
    case Callee::Unknown:
      if (!isMessage(call))
        add(STEP_CALL, call.getCalledOperand());
      return;
    case Callee::Launch:
    case Callee::Directive:
    case Callee::KernelStores:
    case Callee::Own:
      return;
    }
  }

  void eventsOfKnown(CallBase &call) {
    constexpr uint64_t LARGEST_NUMBER = 32;
    for (auto [place, letter] : enumerate(callees.lettersOf(call))) {
      Value *argument = place < call.arg_size() ? call.getArgOperand(place) : nullptr;
      Value *next = place + 1 < call.arg_size() ? call.getArgOperand(place + 1) : nullptr;
      bool isString = letter == 's' || letter == 'S';
      if (letter == '-' || isa_and_nonnull<ConstantPointerNull>(argument))
        continue;
      if (!argument || !argument->getType()->isPointerTy() || (isString && !(next && next->getType()->isIntegerTy())))
        add(STEP_ANYTHING);
      else if (isString)
        access(letter == 's' ? STEP_READ : STEP_WRITE, argument, next);
      else if (letter == 'N')
        access(STEP_WRITE, argument, LARGEST_NUMBER);
      else if (letter != '?')
        add(letter == 'd' ? STEP_READ_ARRAY : letter == 'F' ? STEP_FREE_ARRAY : STEP_WRITE_ARRAY, argument);
      else if (call.getCalledOperand()->getName() == "_FortranACharacterCompareScalar1")
        access(STEP_READ, argument, call.getArgOperand(place + 2));
      else if (storage.mayBeKept(argument))
        add(STEP_ANYTHING);
    }
  }

  void eventsOfReturn() {
    for (Argument &argument : function.args())
      if (argument.hasByValAttr())
        access(STEP_OVERWRITE, &argument, function.getDataLayout().getTypeAllocSize(argument.getParamByValType()));
    // `Teller` supplies the words of these two.
    if (!keptSlots().empty())
      add(STEP_POP);
    add(STEP_RETURN);
  }

  ArrayRef<AllocaInst *> keptSlots() {
    if (!slots) {
      slots.emplace();
      for (Instruction &instruction : instructions(function))
        if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && storage.mayBeKept(slot))
          slots->push_back(slot);
    }
    return *slots;
  }

  Function &function;
  Callees &callees;
  Image &image;
  Storage storage;
  std::optional<SmallVector<AllocaInst *>> slots;
  Steps steps;
  DebugLoc location;
};

} // namespace
