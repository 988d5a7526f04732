// Plans the steps of one routine, in as few groups as will do, and has them told.
#pragma once

#include "teller.h"

#include "llvm/ADT/MapVector.h"

namespace {

class Routine {
public:
  Routine(Function &function, Callees &callees, Image &image)
      : function(function), callees(callees), image(image), effects(function, callees, image) {}

  void revise() {
    SmallVector<CallBase *> launches;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction); call && callees.kindOf(*call) == Callee::Launch)
        launches.push_back(call);
    bool takesPart = callees.takesPart(function);
    if (takesPart)
      function.setSection(TEXT_SECTION);
    if (any_of(instructions(function), [&](Instruction &one) { return hasSteps(one, takesPart); }))
      tellOfSteps(launches, takesPart);
    for (CallBase *launch : launches)
      image.redirect(*launch, takesPart);
  }

private:
  // Accesses so close together are told as one, before a loop.
  static constexpr int64_t WIDEST_JOINED = 1024;

  bool hasSteps(Instruction &instruction, bool takesPart) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return (call && (!effects.noticesBefore(*call).empty() || !effects.noticesAfter(*call).empty())) ||
           (takesPart && (!effects.accessesOf(instruction).empty() || !effects.eventsOf(instruction).empty()));
  }

  void tellOfSteps(ArrayRef<CallBase *> launches, bool takesPart) {
    loops.emplace(function, callees);
    if (takesPart) {
      for (CallBase *launch : launches)
        spareFallback(*launch);
      copyIrregularLoops();
    }
    for (BasicBlock &block : function)
      if (loops->tree.isReachableFromEntry(&block))
        plan(block, takesPart && !spared.contains(&block));
    for (auto &[loop, group] : beforeLoops)
      groups.push_back(group);
    Teller(function, *loops, image).tell(groups);
  }

  // Nothing is kept once a launch has failed, until the next.
  void spareFallback(CallBase &launch) {
    auto *branch = dyn_cast<BranchInst>(launch.getParent()->getTerminator());
    auto *test = branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    auto *zero = test && test->isEquality() ? dyn_cast<ConstantInt>(test->getOperand(1)) : nullptr;
    if (!zero || !zero->isZero() || test->getOperand(0) != &launch || launch.getNextNode() != test ||
        test->getNextNode() != branch)
      return;
    BasicBlock *fallback = branch->getSuccessor(test->getPredicate() == ICmpInst::ICMP_EQ);
    if (!fallback->getSinglePredecessor())
      return;
    SmallVector<BasicBlock *> blocks;
    loops->tree.getDescendants(fallback, blocks);
    auto launches = [&](BasicBlock *block) {
      return any_of(*block, [&](auto &one) { return callees.mayLaunch(one); });
    };
    if (none_of(blocks, launches))
      spared.insert_range(blocks);
  }

  // Beside a call, a test of the flag costs nothing that could be measured.
  bool isIrregular(Loop &loop) {
    bool hasStepInside = false;
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block) {
        if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))
          return false;
        hasStepInside |= !effects.eventsOf(instruction).empty() ||
                         any_of(effects.accessesOf(instruction), [&](Step step) { return !loops->hoist(step, block); });
      }
    return hasStepInside;
  }

  void copyIrregularLoops() {
    SmallVector<Loop *> irregular;
    for (Loop *loop : loops->info.getLoopsInPreorder())
      if (loop->isInnermost() && loop->isLoopSimplifyForm() && loop->isSafeToClone() &&
          !spared.contains(loop->getHeader()) && isIrregular(*loop))
        irregular.push_back(loop);
    if (irregular.empty())
      return;
    for (Loop *loop : irregular)
      spared.insert_range(loop->blocks());
    loops->copy(irregular, image);
    loops.emplace(function, callees);
  }

  void plan(BasicBlock &block, bool takesPart) {
    // The group to which later accesses of the block may be added.
    Group *open = nullptr;
    for (Instruction &instruction : block) {
      auto *call = dyn_cast<CallBase>(&instruction);
      StringRef procedure = call ? call->getCalledOperand()->getName() : function.getName();
      for (Step &access : takesPart ? effects.accessesOf(instruction) : Steps()) {
        if (Loop *loop = loops->hoist(access, &block)) {
          addBeforeLoop(access, *loop);
          continue;
        }
        if (!open || !isKnownAt(access, open->before))
          open = startGroup({&instruction});
        addAccess(access, *open);
      }
      if (Steps events = takesPart ? effects.eventsOf(instruction) : Steps(); !events.empty()) {
        bool isOnlyCall = events.size() == 1 && events[0].kind == STEP_CALL;
        if (!open || !isOnlyCall || !isKnownAt(events[0], open->before))
          open = startGroup({&instruction});
        open->steps.append(events);
        open->procedure = isa<Function>(call ? call->getCalledOperand() : &function) ? procedure : "a pointer";
      }
      if (call && !isa<IntrinsicInst>(call)) {
        if (Steps before = effects.noticesBefore(*call); !before.empty())
          startGroup({call, before, procedure});
        if (Steps after = effects.noticesAfter(*call); !after.empty())
          startGroup({call->getNextNode(), after, procedure});
        // A store that has been told of must be made before anything else can look.
        open = nullptr;
      }
    }
  }

  Group *startGroup(Group group) { return &groups.emplace_back(group); }

  bool isKnownAt(const Step &step, Instruction *before) {
    return all_of(step.words, [&](Word word) { return isComputable(cast<Value *>(word), before, loops->tree); });
  }

  // Returns whether `known` now has the bytes of `other`, whose address is `distance` after its own.
  static bool join(Step &known, const Step &other, int64_t distance, bool mayLeaveGap) {
    int64_t start = std::min(known.offset, distance + other.offset);
    int64_t end = std::max(known.offset + known.size, distance + other.offset + other.size);
    if (known.kind != other.kind || !known.size || !other.size || end - start > WIDEST_JOINED ||
        (!mayLeaveGap && end - start > known.size + other.size))
      return false;
    known.offset = start;
    known.size = end - start;
    return true;
  }

  void addAccess(Step access, Group &group) {
    if (access.size) {
      access.words[0] =
          GetPointerBaseWithConstantOffset(cast<Value *>(access.words[0]), access.offset, function.getDataLayout());
      // An overwrite must not be told before a read that it follows.
      for (Step &known : reverse(group.steps)) {
        if (known.isAccess() && known.words[0] == access.words[0] && join(known, access, 0, false))
          return;
        if (access.kind != STEP_READ)
          break;
      }
    }
    group.steps.push_back(access);
  }

  void addBeforeLoop(const Step &access, Loop &loop) {
    Group &group = beforeLoops.try_emplace(&loop, Group{loop.getLoopPreheader()->getTerminator()}).first->second;
    for (Step &known : group.steps) {
      if (ArrayRef(known.words).drop_front() != ArrayRef(access.words).drop_front())
        continue;
      auto distance = loops->evolution.computeConstantDifference(cast<const SCEV *>(access.words[0]),
                                                                 cast<const SCEV *>(known.words[0]));
      if (distance && distance->isSignedIntN(32) && join(known, access, distance->getSExtValue(), access.loops > 0))
        return;
    }
    group.steps.push_back(access);
  }

  Function &function;
  Callees &callees;
  Image &image;
  Effects effects;
  std::optional<Loops> loops;
  // The blocks that run only while nothing is kept.
  DenseSet<BasicBlock *> spared;
  std::deque<Group> groups;
  MapVector<Loop *, Group> beforeLoops;
};

} // namespace
