// `omp-repair-outer-values`: a kernel names no value of the routine around it.
//
// flang leaves two kinds, at which its verifier stops the compile:
//
// - A named constant that is not folded, such as a table with a run-time subscript, or the shape of a common block's
// array. The kernel gets its own name for
//   one that this file defines. One of another file is mapped, as a device may have no code of that file.
// - The tuple through which an internal procedure finds its host's variables. The kernel passes one of zeros, which
//   the procedure unpacks and ignores. If it does use such a variable, the device has none, and we say so.
#pragma once

#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "report.h"
#include "string_extents.h"
#include "llvm/ADT/SetVector.h"

namespace offload {

// Finds a variable of the host procedure that is used through a tuple.
class HostVariables {
public:
  explicit HostVariables(mlir::SymbolTable &symbols) : symbols(symbols) {}

  // The operation that uses one, given one that takes the tuple.
  mlir::Operation *usedThrough(mlir::OpOperand &tuple) {
    mlir::Operation *user = tuple.getOwner();
    auto name = user->getAttrOfType<mlir::SymbolRefAttr>("callee");
    mlir::Operation *callee = name && is(user, "fir.call") ? symbols.lookup(name.getRootReference()) : nullptr;
    if (!callee || callee->getRegion(0).empty())
      return is(user, "fir.coordinate_of") ? usedAfter(user) : user;
    if (!seen.insert(callee).second)
      return nullptr;
    for (mlir::OpOperand &use : callee->getRegion(0).getArgument(tuple.getOperandNumber()).getUses())
      if (mlir::Operation *found = usedThrough(use))
        return found;
    return nullptr;
  }

private:
  mlir::Operation *usedAfter(mlir::Operation *step) {
    if (is(step, "hlfir.declare"))
      return step->use_empty() ? nullptr : step;
    if (!is(step, "fir.load") && (!mlir::isMemoryEffectFree(step) || step->getNumResults() == 0))
      return step;
    for (mlir::Operation *user : step->getUsers())
      if (mlir::Operation *found = seen.insert(user).second ? usedAfter(user) : nullptr)
        return found;
    return nullptr;
  }

  mlir::SymbolTable &symbols;
  llvm::SmallPtrSet<mlir::Operation *, 16> seen;
};

class KernelCloser {
public:
  KernelCloser(mlir::omp::TargetOp target, mlir::SymbolTable &symbols, Report &report)
      : target(target), symbols(symbols), report(report), builder(target.getRegion()) {}

  void close() {
    llvm::SmallVector<mlir::OpOperand *> uses;
    target.getRegion().walk([&](mlir::Operation *op) {
      for (mlir::OpOperand &use : op->getOpOperands())
        if (!target.getRegion().isAncestor(use.get().getParentRegion()))
          uses.push_back(&use);
    });
    for (mlir::OpOperand *use : uses) {
      mlir::Value inner = isTuple(use->get()) ? tupleFor(*use) : isConstant(use->get()) ? copy(use->get()) : nullptr;
      if (!inner)
        continue;
      use->set(inner);
      report.repaired(target);
    }
  }

private:
  static bool isTuple(mlir::Value value) {
    return nameOf(value.getType()) == "fir.ref" && llvm::isa<mlir::TupleType>(elementOf(value.getType()));
  }

  mlir::Value tupleFor(mlir::OpOperand &use) {
    if (mlir::Operation *found = HostVariables(symbols).usedThrough(use)) {
      auto symbol = found->getAttrOfType<mlir::StringAttr>("uniq_name");
      std::string what = symbol ? "'" + symbol.getValue().rsplit('E').second.str() + "'" : "a variable";
      report.refuse(use.getOwner(), "this procedure uses " + what + " of its host, which a device does not have",
                    "pass the variable as an argument");
      return nullptr;
    }
    mlir::Value outer = use.get();
    if (!copies.contains(outer)) {
      mlir::Type type = elementOf(outer.getType());
      mlir::Location at = use.getOwner()->getLoc();
      mlir::NamedAttribute attributes[] = {{"in_type", mlir::TypeAttr::get(type)},
                                           {"operandSegmentSizes", builder.getDenseI32ArrayAttr({0, 0})}};
      mlir::Value tuple = create(builder, at, "fir.alloca", {}, outer.getType(), attributes)->getResult(0);
      create(builder, at, "fir.store", {create(builder, at, "fir.zero_bits", {}, type)->getResult(0), tuple}, {});
      copies.map(outer, tuple);
    }
    return copies.lookup(outer);
  }

  mlir::Operation *globalOf(mlir::Operation *address) {
    return symbols.lookup(address->getAttrOfType<mlir::SymbolRefAttr>("symbol").getRootReference());
  }

  bool isConstant(mlir::Value value) {
    mlir::Operation *op = value.getDefiningOp();
    if (is(op, "fir.address_of"))
      return globalOf(op)->hasAttr("constant");
    bool onlyComputes = op && op->getNumRegions() == 0 && (is(op, "hlfir.declare") || mlir::isMemoryEffectFree(op));
    return onlyComputes && llvm::all_of(op->getOperands(), [&](mlir::Value operand) { return isConstant(operand); });
  }

  mlir::Value copy(mlir::Value value) {
    if (copies.contains(value))
      return copies.lookup(value);
    mlir::Operation *op = value.getDefiningOp();
    if (is(op, "fir.address_of") && isOfAnotherFile(globalOf(op))) {
      copies.map(value, mapTo(value));
    } else {
      for (mlir::Value operand : op->getOperands())
        copy(operand);
      builder.clone(*op, copies);
    }
    return copies.lookup(value);
  }

  static bool isOfAnotherFile(mlir::Operation *global) {
    return global->getRegion(0).empty() && !global->hasAttr("initVal");
  }

  // Without bounds, a map of an array of strings has the size of one. Any other has that of its type.
  llvm::SmallVector<mlir::Value> boundsOfStrings(mlir::OpBuilder &launch, mlir::Type type) {
    auto index = [&](int64_t value) { return mlir::arith::ConstantIndexOp::create(launch, target.getLoc(), value); };
    llvm::SmallVector<mlir::Value> bounds;
    for (std::optional<int64_t> extent : extentsOfStrings(type))
      bounds.push_back(mlir::omp::MapBoundsOp::create(
          launch, target.getLoc(), launch.getType<mlir::omp::MapBoundsType>(), index(0), index(*extent - 1),
          index(*extent), /*stride=*/index(1), /*stride_in_bytes=*/false, /*start_idx=*/index(1)));
    return bounds;
  }

  mlir::Value mapTo(mlir::Value address) {
    using Flags = mlir::omp::ClauseMapFlags;
    mlir::OpBuilder launch(target);
    llvm::StringRef symbol = mlir::SymbolTable::getSymbolName(globalOf(address.getDefiningOp()));
    auto info = mlir::omp::MapInfoOp::create(
        launch, target.getLoc(), address.getType(), address, elementOf(address.getType()), Flags::to | Flags::implicit,
        mlir::omp::VariableCaptureKind::ByRef, /*var_ptr_ptr=*/nullptr, /*members=*/{}, /*members_index=*/nullptr,
        boundsOfStrings(launch, elementOf(address.getType())), /*mapper_id=*/nullptr,
        launch.getStringAttr(symbol.rsplit("EC").second));
    return addMap(target, info);
  }

  mlir::omp::TargetOp target;
  mlir::SymbolTable &symbols;
  Report &report;
  mlir::OpBuilder builder;
  mlir::IRMapping copies;
};

inline void closeKernels(mlir::ModuleOp module, Report &report) {
  mlir::SymbolTable symbols(module);
  module.walk([&](mlir::omp::TargetOp target) { KernelCloser(target, symbols, report).close(); });
}

} // namespace offload
