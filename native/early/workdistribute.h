// `omp-repair-workdistribute`: array statements that flang cannot share out run on one thread of the device.
//
// flang splits a `target teams workdistribute` into a data region and several kernels. The parts lose track of an
// array that has a descriptor, which crashes the compile, and the host's code between them works on device 0
// whatever `if` and `device` say. It also leaves scalars to that code, which has the host's values and not the
// device's, and with no target every team assigns them. Such a construct becomes plain code, for one team.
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

inline bool isArray(mlir::Type type) {
  while (type && nameOf(type) != "fir.array" && nameOf(type) != "fir.type")
    type = elementOf(type);
  return type && nameOf(type) == "fir.array";
}

// Whether a statement assigns a scalar. Under a target, to make one of an array's elements counts too.
inline bool worksOnScalars(mlir::omp::WorkdistributeOp construct, bool isInTarget) {
  return llvm::any_of(construct.getRegion().getOps(), [&](mlir::Operation &op) {
    if (is(&op, "hlfir.assign"))
      return !isArray(op.getOperand(1).getType());
    bool readsElement = is(&op, "fir.load") && is(op.getOperand(0).getDefiningOp(), "hlfir.designate");
    bool reduces =
        op.getName().getDialectNamespace() == "hlfir" && op.getNumResults() == 1 &&
        (op.getResult(0).getType().isIntOrFloat() || llvm::isa<mlir::ComplexType>(op.getResult(0).getType()) ||
         nameOf(op.getResult(0).getType()) == "fir.logical");
    return isInTarget && (readsElement || reduces);
  });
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
    bool isRight = (!target || canSplit(target)) && !worksOnScalars(construct, bool(target));
    if (isRight || !teams || !construct.getRegion().hasOneBlock())
      continue;
    dissolve(construct);
    teams.getNumTeamsLowerMutable().clear();
    mlir::OpBuilder builder(teams);
    teams.getNumTeamsUpperMutable().assign(mlir::arith::ConstantIntOp::create(builder, teams.getLoc(), 1, 32));
    report.repairedInside(teams);
  }
}

} // namespace offload
