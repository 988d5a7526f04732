// flang describes NVIDIA's GPUs less fully than AMD's. So twice we let it take the one for the other.
//
// - `omp-repair-gpu-kinds`: it refuses `real(10)` anywhere in a file, and so the whole of `ieee_arithmetic`. Its
//   `selected_real_kind` then differs from the host's too.
// - `omp-repair-gpu-complex`: it does not know how to pass or return a complex number.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

namespace offload {

constexpr llvm::StringLiteral amdTriple = "amdgcn-amd-amdhsa";

// flang makes its machine, reads the kinds from the machine's triple, and then asks for the width of a pointer.
class KindsOfAmd {
public:
  // A target whose first machine has AMD's triple until `end`.
  static const llvm::Target *disguise(const llvm::Target &target) {
    static llvm::Target copy = target;
    real = &target;
    llvm::TargetRegistry::RegisterTargetMachine(copy, createMachine);
    return &copy;
  }

  static void end() {
    if (disguised)
      *std::exchange(disguised, nullptr) = own;
  }

private:
  static llvm::TargetMachine *createMachine(const llvm::Target &, const llvm::Triple &triple, llvm::StringRef processor,
                                            llvm::StringRef features, const llvm::TargetOptions &options,
                                            std::optional<llvm::Reloc::Model> relocation,
                                            std::optional<llvm::CodeModel::Model> model, llvm::CodeGenOptLevel level,
                                            bool isJit) {
    llvm::TargetMachine *machine =
        real->createTargetMachine(triple, processor, features, options, relocation, model, level, isJit);
    if (machine && !std::exchange(hasDisguised, true)) {
      disguised = const_cast<llvm::Triple *>(&machine->getTargetTriple());
      own = std::exchange(*disguised, llvm::Triple(amdTriple));
    }
    return machine;
  }

  static inline const llvm::Target *real;
  static inline llvm::Triple *disguised, own;
  static inline bool hasDisguised;
};

// Only one pass of flang's reads the triple to choose how arguments are passed.
class ComplexOfAmd : public mlir::PassInstrumentation {
  void runBeforePass(mlir::Pass *pass, mlir::Operation *module) override {
    auto triple = module->getAttrOfType<mlir::StringAttr>(attribute);
    if (pass->getArgument() != "target-rewrite" || !triple || !llvm::Triple(triple.getValue()).isNVPTX())
      return;
    own = triple;
    module->setAttr(attribute, mlir::StringAttr::get(module->getContext(), amdTriple));
  }

  void runAfterPass(mlir::Pass *pass, mlir::Operation *module) override {
    if (pass->getArgument() == "target-rewrite" && own)
      module->setAttr(attribute, own);
  }

  static constexpr llvm::StringLiteral attribute = "llvm.target_triple";
  mlir::StringAttr own;
};

} // namespace offload
