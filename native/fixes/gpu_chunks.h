// The second half of `omp-repair-gpu-chunks`: the call that shares out a loop gets the loop's chunks.
//
// LLVM has made a function of the loop's body, and so of the marker in it. Each argument of the marker is a constant
// by now, or comes from the structure that the function takes. The caller has filled that, and can read it too.
#pragma once

#include "calls.h"

namespace offload {

// The arguments of the device runtime's loops. Those for the chunks follow, the teams' first.
enum { LoopBody = 1, LoopContext, LoopTrips, LoopThreads };

// Computes a value of the body before `loop`. Null if it takes more than the context.
inline llvm::Value *computeBefore(llvm::CallInst &loop, llvm::Value *value) {
  if (auto *parameter = llvm::dyn_cast<llvm::Argument>(value))
    return parameter->getArgNo() == 1 ? loop.getArgOperand(LoopContext) : nullptr;
  auto *step = llvm::dyn_cast<llvm::Instruction>(value);
  if (!step)
    return value;
  if (!llvm::isa<llvm::LoadInst, llvm::GetElementPtrInst, llvm::CastInst>(step))
    return nullptr;
  llvm::SmallVector<llvm::Value *> operands;
  for (llvm::Value *operand : step->operands())
    operands.push_back(computeBefore(loop, operand));
  if (llvm::is_contained(operands, nullptr))
    return nullptr;
  llvm::Instruction *copy = step->clone();
  llvm::copy(operands, copy->op_begin());
  return llvm::IRBuilder<>(&loop).Insert(copy);
}

// False if the loop around `marker` has a shape that we do not know.
inline bool passChunks(llvm::CallInst &marker) {
  llvm::Function *body = marker.getFunction();
  auto *loop = body->hasOneUse() ? llvm::dyn_cast<llvm::CallInst>(body->user_back()) : nullptr;
  bool hasBoth = isCallTo(loop, "__kmpc_distribute_for_static_loop_");
  bool hasTeams = hasBoth || isCallTo(loop, "__kmpc_distribute_static_loop_");
  bool hasThreads = hasBoth || isCallTo(loop, "__kmpc_for_static_loop_");
  if (!hasTeams && !hasThreads)
    return false;
  unsigned position = LoopThreads + hasThreads;
  for (auto [isShared, argument] : {std::pair(hasTeams, 0), std::pair(hasThreads, 1)}) {
    if (!isShared)
      continue;
    llvm::Value *chunk = computeBefore(*loop, marker.getArgOperand(argument));
    if (!chunk)
      return false;
    // A chunk that is longer than the loop need not fit the loop's counter.
    if (!llvm::isa<llvm::Constant>(chunk) || !llvm::cast<llvm::Constant>(chunk)->isNullValue()) {
      llvm::IRBuilder<> builder(loop);
      llvm::Value *trips = loop->getArgOperand(LoopTrips);
      chunk = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, chunk, builder.CreateZExt(trips, chunk->getType()));
      loop->setArgOperand(position, builder.CreateTrunc(chunk, trips->getType()));
    }
    ++position;
  }
  marker.eraseFromParent();
  return true;
}

inline bool finishGpuChunks(llvm::Module &module) {
  return llvm::all_of(callsOf(module.getFunction("offload_opt.gpu_chunks")),
                      [](llvm::CallInst *marker) { return passChunks(*marker); });
}

} // namespace offload
