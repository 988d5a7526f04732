// Emits the calls that tell the runtime of steps.
#pragma once

#include "loops.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <deque>

namespace {

// Whether the value is there before the instruction, or can be computed there from what is.
bool isComputable(Value *value, Instruction *before, DominatorTree &tree, unsigned depth = 6) {
  auto *definition = dyn_cast<Instruction>(value);
  if (!definition || tree.dominates(definition, before))
    return true;
  return depth > 0 && isa<GetElementPtrInst, BinaryOperator, CastInst>(definition) &&
         isSafeToSpeculativelyExecute(definition) &&
         all_of(definition->operands(), [&](Value *operand) { return isComputable(operand, before, tree, depth - 1); });
}

class Teller {
public:
  Teller(Function &function, Loops &loops, Image &image) : function(function), loops(loops), image(image) {}

  void tell(const std::deque<Group> &groups) {
    size_t most = 1;
    for (const Group &group : groups) {
      size_t count = 0;
      for (const Step &step : group.steps)
        count += std::max<size_t>(step.words.size(), 1);
      most = std::max(most, count);
    }
    IRBuilder<> entry(&*function.getEntryBlock().begin());
    words = entry.CreateAlloca(ArrayType::get(entry.getInt64Ty(), most));
    // All blocks are split first, so that one new tree serves every formula.
    SmallVector<Instruction *> places;
    for (const Group &group : groups)
      places.push_back(group.steps[0].isToldAlways() ? group.before : guard(group.before));
    loops.tree.recalculate(function);
    for (auto [group, place] : zip(groups, places))
      call(group, place);
  }

private:
  // Returns a place that is reached just before the instruction, if something is kept.
  Instruction *guard(Instruction *before) {
    BasicBlock *block = before->getParent();
    // What comes after a split would no longer have a fixed place in the frame.
    if (block->isEntryBlock())
      for (Instruction &later : make_early_inc_range(make_range(before->getIterator(), block->end())))
        if (auto *slot = dyn_cast<AllocaInst>(&later); slot && slot->isStaticAlloca())
          slot->moveBefore(block->begin());
    IRBuilder<> builder(before);
    Instruction *place = SplitBlockAndInsertIfThen(image.isKeeping(builder), before, false,
                                                   MDBuilder(block->getContext()).createUnlikelyBranchWeights());
    // The new block stays in no loop, or the expander would move parts of its formulas to where they always run.
    if (Loop *loop = loops.info.getLoopFor(block))
      loop->addBasicBlockToLoop(before->getParent(), loops.info);
    return place;
  }

  void call(const Group &group, Instruction *place) {
    IRBuilder<> builder(place);
    DenseMap<Value *, Value *> computed;
    unsigned count = 0;
    auto put = [&](Value *word) {
      if (word->getType()->isIntegerTy())
        word = builder.CreateSExtOrTrunc(word, builder.getInt64Ty());
      builder.CreateStore(word, builder.CreateConstGEP1_32(builder.getInt64Ty(), words, count++));
    };
    for (const Step &step : group.steps) {
      if (step.kind == STEP_POP && step.words.empty())
        put(builder.CreateIntrinsic(Intrinsic::addressofreturnaddress, {builder.getPtrTy()}, {}));
      if (step.kind == STEP_RETURN)
        put(builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::returnaddress, {builder.getInt32(0)}));
      for (auto [position, word] : enumerate(step.words)) {
        Value *value = isa<Value *>(word) ? compute(cast<Value *>(word), builder, computed)
                                          : loops.expander.expandCodeFor(cast<const SCEV *>(word), nullptr, place);
        put(position == 0 && step.offset ? builder.CreatePtrAdd(value, builder.getInt64(step.offset)) : value);
      }
    }
    CallInst *call = builder.CreateCall(image.teller(), {describe(group), words});
    call->setCallingConv(CallingConv::PreserveMost);
    if (DISubprogram *routine = function.getSubprogram(); routine && !call->getDebugLoc())
      call->setDebugLoc(DILocation::get(function.getContext(), 0, 0, routine));
    if (group.steps[0].kind == STEP_ASK)
      redirectQuestion(*group.before, builder);
  }

  // The call asks about the address that the runtime has left in the first word.
  void redirectQuestion(Instruction &question, IRBuilder<> &builder) {
    Value *own = question.getOperand(0);
    BasicBlock *told = builder.GetInsertBlock(), *after = told->getSingleSuccessor();
    PHINode *address = PHINode::Create(own->getType(), 2, "", after->begin());
    address->addIncoming(own, told->getSinglePredecessor());
    address->addIncoming(builder.CreateLoad(own->getType(), words), told);
    question.setOperand(0, address);
  }

  Value *compute(Value *value, IRBuilder<> &builder, DenseMap<Value *, Value *> &computed) {
    auto *definition = dyn_cast<Instruction>(value);
    if (!definition || loops.tree.dominates(definition, &*builder.GetInsertPoint()))
      return value;
    if (Value *known = computed.lookup(value))
      return known;
    Instruction *copy = definition->clone();
    for (Use &operand : copy->operands())
      operand = compute(operand, builder, computed);
    return computed[value] = builder.Insert(copy);
  }

  // The list of `struct step`. It has a source file only with debug information, and then names every procedure.
  Constant *describe(const Group &group) {
    std::string bytes;
    auto append = [&](step one) { bytes.append(reinterpret_cast<const char *>(&one), sizeof one); };
    StringRef file;
    for (const Step &one : group.steps) {
      append({uint8_t(one.kind), uint8_t(one.loops), uint16_t(one.size),
              one.location ? int32_t(one.location.getLine()) : 0});
      file = file.empty() && one.location ? one.location->getFilename() : file;
    }
    append({STEP_END, 0, 0, 0});
    bool isMessage = group.steps[0].kind >= STEP_BEFORE_MPI;
    bytes += (Twine(isMessage || !file.empty() ? group.procedure : "") + StringRef("\0", 1) + file).str();
    return image.constant(ConstantDataArray::getString(function.getContext(), bytes));
  }

  Function &function;
  Loops &loops;
  Image &image;
  AllocaInst *words;
};

} // namespace
