// What a routine has to tell the runtime, and where.
#pragma once

#include "../plugin.h"

#include "llvm/Analysis/ScalarEvolution.h"

namespace {

// A value of the routine's, or a formula that is computed only when the runtime is told.
using Word = PointerUnion<Value *, const SCEV *>;

struct Step {
  step_kind kind;
  DebugLoc location;
  // For an access, the first is its address.
  SmallVector<Word, 2> words = {};
  // For an access, the bytes from `offset` after its address on, or 0 if the next word has their number.
  int64_t size = 0, offset = 0;
  unsigned loops = 0;

  bool isAccess() const { return kind == STEP_READ || kind == STEP_WRITE || kind == STEP_OVERWRITE; }
  bool isToldAlways() const { return kind >= STEP_DIRECTIVE; }
};

// Steps that one call tells of.
struct Group {
  Instruction *before;
  SmallVector<Step, 2> steps = {};
  // The procedure that the last step calls or leaves.
  StringRef procedure = "";
};

} // namespace
