// `omp-repair-gpu-cycles`: the table of a type that holds itself compiles for NVIDIA.
//
// In PTX a variable's first value can name only earlier variables. So constants that name each other start with nulls
// in those places, and each function that leads to them stores the addresses. All threads store the same.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace offload {

class GpuCycles {
public:
  explicit GpuCycles(llvm::Module &module) : module(module), layout(module.getDataLayout()) {}

  bool repair() {
    if (!module.getTargetTriple().isNVPTX())
      return false;
    // Every module breaks all the links of a cycle, since the linker may take each variable from another.
    llvm::SmallVector<std::pair<llvm::GlobalVariable *, llvm::SetVector<llvm::User *>>> members;
    for (llvm::GlobalVariable &variable : module.globals())
      if (variable.isConstant() && variable.hasInitializer() && variable.getInitializer()->needsRelocation())
        if (auto leaders = leadingTo(variable); leaders.contains(&variable))
          members.emplace_back(&variable, std::move(leaders));
    for (auto &[variable, leaders] : members) {
      links.clear();
      variable->setInitializer(cut(variable->getInitializer(), 0, leaders));
      variable->setConstant(false);
      llvm::SetVector<llvm::Function *> functions;
      for (llvm::User *leader : leaders)
        if (auto *instruction = llvm::dyn_cast<llvm::Instruction>(leader))
          functions.insert(instruction->getFunction());
      for (llvm::Function *function : functions)
        storeLinks(*function, *variable);
    }
    return !members.empty();
  }

private:
  // The constants and variables whose values lead to the variable, and the instructions that name any of them.
  static llvm::SetVector<llvm::User *> leadingTo(llvm::GlobalVariable &variable) {
    llvm::SetVector<llvm::User *> found(variable.user_begin(), variable.user_end());
    for (size_t next = 0; next < found.size(); ++next)
      if (llvm::isa<llvm::Constant>(found[next]) && !llvm::isa<llvm::Function>(found[next]))
        found.insert_range(found[next]->users());
    return found;
  }

  llvm::Constant *cut(llvm::Constant *value, uint64_t offset, const llvm::SetVector<llvm::User *> &leaders) {
    if (!leaders.contains(value))
      return value;
    if (!llvm::isa<llvm::ConstantStruct, llvm::ConstantArray>(value)) {
      links.emplace_back(offset, value);
      return llvm::Constant::getNullValue(value->getType());
    }
    auto *structure = llvm::dyn_cast<llvm::StructType>(value->getType());
    llvm::SmallVector<llvm::Constant *> parts;
    for (unsigned index = 0; index < value->getNumOperands(); ++index) {
      llvm::Constant *part = value->getAggregateElement(index);
      uint64_t own = structure ? layout.getStructLayout(structure)->getElementOffset(index)
                               : layout.getTypeAllocSize(part->getType()) * index;
      parts.push_back(cut(part, offset + own, leaders));
    }
    return structure ? llvm::ConstantStruct::get(structure, parts)
                     : llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(value->getType()), parts);
  }

  void storeLinks(llvm::Function &function, llvm::GlobalVariable &variable) {
    llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (auto [offset, address] : links)
      builder.CreateStore(address, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &variable, offset));
  }

  llvm::Module &module;
  const llvm::DataLayout &layout;
  // What has been cut from one variable, with its offsets.
  llvm::SmallVector<std::pair<uint64_t, llvm::Constant *>> links;
};

} // namespace offload
