// Preloaded into a job of flang's, this takes the place of LLVM's preparation
// pass. It sends an excerpt of the module down the socket that
// OFFLOAD_HOOK_SOCKET names, and puts what comes back in the excerpt's place. No
// reply means that offload-flang has reported an error.
// `src/flang/handover/preload.rs` is the other end, and describes the messages.
//
// Modules travel as generic text. Bytecode would turn one distinct attribute,
// such as a compile unit or an access group, into several.

#include "../early/table.h"
#include "../fixes/table.h"
#include "excerpt.h"
#include "gpu_assignments.h"
#include "gpu_target.h"
#include "gpu_temporaries.h"
#include "identities.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "one_optimisation.h"
#include "run_time_reductions.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"

#include <cstdlib>
#include <dlfcn.h>
#include <sys/socket.h>

namespace {

enum Message : char {
  Loaded = 'L',
  NothingToSee = 'N',
  Before = 'B',
  Excerpt = 'E',
  After = 'A',
  Question = 'Q',
  Privates = 'P',
  Keep = 'K',
  Replace = 'R',
};

bool isLowering = true;

int channel() { return std::atoi(std::getenv("OFFLOAD_HOOK_SOCKET")); }

// A socket may move fewer bytes than it is asked to.
template <typename Move> bool moveAll(Move move, char *bytes, size_t count) {
  while (count > 0) {
    ssize_t moved = llvm::sys::RetryAfterSignal(-1, move, channel(), bytes, count, MSG_NOSIGNAL);
    if (moved <= 0)
      return false;
    bytes += moved;
    count -= moved;
  }
  return true;
}

bool say(Message message, std::string text = "") {
  char head[9] = {message};
  llvm::support::endian::write64le(head + 1, text.size());
  return moveAll(send, head, sizeof head) && moveAll(send, text.data(), text.size());
}

std::optional<Message> hear(std::string &text) {
  char head[9];
  if (!moveAll(recv, head, sizeof head))
    return std::nullopt;
  text.resize(llvm::support::endian::read64le(head + 1));
  if (!moveAll(recv, text.data(), text.size()))
    return std::nullopt;
  return Message(head[0]);
}

// This tells offload-flang that the library has loaded into a flang whose
// pass it can replace. Any other flang stops here.
[[gnu::constructor]] void greet() {
  if (!dlsym(RTLD_NEXT, "_ZN4mlir3omp43createPrepareForOMPOffloadPrivatizationPassEv") || !say(Loaded))
    std::_Exit(1);
}

[[noreturn]] void abandonJob() {
  llvm::sys::RunInterruptHandlers(); // Removes the job's unfinished output.
  std::_Exit(1);
}

bool isSwitchedOn(llvm::StringRef repair) {
  return llvm::is_contained(llvm::split(std::getenv("OFFLOAD_HOOK_FIXES"), ','), repair);
}

bool offloads(mlir::ModuleOp module) {
  return module
      .walk([](mlir::Operation *op) {
        bool isOurs = offload::isOffloading(op) || offload::dispatchesOnDevice(op) || offload::isDeclaredVariable(op);
        return isOurs ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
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

void sendModule(Message message, mlir::ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  module->print(out, exactPrinting());
  if (!say(message, std::move(text)))
    abandonJob();
}

// Sends the module, and gives it the contents that come back.
void exchange(mlir::ModuleOp module) {
  sendModule(Excerpt, module);
  std::string text;
  std::optional<Message> reply = hear(text);
  if (reply == Keep)
    return;
  if (reply != Replace)
    abandonJob();
  auto result = mlir::parseSourceString<mlir::ModuleOp>(
      text, mlir::ParserConfig(module.getContext(), /*verifyAfterParse=*/false));
  if (!result)
    abandonJob();
  module->setAttrs(result.get()->getAttrDictionary());
  module.getBodyRegion().takeBody(result->getBodyRegion());
}

struct Handover : mlir::PassWrapper<Handover, mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Handover)

  llvm::StringRef getArgument() const override { return "offload-flang"; }

  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    bool isWanted = std::getenv("OFFLOAD_HOOK_EVERY_MODULE") || offloads(module);
    if (!isWanted) {
      if (!say(NothingToSee))
        abandonJob();
      return;
    }
    if (std::getenv("OFFLOAD_HOOK_SEND_BEFORE"))
      sendModule(Before, module);
    offload::Excerpt excerpt(module);
    offload::Identities identities(module);
    exchange(module);
    if (!identities.restore() || !excerpt.restore()) {
      mlir::emitError(module.getLoc(), "offload-flang's passes have removed what the rest of the module needs");
      abandonJob();
    }
    if (std::getenv("OFFLOAD_HOOK_SEND_AFTER"))
      sendModule(After, module);
  }
};

} // namespace

std::optional<std::string> offload::askForPrivates(mlir::FileLineColLoc directive) {
  std::string names;
  std::string place = std::to_string(directive.getLine()) + ' ' + directive.getFilename().str();
  std::optional<Message> reply = say(Question, place) ? hear(names) : std::nullopt;
  if (!reply)
    abandonJob();
  return reply == Privates ? std::optional(names) : std::nullopt;
}

namespace mlir {

namespace omp {
std::unique_ptr<Pass> createPrepareForOMPOffloadPrivatizationPass() { return std::make_unique<Handover>(); }

bool OffloadModuleInterface::getIsGPU() {
  static auto *ask = reinterpret_cast<bool (*)(OffloadModuleInterface *)>(
      dlsym(RTLD_NEXT, "_ZN4mlir3omp22OffloadModuleInterface8getIsGPUEv"));
  return ask(this) &&
         !(isLowering && isSwitchedOn("omp-repair-run-time-reductions") && offload::isCheckingReducer(*this));
}
} // namespace omp

// flang's first passes run straight after lowering.
LogicalResult PassManager::run(Operation *op) {
  auto module = dyn_cast<ModuleOp>(op);
  if (module && std::exchange(isLowering, false) && !offload::repairEarly(module, std::getenv("OFFLOAD_HOOK_FIXES")))
    abandonJob();
  if (isSwitchedOn("omp-repair-gpu-assignments"))
    addInstrumentation(std::make_unique<offload::TypedAssignments>());
  if (isSwitchedOn("omp-repair-gpu-heap"))
    addInstrumentation(std::make_unique<offload::SmallTemporaries>());
  if (isSwitchedOn("omp-repair-gpu-complex"))
    addInstrumentation(std::make_unique<offload::ComplexOfAmd>());
  using Run = LogicalResult(PassManager *, Operation *);
  return reinterpret_cast<Run *>(dlsym(RTLD_NEXT, "_ZN4mlir11PassManager3runEPNS_9OperationE"))(this, op);
}

std::unique_ptr<llvm::Module> translateModuleToLLVMIR(Operation *module, llvm::LLVMContext &context,
                                                      llvm::StringRef name, bool) {
  auto *translate = reinterpret_cast<decltype(&translateModuleToLLVMIR)>(
      dlsym(RTLD_NEXT, "_ZN4mlir23translateModuleToLLVMIREPNS_9OperationERN4llvm11LLVMContextENS2_9StringRefEb"));
  offload::MapUses uses(module);
  auto result = translate(module, context, name, /*disableVerification=*/true);
  if (!result || !offload::applyFixes(module, *result, std::getenv("OFFLOAD_HOOK_FIXES")))
    return nullptr;
  if (std::getenv("OFFLOAD_HOOK_IS_OPTIMISED_AGAIN")) {
    static offload::OneOptimisation gate(*result);
    context.setOptPassGate(gate);
  }
  return result;
}

} // namespace mlir

namespace llvm {

const Target *TargetRegistry::lookupTarget(const Triple &triple, std::string &error) {
  using Lookup = const Target *(const Triple &, std::string &);
  static auto *lookup = reinterpret_cast<Lookup *>(dlsym(
      RTLD_NEXT,
      "_ZN4llvm14TargetRegistry12lookupTargetERKNS_6TripleERNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"));
  static bool isFirst = true;
  const Target *target = lookup(triple, error);
  bool isDisguised =
      std::exchange(isFirst, false) && target && triple.isNVPTX() && isSwitchedOn("omp-repair-gpu-kinds");
  return isDisguised ? offload::KindsOfAmd::disguise(*target) : target;
}

unsigned Triple::getArchPointerBitWidth(ArchType architecture) {
  static auto *width = reinterpret_cast<unsigned (*)(ArchType)>(
      dlsym(RTLD_NEXT, "_ZN4llvm6Triple22getArchPointerBitWidthENS0_8ArchTypeE"));
  offload::KindsOfAmd::end();
  return width(architecture);
}

} // namespace llvm
