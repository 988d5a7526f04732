// The functions that `src/lib.rs` declares and documents.

#include "../dialects/native/sink.h"
#include "fixes/table.h"
#include "link.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/Bitcode/BitcodeWriter.h"

using namespace mlir;

// The module may have declared a function of the C library or of OpenMP with another type, as flang does.
static void callByAddress(LLVM::CallOp call) {
  OpBuilder builder(call);
  auto pointer = LLVM::LLVMPointerType::get(call.getContext());
  SmallVector<Value> operands{LLVM::AddressOfOp::create(builder, call.getLoc(), pointer, call.getCalleeAttr())};
  llvm::append_range(operands, call.getArgOperands());
  call.removeCalleeAttr();
  call.getCalleeOperandsMutable().assign(operands);
}

extern "C" {

bool offloadTranslate(Operation *source, MlirStringRef fixes, bool bitcode, MlirStringCallback callback, void *user) {
  llvm::LLVMContext context;
  offload::MapUses uses(source);
  auto module = translateModuleToLLVMIR(source, context, "LLVMDialectModule", /*disableVerification=*/true);
  if (!module || !offload::applyFixes(source, *module, unwrap(fixes)))
    return false;
  module->removeDebugIntrinsicDeclarations();
  Sink out(callback, user);
  if (bitcode)
    llvm::WriteBitcodeToFile(*module, out);
  else
    module->print(out, nullptr);
  return true;
}

void offloadLinkHelper(Operation *target, MlirStringRef symbol) {
  llvm::LLVMContext context;
  auto needed = std::make_unique<llvm::Module>("helpers", context);
  offload::linkHelper(*needed, unwrap(symbol));
  for (StringRef dialect : {"dlti", "llvm"})
    target->getContext()->getOrLoadDialect(dialect);
  OwningOpRef<ModuleOp> imported =
      translateLLVMIRToModule(std::move(needed), target->getContext(), /*emitExpensiveWarnings=*/false,
                              /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
  if (!imported)
    llvm::report_fatal_error("MLIR cannot import " + unwrap(symbol));

  SymbolTable known(target);
  imported->walk([&](Operation *op) {
    op->setLoc(target->getLoc());
    for (mlir::Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(target->getLoc());
    auto call = dyn_cast<LLVM::CallOp>(op);
    auto callee = call && call.getCallee() ? known.lookup<LLVM::LLVMFuncOp>(*call.getCallee()) : nullptr;
    if (callee && callee.getFunctionType() != call.getCalleeFunctionType())
      callByAddress(call);
  });
  Block &body = target->getRegion(0).front();
  for (Operation &op : llvm::make_early_inc_range(*imported->getBody()))
    if (!known.lookup(SymbolTable::getSymbolName(&op)))
      op.moveBefore(&body, body.end());
}

} // extern "C"
