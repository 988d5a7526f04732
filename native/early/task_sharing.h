// `omp-repair-task-sharing`: a task shares what the team around it shares.
//
// flang looks for that team only in a directive that starts with `parallel`, or that is `teams` alone. Under one such
// as `target parallel` or `distribute parallel do`, it makes each variable of a task firstprivate, and what the task
// stores is lost. Such a copy is lowered just as one that a clause asks for, so the driver is asked for the clauses.
#pragma once

#include "mlir/IR/IRMapping.h"
#include "report.h"
#include "table.h"
#include "llvm/ADT/SetVector.h"

namespace offload {

class TaskSharing {
public:
  // Outer tasks must come first. Returns whether the task has changed.
  template <typename Task> bool repair(Task task) {
    mlir::Operation *team = teamAround(task);
    if (team)
      redeclare(task, team);
    if (!team || task.getPrivateVars().empty())
      return false;
    llvm::SmallVector<mlir::Attribute> symbols(task.getPrivateSymsAttr().getValue());
    size_t count = symbols.size();
    unsigned start = llvm::cast<mlir::omp::BlockArgOpenMPOpInterface>(*task).getPrivateBlockArgsStart();
    for (unsigned index = count; index-- > 0;) {
      auto privatizer = mlir::SymbolTable::lookupNearestSymbolFrom<mlir::omp::PrivateClauseOp>(
          task, llvm::cast<mlir::SymbolRefAttr>(symbols[index]));
      if (privatizer.getDataSharingType() != mlir::omp::DataSharingClauseType::FirstPrivate)
        continue;
      mlir::Value item = task.getPrivateVars()[index];
      Original original = originalOf(item);
      if (!original.declaration || team->isAncestor(original.declaration) ||
          isIndex(original.declaration, task, team) || isAskedFor(original.declaration, task, team))
        continue;
      share(task.getRegion().getArgument(start + index), item, original, team);
      task.getRegion().eraseArgument(start + index);
      task.getPrivateVarsMutable().erase(index);
      symbols.erase(symbols.begin() + index);
    }
    task.setPrivateSymsAttr(symbols.empty() ? nullptr : mlir::ArrayAttr::get(task.getContext(), symbols));
    return symbols.size() < count;
  }

private:
  struct Original {
    mlir::Operation *declaration = nullptr;
    // Null unless the clause has the variable by this descriptor, in a temporary.
    mlir::Value descriptor;
  };

  // Null where flang sees the team itself, as it does outside `target` and `teams`.
  static mlir::Operation *teamAround(mlir::Operation *task) {
    mlir::Operation *team = task->getParentOp();
    while (team && !llvm::isa<mlir::omp::ParallelOp, mlir::omp::TeamsOp, mlir::omp::TargetOp>(team))
      team = team->getParentOp();
    if (!team || is(team, "omp.target"))
      return nullptr;
    return task->getParentOfType<mlir::omp::TargetOp>() || task->getParentOfType<mlir::omp::TeamsOp>() ? team : nullptr;
  }

  Original originalOf(mlir::Value item) const {
    mlir::Operation *source = item.getDefiningOp();
    if (is(source, "hlfir.declare"))
      return shared.lookup_or(source, Original{source, nullptr});
    auto store = llvm::find_if(item.getUsers(), [](mlir::Operation *user) { return is(user, "fir.store"); });
    if (!is(source, "fir.alloca") || store == item.user_end())
      return {};
    mlir::Value descriptor = store->getOperand(0);
    source = descriptor.getDefiningOp();
    while (is(source, "fir.embox") || is(source, "fir.rebox"))
      source = source->getOperand(0).getDefiningOp();
    return is(source, "hlfir.declare") ? Original{source, descriptor} : Original{};
  }

  // The index of a loop is private, even where flang has left it shared. An assignment is no `fir.store`.
  // A `linear` variable is private too, and has no declaration of its own.
  static bool isIndex(mlir::Operation *declaration, mlir::Operation *task, mlir::Operation *team) {
    return llvm::any_of(declaration->getUsers(), [&](mlir::Operation *user) {
      bool isStepped = is(user, "fir.store") && user->getOperand(0).getType().isInteger();
      return (isStepped && team->isAncestor(user)) ||
             (llvm::isa<mlir::omp::WsloopOp, mlir::omp::SimdOp>(user) && user->isAncestor(task));
    });
  }

  // Whether a clause of the task, of the team or of a construct between them may make the variable private.
  bool isAskedFor(mlir::Operation *declaration, mlir::Operation *task, mlir::Operation *team) {
    auto [scope, name] = symbolOfVariable(declaration).rsplit('E');
    // `use` can give a module's variable another name.
    bool mayBeRenamed = !scope.contains('F');
    for (mlir::Operation *op = task; op != team->getParentOp(); op = op->getParentOp()) {
      if (!llvm::isa<mlir::omp::TaskOp, mlir::omp::TaskloopOp>(op) && op != team)
        continue;
      auto [known, isNew] = privates.try_emplace(op);
      if (auto at = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>(); at && isNew)
        known->second = askForPrivates(at);
      const std::optional<std::string> &names = known->second;
      if (!names || (mayBeRenamed && !names->empty()) || llvm::is_contained(llvm::split(*names, ','), name))
        return true;
    }
    return false;
  }

  // A task may outlive the frame that has created it, so it makes its own descriptors.
  void redeclare(mlir::Operation *task, mlir::Operation *team) {
    llvm::SetVector<mlir::Operation *> used;
    task->getRegion(0).walk([&](mlir::Operation *op) {
      for (mlir::Value operand : op->getOperands())
        if (shared.lookup(operand.getDefiningOp()).descriptor)
          used.insert(operand.getDefiningOp());
    });
    for (mlir::Operation *outer : used) {
      mlir::OpBuilder builder = builderIn(task);
      Original original = shared.lookup(outer);
      mlir::IRMapping operands;
      operands.map(outer->getOperand(0), temporary(builder, original, outer->getOperand(0).getType(), team));
      mlir::Operation *own = builder.clone(*outer, operands);
      outer->replaceUsesWithIf(own->getResults(),
                               [&](mlir::OpOperand &use) { return task->isProperAncestor(use.getOwner()); });
      shared[own] = original;
    }
  }

  static mlir::OpBuilder builderIn(mlir::Operation *task) {
    auto wrapper = llvm::dyn_cast<mlir::omp::LoopWrapperInterface>(task);
    return mlir::OpBuilder::atBlockBegin(&(wrapper ? wrapper.getWrappedLoop() : task)->getRegion(0).front());
  }

  mlir::Value temporary(mlir::OpBuilder &builder, Original original, mlir::Type type, mlir::Operation *team) {
    mlir::Value descriptor = remake(builder, original.descriptor, team);
    mlir::Operation *storage = create(builder, descriptor.getLoc(), "fir.alloca", {}, type,
                                      {{"in_type", mlir::TypeAttr::get(descriptor.getType())},
                                       {"operandSegmentSizes", builder.getDenseI32ArrayAttr({0, 0})}});
    create(builder, descriptor.getLoc(), "fir.store", {descriptor, storage->getResult(0)}, {});
    return storage->getResult(0);
  }

  void share(mlir::BlockArgument copy, mlir::Value item, Original original, mlir::Operation *team) {
    if (original.descriptor) {
      mlir::OpBuilder builder = builderIn(copy.getOwner()->getParentOp());
      item = temporary(builder, original, item.getType(), team);
    }
    // A string's address and length are taken apart before it is declared.
    for (mlir::Operation *user : copy.getUsers())
      if (is(user, "hlfir.declare"))
        shared[user] = original;
      else if (is(user, "fir.unboxchar"))
        for (mlir::Operation *declaration : user->getResult(0).getUsers())
          shared[declaration] = original;
    copy.replaceAllUsesWith(item);
  }

  mlir::Value remake(mlir::OpBuilder &builder, mlir::Value descriptor, mlir::Operation *team) {
    mlir::Operation *source = descriptor.getDefiningOp();
    if (!team->isAncestor(source))
      return descriptor;
    mlir::IRMapping operands;
    operands.map(source->getOperand(0), remake(builder, source->getOperand(0), team));
    mlir::Operation *own = builder.clone(*source, operands);
    // The number keeps flang from merging it with an equal one outside the task.
    own->setDiscardableAttr("offload_opt.task_descriptor", builder.getI64IntegerAttr(descriptors++));
    return own->getResult(0);
  }

  llvm::DenseMap<mlir::Operation *, std::optional<std::string>> privates;
  // The declarations of what were copies.
  llvm::DenseMap<mlir::Operation *, Original> shared;
  int64_t descriptors = 0;
};

inline void shareWithTasks(mlir::ModuleOp module, Report &report) {
  TaskSharing sharing;
  module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    auto task = llvm::dyn_cast<mlir::omp::TaskOp>(op);
    auto loop = llvm::dyn_cast<mlir::omp::TaskloopOp>(op);
    if ((task && sharing.repair(task)) || (loop && sharing.repair(loop)))
      report.repairedInside(op);
  });
}

} // namespace offload
