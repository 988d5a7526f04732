// `omp-repair-gpu-critical`: a GPU's threads run a `critical` one at a time.
//
//     __kmpc_critical(name)              waiting = lanes = the warp's threads that have come here together
//     ...                        =>      do {
//     __kmpc_end_critical(name)            if (first of waiting) { lock(name) ... unlock(name) }
//                                        } while (waiting = the rest, once all lanes are here)
//
// LLVM 22 gives the lock a name that `ptxas` refuses. And the device runtime counts on the turns, which only clang
// makes: its lock is taken for a whole warp. Nor could a thread wait for a lock that another of its warp holds, where a
// warp runs in step. `runtime/gpu/locks.c` has the functions.
#pragma once

#include "gpu_locals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"

namespace offload {

class GpuCritical {
public:
  explicit GpuCritical(llvm::Module &module) : module(module), builder(module.getContext()) {}

  bool repair() {
    llvm::SmallVector<std::pair<llvm::CallInst *, llvm::CallInst *>> regions;
    for (llvm::StringRef name : {"__kmpc_critical", "__kmpc_critical_with_hint"})
      for (llvm::CallInst *begin : callsOf(module.getFunction(name)))
        regions.push_back({begin, endOf(*begin)});
    llvm::SetVector<llvm::GlobalVariable *> names;
    for (auto [begin, end] : regions) {
      names.insert(nameOf(*begin));
      takeTurns(*begin, end);
    }
    // An end is left where no code leads to it.
    for (llvm::CallInst *end : callsOf(module.getFunction("__kmpc_end_critical")))
      end->eraseFromParent();
    for (llvm::GlobalVariable *name : names) {
      name->removeDeadConstantUsers();
      if (name->use_empty())
        name->eraseFromParent();
    }
    return !regions.empty();
  }

private:
  enum { Name = 2 };

  static llvm::GlobalVariable *nameOf(llvm::CallInst &call) {
    return llvm::cast<llvm::GlobalVariable>(call.getArgOperand(Name)->stripPointerCasts());
  }

  // A region has one end, or none if it stops the kernel. Two of one name do not nest.
  static llvm::CallInst *endOf(llvm::CallInst &begin) {
    llvm::SetVector<llvm::BasicBlock *> blocks;
    blocks.insert(begin.getParent());
    for (size_t next = 0; next < blocks.size(); ++next) {
      for (llvm::Instruction &one :
           llvm::make_range(next ? blocks[next]->begin() : begin.getIterator(), blocks[next]->end()))
        if (isCallTo(&one, "__kmpc_end_critical") && nameOf(llvm::cast<llvm::CallInst>(one)) == nameOf(begin))
          return llvm::cast<llvm::CallInst>(&one);
      blocks.insert_range(llvm::successors(blocks[next]));
    }
    return nullptr;
  }

  // All files share the lock of a name.
  llvm::Constant *lockFor(llvm::CallInst &begin) {
    std::string symbol = "offload_opt_lock";
    for (char letter : nameOf(begin)->getName())
      symbol += llvm::isAlnum(letter) || letter == '_' ? letter : '$';
    llvm::GlobalVariable *lock = module.getGlobalVariable(symbol);
    if (!lock) {
      lock = new llvm::GlobalVariable(module, builder.getInt32Ty(), false, llvm::GlobalValue::WeakAnyLinkage,
                                      builder.getInt32(0), symbol);
      lock->setVisibility(llvm::GlobalValue::HiddenVisibility);
    }
    return llvm::ConstantExpr::getPointerCast(lock, builder.getPtrTy());
  }

  llvm::Value *callTogether(llvm::StringRef name, llvm::Type *result, llvm::ArrayRef<llvm::Value *> arguments) {
    auto *call = llvm::cast<llvm::CallInst>(callLibrary(builder, name, result, arguments));
    call->setConvergent();
    call->getFunction()->setConvergent();
    return call;
  }

  void takeTurns(llvm::CallInst &begin, llvm::CallInst *end) {
    llvm::Type *mask = builder.getInt64Ty(), *none = builder.getVoidTy();
    llvm::Constant *lock = lockFor(begin);
    llvm::BasicBlock *before = begin.getParent(), *turn = before->splitBasicBlock(&begin, "turn");
    llvm::BasicBlock *own = turn->splitBasicBlock(&begin, "turn.own");
    builder.SetInsertPoint(&begin);
    callTogether("offload_opt_gpu_lock", none, {lock});
    llvm::DebugLoc line = begin.getDebugLoc();
    begin.eraseFromParent();
    // The first thread to get the lock stops them all.
    if (!end)
      return;

    builder.SetInsertPoint(end);
    callTogether("offload_opt_gpu_unlock", none, {lock});
    llvm::BasicBlock *pass = end->getParent()->splitBasicBlock(end, "turn.pass");
    llvm::BasicBlock *after = pass->splitBasicBlock(end, "turn.after");
    end->eraseFromParent();

    builder.SetInsertPoint(before->getTerminator());
    builder.SetCurrentDebugLocation(line);
    llvm::Value *lanes = callTogether("offload_opt_gpu_lanes", mask, {});

    turn->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(turn);
    llvm::PHINode *waiting = builder.CreatePHI(mask, 2);
    llvm::Value *hasTurn = callTogether("offload_opt_gpu_has_turn", builder.getInt32Ty(), {waiting});
    builder.CreateCondBr(builder.CreateIsNotNull(hasTurn), own, pass);

    pass->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(pass);
    llvm::Value *rest = callTogether("offload_opt_gpu_pass_turn", mask, {lanes, waiting});
    builder.CreateCondBr(builder.CreateIsNotNull(rest), turn, after);
    waiting->addIncoming(lanes, before);
    waiting->addIncoming(rest, pass);
  }

  llvm::Module &module;
  llvm::IRBuilder<> builder;
};

} // namespace offload
