// Keeps the steps out of loops.
//
// Only a launch can make an access need the runtime again. So a loop without one tells of all its iterations before it
// starts. If it cannot, it gets a second copy that tells of each, and runs only while something is kept.
#pragma once

#include "effects.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace {

class Loops {
public:
  Loops(Function &function, Callees &callees)
      : tree(function), info(tree), assumptions(function), library(callees.library, &function),
        evolution(function, library, assumptions, tree, info), expander(evolution, "kept", false) {
    for (Loop *loop : to_vector(info.getTopLevelLoops()))
      simplifyLoop(loop, &tree, &info, &evolution, &assumptions, nullptr, false);
    for (Instruction &instruction : instructions(function))
      if (callees.mayLaunch(instruction))
        for (Loop *loop = info.getLoopFor(instruction.getParent()); loop; loop = loop->getParentLoop())
          launching.insert(loop);
  }

  DominatorTree tree;
  LoopInfo info;
  AssumptionCache assumptions;
  TargetLibraryInfo library;
  ScalarEvolution evolution;
  SCEVExpander expander;

  // Makes the step one for all iterations of as many loops around the block as it can, and returns the outermost of
  // them.
  Loop *hoist(Step &access, BasicBlock *block) {
    Loop *outermost = nullptr;
    for (Loop *loop = info.getLoopFor(block); loop && !launching.contains(loop); loop = loop->getParentLoop()) {
      std::optional<Step> wider = widen(access, *loop);
      if (!wider)
        break;
      access = *wider;
      outermost = loop;
    }
    return outermost;
  }

  // Gives each of the innermost loops a copy, which runs in its place while something is kept. This spoils the
  // analyses.
  void copy(ArrayRef<Loop *> loops, Image &image) {
    for (Loop *loop : loops)
      formLCSSA(*loop, tree, &info, nullptr);
    for (Loop *loop : loops) {
      BasicBlock *choice = loop->getLoopPreheader();
      BasicBlock *entry = SplitBlock(choice, choice->getTerminator(), &tree, &info);
      ValueToValueMapTy copies;
      SmallVector<BasicBlock *> blocks, exits;
      cloneLoopWithPreheader(entry, choice, loop, copies, ".kept", &info, &tree, blocks);
      remapInstructionsInBlocks(blocks, copies);
      loop->getUniqueExitBlocks(exits);
      for (BasicBlock *exit : exits)
        for (PHINode &phi : exit->phis())
          for (unsigned way = 0, count = phi.getNumIncomingValues(); way < count; ++way)
            if (Value *value = phi.getIncomingValue(way); loop->contains(phi.getIncomingBlock(way)))
              phi.addIncoming(copies.count(value) ? &*copies[value] : value,
                              cast<BasicBlock>(copies[phi.getIncomingBlock(way)]));
      choice->getTerminator()->eraseFromParent();
      IRBuilder<> builder(choice);
      builder.CreateCondBr(image.isKeeping(builder), blocks.front(), entry,
                           MDBuilder(choice->getContext()).createUnlikelyBranchWeights());
    }
  }

private:
  std::optional<Step> widen(Step access, Loop &loop) {
    if (!loop.getLoopPreheader())
      return std::nullopt;
    for (Word &word : access.words)
      if (auto *value = dyn_cast<Value *>(word))
        word = evolution.getSCEV(value);
    auto *walk = dyn_cast<SCEVAddRecExpr>(cast<const SCEV *>(access.words[0]));
    if (walk && walk->getLoop() == &loop) {
      const SCEV *repeats = mostRepeats(loop);
      if (!walk->isAffine() || !repeats)
        return std::nullopt;
      access.words[0] = walk->getStart();
      access.words.append({walk->getStepRecurrence(evolution), repeats});
      access.loops++;
    }
    auto isKnownBefore = [&](Word word) {
      auto *formula = cast<const SCEV *>(word);
      return evolution.isLoopInvariant(formula, &loop) &&
             expander.isSafeToExpandAt(formula, loop.getLoopPreheader()->getTerminator());
    };
    // The loop may pass over a store.
    access.kind = access.kind == STEP_READ ? STEP_READ : STEP_WRITE;
    return all_of(access.words, isKnownBefore) ? std::optional(access) : std::nullopt;
  }

  // How often the loop may go round again, or null.
  const SCEV *mostRepeats(Loop &loop) {
    const SCEV *repeats = evolution.getBackedgeTakenCount(&loop);
    if (isa<SCEVCouldNotCompute>(repeats)) {
      repeats = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
      // Such a bound is that of the counter's type, and would take in all memory.
      if (auto *constant = dyn_cast<SCEVConstant>(repeats); constant && !constant->getAPInt().isIntN(24))
        return nullptr;
    }
    if (isa<SCEVCouldNotCompute>(repeats) || evolution.getTypeSizeInBits(repeats->getType()) > 64)
      return nullptr;
    return evolution.getNoopOrZeroExtend(repeats, typeOf<int64_t>(loop.getHeader()->getContext()));
  }

  DenseSet<Loop *> launching;
};

} // namespace
