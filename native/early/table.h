// The work on a module straight after lowering, before flang's OpenMP passes and its verifier have seen it.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace offload {

// Marks the module with facts for the passes, and makes the repairs that `names` has, with commas between them.
// False after an error, which has been printed.
bool repairEarly(mlir::ModuleOp module, llvm::StringRef names);

// The variables that the clauses of the directive on this line make private, with commas between them. None if they may
// make any so. The hook asks the driver.
std::optional<std::string> askForPrivates(mlir::FileLineColLoc directive);

} // namespace offload
