// `omp-repair-workdistribute`: array statements that flang cannot share out run on one thread of the device.
//
// flang splits a `target teams workdistribute` into a data region and several kernels. The parts lose track of an
// array that has a descriptor, which crashes the compile, and the host's code between them works on device 0
// whatever `if` and `device` say. Such a construct becomes plain code, for one team.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "report.h"

namespace offload {

inline bool hasDescriptor(mlir::Value variable) {
  auto isBox = [](mlir::Type type) { return type && (nameOf(type) == "fir.box" || nameOf(type) == "fir.class"); };
  return is(variable.getDefiningOp(), "fir.box_addr") || isBox(variable.getType()) ||
         isBox(elementOf(variable.getType()));
}

inline bool canSplit(mlir::omp::TargetOp target) {
  auto isDescribed = [](mlir::Value map) {
    return hasDescriptor(map.getDefiningOp<mlir::omp::MapInfoOp>().getVarPtr());
  };
  return !target.getIfExpr() && !target.getDevice() && llvm::none_of(target.getMapVars(), isDescribed);
}

// The region must have one block, with no arguments.
inline void dissolve(mlir::Operation *construct) {
  mlir::Block &body = construct->getRegion(0).front();
  body.getTerminator()->erase();
  construct->getBlock()->getOperations().splice(construct->getIterator(), body.getOperations());
  construct->erase();
}

inline void serializeWorkdistribute(mlir::ModuleOp module, Report &report) {
  llvm::SmallVector<mlir::omp::WorkdistributeOp> found;
  module.walk([&](mlir::omp::WorkdistributeOp construct) { found.push_back(construct); });
  for (mlir::omp::WorkdistributeOp construct : found) {
    auto target = construct->getParentOfType<mlir::omp::TargetOp>();
    auto teams = llvm::dyn_cast<mlir::omp::TeamsOp>(construct->getParentOp());
    if (!target || !teams || canSplit(target) || !construct.getRegion().hasOneBlock())
      continue;
    dissolve(construct);
    teams.getNumTeamsLowerMutable().clear();
    mlir::OpBuilder builder(teams);
    teams.getNumTeamsUpperMutable().assign(mlir::arith::ConstantIntOp::create(builder, teams.getLoc(), 1, 32));
    report.repaired(target);
  }
}

} // namespace offload
