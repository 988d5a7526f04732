// `omp-repair-data-map-types`: `tofrom` means `to` on `enter data`, and `from` on `exit data`.
//
// OpenMP 5.2 allows it there, and flang parses it. The verifier then refuses the direction that cannot apply.
#pragma once

#include "report.h"

namespace offload {

inline bool dropDirection(mlir::ValueRange maps, mlir::omp::ClauseMapFlags direction) {
  constexpr auto both = mlir::omp::ClauseMapFlags::to | mlir::omp::ClauseMapFlags::from;
  bool hasFound = false;
  for (mlir::Value map : maps) {
    auto info = map.getDefiningOp<mlir::omp::MapInfoOp>();
    hasFound |= dropDirection(info.getMembers(), direction);
    if (bitEnumContainsAll(info.getMapType(), both)) {
      info.setMapType(bitEnumClear(info.getMapType(), direction));
      hasFound = true;
    }
  }
  return hasFound;
}

inline void decayMapTypes(mlir::ModuleOp module, Report &report) {
  module.walk([&](mlir::omp::TargetEnterDataOp entry) {
    if (dropDirection(entry.getMapVars(), mlir::omp::ClauseMapFlags::from))
      report.repaired(entry);
  });
  module.walk([&](mlir::omp::TargetExitDataOp exit) {
    if (dropDirection(exit.getMapVars(), mlir::omp::ClauseMapFlags::to))
      report.repaired(exit);
  });
}

} // namespace offload
