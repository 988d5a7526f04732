// What an early repair can say, and what all of them ask of FIR.
//
// flang's own dialects are not in libMLIR, so their operations and types are known by name.
#pragma once

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace offload {

inline bool is(mlir::Operation *op, llvm::StringRef name) { return op && op->getName().getStringRef() == name; }

inline llvm::StringRef nameOf(mlir::Type type) { return type.getAbstractType().getName(); }

// What a reference, a descriptor or an array holds. Null for a type that holds none.
inline mlir::Type elementOf(mlir::Type type) {
  mlir::Type inner;
  type.walkImmediateSubElements([](mlir::Attribute) {}, [&](mlir::Type element) { inner = element; });
  return inner;
}

inline bool isDeviceModule(mlir::ModuleOp module) {
  auto flag = module->getAttrOfType<mlir::BoolAttr>("omp.is_target_device");
  return flag && flag.getValue();
}

inline mlir::Operation *create(mlir::OpBuilder &builder, mlir::Location location, llvm::StringRef name,
                               mlir::ValueRange operands, mlir::TypeRange results,
                               llvm::ArrayRef<mlir::NamedAttribute> attributes = {}) {
  return builder.create(location, builder.getStringAttr(name), operands, results, attributes);
}

class Report {
public:
  explicit Report(llvm::StringRef repair) : mark(("offload_opt.repaired." + repair).str()) {}

  // The repair's pass finds the mark, and makes a remark of it.
  void repaired(mlir::Operation *construct) const {
    construct->setDiscardableAttr(mark, mlir::UnitAttr::get(construct->getContext()));
  }

  // Fails the compile.
  void refuse(mlir::Operation *op, const llvm::Twine &text, const llvm::Twine &help) {
    if (auto at = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>())
      llvm::errs() << at.getFilename().getValue() << ':' << at.getLine() << ':' << at.getColumn() << ": ";
    llvm::errs() << "error: " << text << "\n  help: " << help << '\n';
    hasRefused = true;
  }

  bool hasRefused = false;

private:
  std::string mark;
};

} // namespace offload
