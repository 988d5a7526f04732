// A part of `omp-repair-gpu-parallel`: a shared loop calls its body directly.
//
// LLVM 22 hands the body to the device runtime, and its OpenMPOpt does not look behind that call. It then takes a
// kernel whose parallel regions are all in such a body to have none, and dismisses the threads that would run them.
#pragma once

#include "gpu_chunks.h"
#include "gpu_locals.h"

namespace offload {

class GpuLoops {
public:
  explicit GpuLoops(llvm::Module &module) : module(module), builder(module.getContext()) {}

  void expandAll() {
    for (std::string width : {"4u", "8u"}) {
      expandCalls("__kmpc_for_static_loop_" + width, Threads);
      expandCalls("__kmpc_distribute_static_loop_" + width, Teams);
      expandCalls("__kmpc_distribute_for_static_loop_" + width, Teams | Threads);
    }
  }

private:
  // Who shares the trips.
  enum { Threads = 1, Teams = 2 };
  // The trips from `begin` to before `end`.
  struct Range {
    llvm::Value *begin, *end;
  };

  void expandCalls(const std::string &name, unsigned sharers) {
    for (llvm::CallInst *call : callsOf(module.getFunction(name))) {
      llvm::BasicBlock *before = call->getParent(), *after = before->splitBasicBlock(call);
      before->getTerminator()->eraseFromParent();
      builder.SetInsertPoint(before);
      builder.SetCurrentDebugLocation(call->getDebugLoc());
      // LLVM 22 passes 0 for each chunk.
      unsigned next = LoopThreads + bool(sharers & Threads);
      llvm::Value *teamChunk = sharers & Teams ? given(call->getArgOperand(next++)) : nullptr;
      llvm::Value *chunk = sharers & Threads ? given(call->getArgOperand(next)) : nullptr;
      if (teamChunk || chunk)
        dealChunks(*call, sharers, teamChunk, chunk);
      else
        dealTrips(*call, sharers);
      builder.CreateBr(after);
      call->eraseFromParent();
    }
  }

  static llvm::Value *given(llvm::Value *chunk) {
    auto *constant = llvm::dyn_cast<llvm::Constant>(chunk);
    return constant && constant->isNullValue() ? nullptr : chunk;
  }

  void callBody(llvm::CallInst &call, llvm::Value *trip) {
    callLibrary(builder, call.getArgOperand(LoopBody)->getName(), builder.getVoidTy(),
                {trip, call.getArgOperand(LoopContext)});
  }

  // for (trip = own; trip < trips; trip += count) body(trip, context), with no sum that can overflow.
  void dealTrips(llvm::CallInst &call, unsigned sharers) {
    llvm::Value *trips = call.getArgOperand(LoopTrips);
    llvm::Type *type = trips->getType();
    llvm::Value *own = llvm::ConstantInt::get(type, 0), *count = llvm::ConstantInt::get(type, 1);
    if (sharers & Teams) {
      own = ask("omp_get_team_num", type);
      count = ask("omp_get_num_teams", type);
    }
    if (sharers & Threads) {
      llvm::Value *threads = call.getArgOperand(LoopThreads);
      own = builder.CreateAdd(builder.CreateMul(own, threads), ask("omp_get_thread_num", type));
      count = builder.CreateMul(count, threads);
    }
    repeat({own, trips}, count, [&](llvm::Value *trip) { callBody(call, trip); });
  }

  // The teams take blocks in turn, and a team's threads the chunks of each. This counts in 64 bits.
  void dealChunks(llvm::CallInst &call, unsigned sharers, llvm::Value *teamChunk, llvm::Value *chunk) {
    llvm::Type *wide = builder.getInt64Ty(), *counter = call.getArgOperand(LoopTrips)->getType();
    llvm::Value *zero = builder.getInt64(0), *one = builder.getInt64(1);
    auto length = [&](llvm::Value *given) {
      return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, builder.CreateZExt(given, wide), one);
    };
    bool hasThreads = sharers & Threads;
    llvm::Value *threads = hasThreads ? builder.CreateZExt(call.getArgOperand(LoopThreads), wide) : one;
    llvm::Value *thread = hasThreads ? ask("omp_get_thread_num", wide) : zero;
    chunk = chunk ? length(chunk) : one;
    auto runBlock = [&](Range block) {
      deal(block, thread, threads, chunk, [&](Range own) {
        repeat(own, one, [&](llvm::Value *trip) { callBody(call, builder.CreateTrunc(trip, counter)); });
      });
    };
    Range all{zero, builder.CreateZExt(call.getArgOperand(LoopTrips), wide)};
    if (!(sharers & Teams))
      return runBlock(all);
    llvm::Value *team = ask("omp_get_team_num", wide), *teams = ask("omp_get_num_teams", wide);
    deal(all, team, teams, teamChunk ? length(teamChunk) : builder.CreateMul(threads, chunk), runBlock);
  }

  // Runs those pieces of the range that worker `own` of `count` gets.
  void deal(Range range, llvm::Value *own, llvm::Value *count, llvm::Value *length,
            llvm::function_ref<void(Range)> run) {
    llvm::Value *first = builder.CreateAdd(range.begin, builder.CreateMul(own, length));
    repeat({first, range.end}, builder.CreateMul(count, length), [&](llvm::Value *begin) {
      run({begin, builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, builder.CreateAdd(begin, length), range.end)});
    });
  }

  // Leaves the builder in a new block after the loop.
  void repeat(Range range, llvm::Value *step, llvm::function_ref<void(llvm::Value *)> run) {
    llvm::BasicBlock *before = builder.GetInsertBlock();
    auto *done =
        llvm::BasicBlock::Create(module.getContext(), "trips.done", before->getParent(), before->getNextNode());
    auto *loop = llvm::BasicBlock::Create(module.getContext(), "trip", before->getParent(), done);
    builder.CreateCondBr(builder.CreateICmpULT(range.begin, range.end), loop, done);
    builder.SetInsertPoint(loop);
    llvm::PHINode *trip = builder.CreatePHI(step->getType(), 2);
    run(trip);
    trip->addIncoming(range.begin, before);
    trip->addIncoming(builder.CreateAdd(trip, step), builder.GetInsertBlock());
    builder.CreateCondBr(builder.CreateICmpUGT(builder.CreateSub(range.end, trip), step), loop, done);
    builder.SetInsertPoint(done);
  }

  llvm::Value *ask(llvm::StringRef query, llvm::Type *type) {
    return builder.CreateZExt(callLibrary(builder, query, builder.getInt32Ty(), {}), type);
  }

  llvm::Module &module;
  llvm::IRBuilder<> builder;
};

} // namespace offload
