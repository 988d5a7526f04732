// Reads the module straight after lowering, while it still has Fortran's types, and marks what the passes would
// otherwise have to work out from names and from LLVM's types. `src/fortran/early.rs` reads the marks.
//
// Only a string's type is printed: a derived type prints its components along every path, which can take for ever.
#pragma once

#include "report.h"
#include "llvm/ADT/StringSwitch.h"

namespace offload {

inline llvm::StringRef kindOfVariable(mlir::Type type) {
  if (nameOf(type) != "fir.box")
    return nameOf(type) == "fir.class" ? "polymorphic" : "value";
  return llvm::StringSwitch<llvm::StringRef>(nameOf(elementOf(type)))
      .Case("fir.heap", "allocatable")
      .Case("fir.ptr", "pointer")
      .Default("array");
}

// 0 for any other type than a string's, which prints as `!fir.char<KIND,...>` or `!fir.boxchar<KIND>`.
inline int kindOfCharacters(mlir::Type type) {
  if (nameOf(type) != "fir.char" && nameOf(type) != "fir.boxchar")
    return 0;
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text[text.find('<') + 1] - '0';
}

// The symbols of the strings with `intent(in)` that a kernel names, with commas between them.
inline void markConstantStrings(mlir::omp::TargetOp target) {
  llvm::SmallVector<llvm::StringRef> symbols;
  for (mlir::Operation &op : target.getRegion().getOps())
    if (is(&op, "hlfir.declare") && hasAttribute(&op, "intent_in"))
      if (mlir::Type held = elementOf(op.getResult(1).getType()); held && kindOfCharacters(held))
        symbols.push_back(symbolOfVariable(&op));
  if (!symbols.empty())
    target->setDiscardableAttr("offload_opt.intent_in",
                               mlir::StringAttr::get(target.getContext(), llvm::join(symbols, ",")));
}

inline void markEarlyFacts(mlir::ModuleOp module) {
  mlir::Builder builder(module.getContext());
  int64_t kinds = 0;
  mlir::AttrTypeWalker walker;
  walker.addWalk([&](mlir::Type type) { kinds |= kindOfCharacters(type); });
  module.walk([&](mlir::Operation *op) {
    for (mlir::Type type : op->getResultTypes())
      walker.walk(type);
    if (op->getName().getStringRef() == "omp.private")
      op->setAttr("offload_opt.variable",
                  builder.getStringAttr(kindOfVariable(op->getAttrOfType<mlir::TypeAttr>("type").getValue())));
    if (auto target = llvm::dyn_cast<mlir::omp::TargetOp>(op))
      markConstantStrings(target);
    if (is(op, "omp.loop_nest") && is(op->getParentOp(), "omp.loop"))
      op->setDiscardableAttr("offload_opt.loop_construct", builder.getUnitAttr());
  });
  module->setAttr("offload_opt.character_kinds", builder.getI64IntegerAttr(kinds));
}

} // namespace offload
