// Preloaded into a job of flang's, this takes the place of LLVM's preparation
// pass. It sends the module down the socket that OFFLOAD_HOOK_SOCKET names, and
// goes on with the module that comes back. No reply means that offload-flang
// has reported an error. `src/flang/handover/preload.rs` is the other end.
//
// Both are generic text. Bytecode would turn one distinct attribute, such as a
// compile unit or an access group, into several.

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "translation.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

#include <cstdlib>
#include <dlfcn.h>
#include <sys/socket.h>

namespace {

enum Message : char { Loaded = 'L', NothingToSee = 'N', Module = 'M', Keep = 'K', Replace = 'R' };

int channel() { return std::atoi(std::getenv("OFFLOAD_HOOK_SOCKET")); }

bool say(Message message) { return send(channel(), &message, 1, 0) == 1; }

// This tells offload-flang that the library has loaded into a flang whose
// pass it can replace. Any other flang stops here.
[[gnu::constructor]] void greet() {
  if (!dlsym(RTLD_NEXT, "_ZN4mlir3omp43createPrepareForOMPOffloadPrivatizationPassEv") ||
      !say(Loaded))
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

// The defaults follow the user's -mmlir options, with which the text might not
// parse, or might lose its large constants.
mlir::OpPrintingFlags exactPrinting() {
  return mlir::OpPrintingFlags()
      .printGenericOpForm()
      .enableDebugInfo(/*enable=*/true, /*prettyForm=*/false)
      .elideLargeElementsAttrs(INT64_MAX)
      .elideLargeResourceString(INT64_MAX)
      .skipRegions(false)
      .useLocalScope(false)
      .printValueUsers(false)
      .printNameLocAsPrefix(false);
}

struct Handover : mlir::PassWrapper<Handover, mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Handover)

  llvm::StringRef getArgument() const override { return "offload-flang"; }

  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    bool isWanted = std::getenv("OFFLOAD_HOOK_EVERY_MODULE") || offloads(module);
    if (!say(isWanted ? Module : NothingToSee))
      abandonJob();
    if (!isWanted)
      return;
    int socket = channel();
    {
      llvm::raw_fd_ostream out(socket, /*shouldClose=*/false);
      module->print(out, exactPrinting());
    }
    shutdown(socket, SHUT_WR);

    auto reply = llvm::MemoryBuffer::getOpenFile(socket, "offload-flang", -1);
    llvm::StringRef text = reply ? (*reply)->getBuffer() : "";
    if (text.starts_with(Keep))
      return;
    if (!text.starts_with(Replace))
      abandonJob();
    auto result = mlir::parseSourceString<mlir::ModuleOp>(
        text.drop_front(),
        mlir::ParserConfig(&getContext(), /*verifyAfterParse=*/false));
    if (!result)
      abandonJob();
    module->setAttrs(result.get()->getAttrDictionary());
    module.getBodyRegion().takeBody(result->getBodyRegion());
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
  if (result && std::getenv("OFFLOAD_HOOK_REPAIR"))
    offload::reviseTranslation(*result);
  return result;
}

} // namespace mlir
