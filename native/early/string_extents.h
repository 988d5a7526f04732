// `omp-repair-string-extents`: a section of an array of strings with a scalar subscript starts where it should.
//
// `omp-repair-extents` says what is wrong. That pass cannot know the shape of such an array once it is a dummy, as
// its map then has the type of one character, and no strides.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "report.h"

namespace offload {

// Empty for any type but an array of strings, which prints as `!fir.array<3x?x!fir.char<1,4>>`.
inline llvm::SmallVector<std::optional<int64_t>> extentsOfStrings(mlir::Type type) {
  if (nameOf(type) != "fir.array" || nameOf(elementOf(type)) != "fir.char")
    return {};
  std::string text;
  llvm::raw_string_ostream(text) << type;
  llvm::SmallVector<std::optional<int64_t>> extents;
  for (llvm::StringRef rest = llvm::StringRef(text).split('<').second; !rest.starts_with("!");) {
    auto [word, after] = rest.split('x');
    int64_t extent;
    extents.push_back(word.getAsInteger(10, extent) ? std::nullopt : std::optional(extent));
    rest = after;
  }
  return extents;
}

inline void restoreStringExtents(mlir::ModuleOp module, Report &report) {
  module.walk([&](mlir::omp::MapInfoOp info) {
    auto extents = extentsOfStrings(info.getVarType());
    if (extents.size() != info.getBounds().size())
      return;
    for (auto [extent, value] : llvm::zip(extents, info.getBounds())) {
      auto bounds = value.getDefiningOp<mlir::omp::MapBoundsOp>();
      if (!extent || !bounds || bounds.getLowerBound() != bounds.getUpperBound())
        continue;
      mlir::OpBuilder builder(bounds);
      bounds.getExtentMutable().assign(mlir::arith::ConstantIndexOp::create(builder, bounds.getLoc(), *extent));
      for (mlir::Operation *construct : info->getUsers())
        report.repaired(construct);
    }
  });
}

} // namespace offload
