// `omp-repair-teams-reductions`: on the host, one team at a time adds to a reduction.
//
// For `teams distribute parallel do`, each team adds its part to the original
// inside its parallel region. libomp orders only the threads of that region, and
// takes no lock at all for a team of one thread or for the root of a tree. So two
// teams can add at once, and one part is lost. They now hold a lock of ours too.
//
// When the teams have ended, their launcher makes a last reduction, with a barrier,
// as if its whole team had met the construct. Other threads of that team never come,
// and outside any team libomp can fail an assertion. It now adds alone.
#pragma once

#include "calls.h"
#include "llvm/ADT/BreadthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace offload {

class TeamsReductions {
public:
  explicit TeamsReductions(llvm::Module &module) : module(module) {}

  bool repair() {
    for (llvm::Function *region : regionsInTeams())
      for (llvm::Instruction &instruction : llvm::instructions(*region))
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
          guard(*call);
    for (llvm::CallInst *fork : callsOf(module.getFunction("__kmpc_fork_teams")))
      if (llvm::CallInst *reduction = nextCall(fork->getNextNode(), "__kmpc_reduce"))
        addAlone(*reduction);
    return variable;
  }

private:
  // The first such call in the straight code from `at` on. The reduction of a later construct follows its loop.
  static llvm::CallInst *nextCall(llvm::Instruction *at, llvm::StringRef callee) {
    while (!isCallTo(at, callee)) {
      llvm::BasicBlock *next = at->getParent()->getSingleSuccessor();
      if (at->isTerminator() && (!next || !next->getSinglePredecessor()))
        return nullptr;
      at = at->isTerminator() ? &next->front() : at->getNextNode();
    }
    return llvm::cast<llvm::CallInst>(at);
  }

  void addAlone(llvm::CallInst &reduction) {
    auto *choice = llvm::cast<llvm::SwitchInst>(reduction.user_back());
    auto *adds = llvm::ConstantInt::get(llvm::cast<llvm::IntegerType>(reduction.getType()), 1);
    // A combiner may have loops, so the end is the first that any path reaches.
    for (llvm::BasicBlock *block : llvm::breadth_first(choice->findCaseValue(adds)->getCaseSuccessor())) {
      auto end = llvm::find_if(*block, [](llvm::Instruction &one) { return isCallTo(&one, "__kmpc_end_reduce"); });
      if (end == block->end())
        continue;
      guard(reduction);
      guard(llvm::cast<llvm::CallInst>(*end));
      end->eraseFromParent();
      if (llvm::CallInst *barrier = nextCall(&choice->getDefaultDest()->front(), "__kmpc_barrier"))
        barrier->eraseFromParent();
      reduction.replaceAllUsesWith(adds);
      reduction.eraseFromParent();
      return;
    }
  }

  // The regions of `teams`, and those that LLVM has outlined from them.
  llvm::SetVector<llvm::Function *> regionsInTeams() {
    llvm::SetVector<llvm::Function *> regions;
    auto addOutlined = [&](llvm::User &user) {
      for (llvm::Value *operand : user.operands())
        if (auto *function = llvm::dyn_cast<llvm::Function>(operand);
            function && function->getName().contains("..omp_par"))
          regions.insert(function);
    };
    if (llvm::Function *fork = module.getFunction("__kmpc_fork_teams"))
      for (llvm::User *call : fork->users())
        addOutlined(*call);
    for (size_t next = 0; next < regions.size(); ++next)
      for (llvm::Instruction &instruction : llvm::instructions(*regions[next]))
        addOutlined(instruction);
    return regions;
  }

  // A thread for which a reduction's first call returns 1 adds to the original, and then makes the second.
  void guard(llvm::CallInst &call) {
    llvm::StringRef callee = call.getCalledOperand()->getName();
    if (callee.starts_with("__kmpc_end_reduce")) {
      callLock("__kmpc_end_critical", call, call);
    } else if (callee.starts_with("__kmpc_reduce")) {
      auto *choice = llvm::cast<llvm::SwitchInst>(call.user_back());
      auto *adds = llvm::ConstantInt::get(llvm::cast<llvm::IntegerType>(call.getType()), 1);
      callLock("__kmpc_critical", call, *choice->findCaseValue(adds)->getCaseSuccessor()->getFirstInsertionPt());
    }
  }

  // `like` gives the source location and the thread.
  void callLock(llvm::StringRef name, llvm::CallInst &like, llvm::Instruction &before) {
    llvm::IRBuilder<> builder(&before);
    llvm::FunctionCallee callee = module.getOrInsertFunction(name, builder.getVoidTy(), builder.getPtrTy(),
                                                             builder.getInt32Ty(), builder.getPtrTy());
    builder.CreateCall(callee, {like.getArgOperand(0), like.getArgOperand(1), lock()});
  }

  llvm::GlobalVariable *lock() {
    if (!variable) {
      auto *type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), 4);
      variable = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                          llvm::Constant::getNullValue(type), "offload_opt.teams_reduction_lock");
    }
    return variable;
  }

  llvm::Module &module;
  llvm::GlobalVariable *variable = nullptr;
};

} // namespace offload
