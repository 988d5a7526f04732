// What an early repair can say, and what all of them ask of FIR.
//
// flang's own dialects are not in libMLIR, so their operations and types are known by name.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"

namespace offload {

inline bool is(mlir::Operation *op, llvm::StringRef name) { return op && op->getName().getStringRef() == name; }

inline llvm::StringRef nameOf(mlir::Type type) { return type.getAbstractType().getName(); }

// What a reference, a descriptor or an array holds. Null for a type that holds none.
inline mlir::Type elementOf(mlir::Type type) {
  mlir::Type inner;
  type.walkImmediateSubElements([](mlir::Attribute) {}, [&](mlir::Type element) { inner = element; });
  return inner;
}

// Not for a derived type, which prints its components along every path.
template <typename Printable> std::string printed(Printable thing) {
  std::string text;
  llvm::raw_string_ostream(text) << thing;
  return text;
}

// How many extents of a `fir.array` only the run can tell. They print as question marks.
inline unsigned unknownExtentsOf(mlir::Type array) {
  return llvm::count(printed(array.replaceImmediateSubElements({}, mlir::IntegerType::get(array.getContext(), 8))),
                     '?');
}

// Of an `hlfir.declare`, as in `_QFmainEtable`. All the copies of a variable have the same.
inline llvm::StringRef symbolOfVariable(mlir::Operation *declaration) {
  return declaration->getAttrOfType<mlir::StringAttr>("uniq_name").getValue();
}

// Whether an `hlfir.declare` has an attribute of Fortran's. They print as `#fir.var_attrs<intent_in, optional>`.
inline bool hasAttribute(mlir::Operation *declaration, llvm::StringRef name) {
  mlir::Attribute all = declaration->getAttr("fortran_attrs");
  std::string text = all ? printed(all) : "";
  return llvm::is_contained(llvm::split(llvm::StringRef(text).split('<').second.rtrim('>'), ", "), name);
}

// Empty unless an `hlfir.declare` is of an array of explicit shape or assumed size.
inline llvm::SmallVector<mlir::Value> extentsOf(mlir::Operation *declaration) {
  mlir::Operation *shape = declaration->getNumOperands() > 1 ? declaration->getOperand(1).getDefiningOp() : nullptr;
  if (is(shape, "fir.shape"))
    return shape->getOperands();
  llvm::SmallVector<mlir::Value> extents;
  for (unsigned index = 1; is(shape, "fir.shape_shift") && index < shape->getNumOperands(); index += 2)
    extents.push_back(shape->getOperand(index));
  return extents;
}

// Returns what the kernel calls it.
inline mlir::Value addMap(mlir::omp::TargetOp target, mlir::omp::MapInfoOp info) {
  auto arguments = llvm::cast<mlir::omp::BlockArgOpenMPOpInterface>(*target);
  unsigned position = arguments.getMapBlockArgsStart() + arguments.numMapBlockArgs();
  target.getMapVarsMutable().append(info.getResult());
  return target.getRegion().insertArgument(position, info.getType(), target.getLoc());
}

inline bool isDeviceModule(mlir::ModuleOp module) {
  auto flag = module->getAttrOfType<mlir::BoolAttr>("omp.is_target_device");
  return flag && flag.getValue();
}

inline bool isGpuModule(mlir::ModuleOp module) {
  auto flag = module->getAttrOfType<mlir::BoolAttr>("omp.is_gpu");
  return flag && flag.getValue();
}

// Declares the function of a runtime's that a `fir.call` names, unless the module has it.
inline void declareCallee(mlir::ModuleOp module, mlir::Operation *call) {
  llvm::StringRef name = call->getAttrOfType<mlir::FlatSymbolRefAttr>("callee").getValue();
  if (module.lookupSymbol(name))
    return;
  auto builder = mlir::OpBuilder::atBlockBegin(module.getBody());
  mlir::FunctionType type = builder.getFunctionType(call->getOperandTypes(), call->getResultTypes());
  auto function = mlir::func::FuncOp::create(builder, module.getLoc(), name, type);
  function.setPrivate();
  function->setDiscardableAttr("fir.runtime", builder.getUnitAttr());
}

// The symbol must be `declare target`.
inline void setCaptureClause(mlir::Operation *symbol, mlir::omp::DeclareTargetCaptureClause clause) {
  auto old = symbol->getAttrOfType<mlir::omp::DeclareTargetAttr>("omp.declare_target");
  auto capture = mlir::omp::DeclareTargetCaptureClauseAttr::get(symbol->getContext(), clause);
  symbol->setDiscardableAttr(
      "omp.declare_target",
      mlir::omp::DeclareTargetAttr::get(symbol->getContext(), old.getDeviceType(), capture, old.getAutomap()));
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

  // The same, for a target or the one around `op`. The report has no other constructs with code.
  void repairedInside(mlir::Operation *op) const {
    if (mlir::Operation *target = is(op, "omp.target") ? op : op->getParentOfType<mlir::omp::TargetOp>())
      repaired(target);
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
