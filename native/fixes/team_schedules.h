// The second half of `omp-repair-team-schedules`: a team's threads share only that team's blocks of a loop.
//
//     dispatch_init(1, trips)               for (each block of this team) {
//     while (dispatch_next()) ...     =>      dispatch_init(the block's bounds)
//                                             while (dispatch_next()) ...
//                                           }
//
// libomp takes each block for a loop of its own that has no barrier.
#pragma once

#include "calls.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"

namespace offload {

// The first call after `from` of a function whose name has this start.
inline llvm::CallInst *nextCallTo(llvm::Instruction *from, llvm::StringRef start) {
  llvm::SetVector<llvm::BasicBlock *> blocks;
  blocks.insert(from->getParent());
  for (size_t next = 0; next < blocks.size(); ++next) {
    for (llvm::Instruction &one :
         llvm::make_range(next ? blocks[next]->begin() : from->getIterator(), blocks[next]->end()))
      if (isCallTo(&one, start))
        return llvm::cast<llvm::CallInst>(&one);
    blocks.insert_range(llvm::successors(blocks[next]));
  }
  return nullptr;
}

// False if the loop after `marker` has a shape that we do not know.
inline bool dealBlocks(llvm::CallInst &marker) {
  enum { Schedule = 2, First, Last };
  llvm::CallInst *init = nextCallTo(&marker, "__kmpc_dispatch_init_");
  llvm::CallInst *next = init ? nextCallTo(init, "__kmpc_dispatch_next_") : nullptr;
  auto *goesOn = next ? llvm::dyn_cast<llvm::BranchInst>(next->getParent()->getTerminator()) : nullptr;
  if (!goesOn || !goesOn->isConditional() || !goesOn->getSuccessor(1)->phis().empty())
    return false;

  llvm::IRBuilder<> builder(init);
  llvm::Type *wide = builder.getInt64Ty(), *counter = init->getArgOperand(Last)->getType();
  auto ask = [&](llvm::StringRef query) {
    return builder.CreateZExt(builder.CreateCall(init->getModule()->getOrInsertFunction(query, builder.getInt32Ty())),
                              wide);
  };
  auto least = [&](llvm::Value *left, llvm::Value *right) {
    return builder.CreateSelect(builder.CreateICmpULT(left, right), left, right);
  };
  llvm::Value *trips = builder.CreateZExt(init->getArgOperand(Last), wide), *teams = ask("omp_get_num_teams");
  llvm::Value *share =
      builder.CreateUDiv(builder.CreateAdd(trips, builder.CreateSub(teams, builder.getInt64(1))), teams);
  llvm::Value *chunk = marker.getArgOperand(1);
  llvm::Value *length =
      builder.CreateSelect(builder.CreateICmpSGT(chunk, builder.getInt64(0)), least(chunk, trips), share);
  llvm::Value *first = builder.CreateMul(ask("omp_get_team_num"), length), *stride = builder.CreateMul(teams, length);

  llvm::BasicBlock *before = init->getParent(), *choose = before->splitBasicBlock(init, "team.block");
  llvm::BasicBlock *open = choose->splitBasicBlock(init, "team.open");
  choose->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(choose);
  llvm::PHINode *begin = builder.CreatePHI(wide, 2);
  llvm::Value *following = builder.CreateAdd(begin, stride);
  builder.CreateCondBr(builder.CreateICmpULT(begin, trips), open, goesOn->getSuccessor(1));
  goesOn->setSuccessor(1, choose);
  begin->addIncoming(first, before);
  begin->addIncoming(following, goesOn->getParent());

  builder.SetInsertPoint(init);
  init->setArgOperand(First, builder.CreateTrunc(builder.CreateAdd(begin, builder.getInt64(1)), counter));
  init->setArgOperand(Last, builder.CreateTrunc(least(builder.CreateAdd(begin, length), trips), counter));
  if (!llvm::cast<llvm::Constant>(marker.getArgOperand(0))->isNullValue())
    init->setArgOperand(Schedule, marker.getArgOperand(0));
  marker.eraseFromParent();
  return true;
}

inline bool finishTeamSchedules(llvm::Module &module) {
  return llvm::all_of(callsOf(module.getFunction("offload_opt.team_schedule")),
                      [](llvm::CallInst *marker) { return dealBlocks(*marker); });
}

} // namespace offload
