// `omp-repair-main-variables`: a `declare target` variable of the main program is the one that the device has.
//
// flang keeps the main program's small variables in its frame, though Fortran saves them all. For a `declare target`
// one it defines a global too, which no code uses. The code now uses that global, in internal procedures as well.
#pragma once

#include "mlir/IR/IRMapping.h"
#include "report.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

class MainVariables {
public:
  explicit MainVariables(mlir::ModuleOp module) : module(module), symbols(module) {}

  void save() {
    mlir::Operation *main = symbols.lookup("_QQmain");
    if (!main)
      return;
    for (mlir::Operation *declaration : firstDeclarations(*main))
      if (is(declaration->getOperand(0).getDefiningOp(), "fir.alloca") && globalOf(declaration)) {
        inMain[symbolOfVariable(declaration)] = declaration;
        useGlobal(declaration);
      }
    for (mlir::Operation &function : *module.getBody())
      if (!inMain.empty() && function.hasAttr("fir.host_symbol"))
        for (mlir::Operation *declaration : firstDeclarations(function))
          if (mlir::Operation *original = inMain.lookup(symbolOfVariable(declaration));
              original && hasAttribute(declaration, "host_assoc")) {
            useGlobal(declaration);
            takeBounds(declaration, original);
          }
  }

private:
  // A later one of the same variable is of a private copy.
  static llvm::SmallVector<mlir::Operation *> firstDeclarations(mlir::Operation &function) {
    llvm::StringSet<> seen;
    llvm::SmallVector<mlir::Operation *> found;
    for (mlir::Operation &op : function.getRegion(0).getOps())
      if (is(&op, "hlfir.declare") && seen.insert(symbolOfVariable(&op)).second)
        found.push_back(&op);
    return found;
  }

  // Null unless the variable is `declare target`, and the program's own. One of a `block` is not saved.
  mlir::Operation *globalOf(mlir::Operation *declaration) {
    llvm::StringRef name = symbolOfVariable(declaration);
    mlir::Operation *global = name.starts_with("_QFE") ? symbols.lookup(name) : nullptr;
    return is(global, "fir.global") && global->hasAttr("omp.declare_target") ? global : nullptr;
  }

  void useGlobal(mlir::Operation *declaration) {
    mlir::OpBuilder builder(declaration);
    mlir::Location at = declaration->getLoc();
    mlir::Type own = inMain[symbolOfVariable(declaration)]->getOperand(0).getType();
    mlir::NamedAttribute symbol("symbol", mlir::FlatSymbolRefAttr::get(globalOf(declaration)));
    mlir::Value address = create(builder, at, "fir.address_of", {}, own, symbol)->getResult(0);
    if (mlir::Type wanted = declaration->getOperand(0).getType(); wanted != own)
      address = create(builder, at, "fir.convert", address, wanted)->getResult(0);
    declaration->setOperand(0, address);
  }

  // An internal procedure reads a shape or a length from its host's frame, which a device does not have. In the main
  // program they are constants.
  static void takeBounds(mlir::Operation *declaration, mlir::Operation *original) {
    mlir::OpBuilder builder(declaration->getParentRegion());
    for (auto [own, constant] : llvm::drop_begin(llvm::zip(declaration->getOperands(), original->getOperands())))
      if (own.getType() == constant.getType())
        own.replaceAllUsesWith(copy(builder, constant));
  }

  static mlir::Value copy(mlir::OpBuilder &builder, mlir::Value constant) {
    mlir::IRMapping copies;
    for (mlir::Value operand : constant.getDefiningOp()->getOperands())
      copies.map(operand, copy(builder, operand));
    return builder.clone(*constant.getDefiningOp(), copies)->getResult(0);
  }

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  llvm::StringMap<mlir::Operation *> inMain;
};

inline void saveMainVariables(mlir::ModuleOp module, Report &) { MainVariables(module).save(); }

} // namespace offload
