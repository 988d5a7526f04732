// Preloaded into flang's host job, this takes the place of LLVM's preparation
// pass. It sends the module down the socket that OFFLOAD_HOOK_SOCKET names, and
// goes on with the module that comes back. An empty reply means that
// offload-flang has reported an error.
//
// Both are generic text. Bytecode would turn one distinct attribute, such as a
// compile unit or an access group, into several.

#include "dependence_arrays.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

#include <cstdlib>
#include <dlfcn.h>
#include <sys/socket.h>

namespace {

bool handedOver = false;

int channel() { return std::atoi(std::getenv("OFFLOAD_HOOK_SOCKET")); }

// One byte tells offload-flang that the library has loaded into a flang whose
// pass it can replace. Any other flang stops here.
[[gnu::constructor]] void greet() {
  if (!dlsym(RTLD_NEXT, "_ZN4mlir3omp43createPrepareForOMPOffloadPrivatizationPassEv") ||
      send(channel(), "!", 1, 0) != 1)
    std::_Exit(1);
}

[[noreturn]] void abandonJob() {
  llvm::sys::RunInterruptHandlers(); // Removes the job's unfinished output.
  std::_Exit(1);
}

bool offloads(mlir::ModuleOp module) {
  return module
      .walk([](mlir::Operation *op) {
        return op->getName().getStringRef().starts_with("omp.target")
                   ? mlir::WalkResult::interrupt()
                   : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

struct Handover : mlir::PassWrapper<Handover, mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Handover)

  llvm::StringRef getArgument() const override { return "offload-flang"; }

  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    if (!std::getenv("OFFLOAD_HOOK_EVERY_MODULE") && !offloads(module))
      return;
    int socket = channel();
    {
      llvm::raw_fd_ostream out(socket, /*shouldClose=*/false);
      module->print(out, mlir::OpPrintingFlags().printGenericOpForm().enableDebugInfo());
    }
    shutdown(socket, SHUT_WR);

    auto reply = llvm::MemoryBuffer::getOpenFile(socket, "offload-flang", -1);
    if (!reply || (*reply)->getBufferSize() == 0)
      abandonJob();
    auto result = mlir::parseSourceString<mlir::ModuleOp>(
        (*reply)->getBuffer(),
        mlir::ParserConfig(&getContext(), /*verifyAfterParse=*/false));
    if (!result)
      abandonJob();
    module->setAttrs(result.get()->getAttrDictionary());
    module.getBodyRegion().takeBody(result->getBodyRegion());
    handedOver = true;
  }
};

} // namespace

namespace mlir {

namespace omp {
std::unique_ptr<Pass> createPrepareForOMPOffloadPrivatizationPass() {
  return std::make_unique<Handover>();
}
} // namespace omp

std::unique_ptr<llvm::Module> translateModuleToLLVMIR(Operation *module,
                                                      llvm::LLVMContext &context,
                                                      llvm::StringRef name,
                                                      bool disableVerification) {
  auto *translate = reinterpret_cast<decltype(&translateModuleToLLVMIR)>(dlsym(
      RTLD_NEXT,
      "_ZN4mlir23translateModuleToLLVMIREPNS_9OperationERN4llvm11LLVMContextENS2_9StringRefEb"));
  auto result = translate(module, context, name, disableVerification);
  if (result && handedOver && std::getenv("OFFLOAD_HOOK_REPAIR"))
    offload::localizeDependenceArrays(*result);
  return result;
}

} // namespace mlir
