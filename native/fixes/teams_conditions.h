// `omp-repair-teams-conditions`: on the host, a false `if` gives `distribute parallel do` a region of one thread.
//
// LLVM has libomp run such a region in place. libomp then takes another team for the league, and either fails an
// assertion or gives the teams the wrong iterations.
#pragma once

#include "calls.h"
#include "llvm/IR/InstIterator.h"

namespace offload {

inline bool sharesAmongTeams(llvm::Value *region) {
  auto *function = llvm::dyn_cast<llvm::Function>(region);
  return function && llvm::any_of(llvm::instructions(*function), [](llvm::Instruction &instruction) {
           return isCallTo(&instruction, "__kmpc_dist_for_static_init_") || isCallTo(&instruction, "omp_get_team_num");
         });
}

inline bool forkDespiteConditions(llvm::Module &module) {
  enum { Location, Count, Region, Condition };
  auto forks = callsOf(module.getFunction("__kmpc_fork_call_if"));
  llvm::erase_if(forks, [](llvm::CallInst *fork) { return !sharesAmongTeams(fork->getArgOperand(Region)); });
  for (llvm::CallInst *fork : forks) {
    llvm::IRBuilder<> builder(fork);
    llvm::Type *number = builder.getInt32Ty(), *pointer = builder.getPtrTy();
    llvm::Value *location = fork->getArgOperand(Location), *condition = fork->getArgOperand(Condition);
    llvm::Value *thread =
        builder.CreateCall(module.getOrInsertFunction("__kmpc_global_thread_num", number, pointer), location);
    // A request for no threads leaves that of a `num_threads` clause in force.
    builder.CreateCall(
        module.getOrInsertFunction("__kmpc_push_num_threads", builder.getVoidTy(), pointer, number, number),
        {location, thread, builder.CreateZExt(builder.CreateIsNull(condition), number)});
    fork->setArgOperand(Condition, llvm::ConstantInt::get(condition->getType(), 1));
  }
  return !forks.empty();
}

} // namespace offload
