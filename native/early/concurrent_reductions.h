// `omp-repair-concurrent-reductions`: each `reduce` of a `do concurrent` has a declaration that fits it.
//
// flang finds the declarations by their names, which are not unique:
//
// - That of `+` on a type is also the name of OpenMP's own declaration. The module then has it twice, and the compile
//   crashes. The loops' one gets another name.
// - `max`, `min`, `iand`, `ior` and `ieor` share the name `other_reduction`, so the first in a file serves for all. The
//   others each get a copy, with their own operation and first value.
//
// Upstream has told `max` from `min` in llvm/llvm-project#196708.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "report.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace offload {

class ConcurrentReductions {
public:
  explicit ConcurrentReductions(mlir::ModuleOp module) : module(module), builder(module.getContext()) {}

  void repair() {
    for (mlir::Operation &op : llvm::make_early_inc_range(*module.getBody()))
      if (is(&op, "fir.declare_reduction") || is(&op, "omp.declare_reduction"))
        if (!(is(&op, "fir.declare_reduction") ? ofLoops : ofOpenMP).try_emplace(symbolOf(&op), &op).second)
          op.erase();
    for (auto &[name, declaration] : ofLoops)
      if (ofOpenMP.contains(name))
        mlir::SymbolTable::setSymbolName(declaration, ("concurrent_" + name).str());
    llvm::SmallVector<mlir::Operation *> loops;
    module.walk([&](mlir::Operation *op) {
      if (is(op, "fir.do_concurrent.loop") && op->hasAttr("reduce_syms"))
        loops.push_back(op);
    });
    for (mlir::Operation *loop : loops) {
      llvm::SmallVector<mlir::Attribute> symbols;
      for (auto [symbol, kind] : llvm::zip(loop->getAttrOfType<mlir::ArrayAttr>("reduce_syms"),
                                           loop->getAttrOfType<mlir::ArrayAttr>("reduce_attrs"))) {
        mlir::Operation *named = ofLoops.lookup(llvm::cast<mlir::SymbolRefAttr>(symbol).getRootReference());
        symbols.push_back(named ? mlir::SymbolRefAttr::get(fitting(named, operatorOf(kind))) : symbol);
      }
      loop->setAttr("reduce_syms", builder.getArrayAttr(symbols));
    }
  }

private:
  static llvm::StringRef symbolOf(mlir::Operation *op) { return mlir::SymbolTable::getSymbolName(op).getValue(); }

  // It prints as `#fir.reduce_attr<max>`.
  static std::string operatorOf(mlir::Attribute kind) {
    return llvm::StringRef(printed(kind)).split('<').second.split('>').first.str();
  }

  static llvm::StringRef operationFor(llvm::StringRef kind, bool isReal) {
    return llvm::StringSwitch<llvm::StringRef>(kind)
        .Case("max", isReal ? "arith.maxnumf" : "arith.maxsi")
        .Case("min", isReal ? "arith.minnumf" : "arith.minsi")
        .Case("iand", "arith.andi")
        .Case("ior", "arith.ori")
        .Case("ieor", "arith.xori")
        .Default("");
  }

  mlir::TypedAttr identityFor(llvm::StringRef kind, mlir::Type type) {
    if (auto real = llvm::dyn_cast<mlir::FloatType>(type))
      return builder.getFloatAttr(type, llvm::APFloat::getLargest(real.getFloatSemantics(), kind == "max"));
    unsigned width = type.getIntOrFloatBitWidth();
    return builder.getIntegerAttr(type, llvm::StringSwitch<llvm::APInt>(kind)
                                            .Case("max", llvm::APInt::getSignedMinValue(width))
                                            .Case("min", llvm::APInt::getSignedMaxValue(width))
                                            .Case("iand", llvm::APInt::getAllOnes(width))
                                            .Default(llvm::APInt::getZero(width)));
  }

  // The operation that combines two elements, if it is one of those five.
  static mlir::Operation *combinationIn(mlir::Operation *declaration) {
    mlir::Operation *found = nullptr;
    declaration->getRegion(Combiner).walk([&](mlir::Operation *op) {
      for (llvm::StringRef kind : {"max", "min", "iand", "ior", "ieor"})
        if (is(op, operationFor(kind, true)) || is(op, operationFor(kind, false)))
          found = op;
    });
    return found;
  }

  mlir::Operation *fitting(mlir::Operation *declaration, llvm::StringRef kind) {
    mlir::Operation *old = symbolOf(declaration).starts_with("other_") ? combinationIn(declaration) : nullptr;
    if (!old)
      return declaration;
    mlir::Type type = old->getResult(0).getType();
    llvm::StringRef wanted = operationFor(kind, llvm::isa<mlir::FloatType>(type));
    if (wanted.empty() || is(old, wanted))
      return declaration;
    std::string name = (kind + "_" + symbolOf(declaration)).str();
    mlir::Operation *&copy = ofLoops[name];
    if (copy)
      return copy;
    builder.setInsertionPoint(declaration);
    copy = builder.clone(*declaration);
    mlir::SymbolTable::setSymbolName(copy, name);
    // The first value is the first thing that flang makes.
    (*copy->getRegion(Init).getOps<mlir::arith::ConstantOp>().begin()).setValueAttr(identityFor(kind, type));
    old = combinationIn(copy);
    builder.setInsertionPoint(old);
    old->replaceAllUsesWith(create(builder, old->getLoc(), wanted, old->getOperands(), type));
    old->erase();
    return copy;
  }

  // The regions of a declaration.
  enum { Init = 1, Combiner };

  mlir::ModuleOp module;
  mlir::OpBuilder builder;
  // By the names that flang has given them.
  llvm::StringMap<mlir::Operation *> ofLoops, ofOpenMP;
};

inline void separateReductions(mlir::ModuleOp module, Report &) { ConcurrentReductions(module).repair(); }

} // namespace offload
