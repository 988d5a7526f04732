// `omp-repair-dynamic-types`: a kernel finds the dynamic type of a polymorphic variable.
//
// A descriptor that comes from the host names the host's table of its type. That is none of the device's own tables,
// and a GPU cannot even read it. So each type gets a record on the device, with its bindings and its parent. Tests of
// types go by those, and on a GPU so do type-bound calls. `runtime/types/device.c` finds the record of either table.
//
// A record does not lead to its type's table, which may hold itself, or name procedures that only the host has.
// `src/flang/dynamic_types.rs` knows the records by their symbols, and pairs them with the host's tables.
//
// Another link than ours has no such pairs. So the host's table also gets a hash of its symbol, by which the CPU device
// finds the record in a section of them all.
//
// The CPU device keeps flang's tests too. Where one of them finds a match, it is right.
#pragma once

#include "gpu_locals.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/Support/xxhash.h"

namespace offload {

class DynamicTypes {
public:
  explicit DynamicTypes(llvm::Module &module) : module(module), builder(module.getContext()) {}

  bool repair() {
    llvm::SmallVector<llvm::GlobalVariable *> tables;
    for (llvm::GlobalVariable &global : module.globals())
      if (isTable(global) && !global.getName().starts_with("_QM__fortran"))
        tables.push_back(&global);
    if (!module.getModuleFlag("openmp-device")) {
      for (llvm::GlobalVariable *table : tables)
        if (table->hasInitializer())
          setSpareField(*table, keyOf(*table));
      return !tables.empty();
    }
    for (llvm::GlobalVariable *table : tables)
      recordOf(*table);

    llvm::SmallVector<llvm::Instruction *> code;
    for (llvm::Function &function : module)
      llvm::append_range(code, llvm::make_pointer_range(llvm::instructions(function)));
    for (llvm::Instruction *instruction : code) {
      builder.SetInsertPoint(instruction);
      if (auto *field = llvm::dyn_cast<llvm::GetElementPtrInst>(instruction))
        redirectBindings(*field);
      else if (auto *test = llvm::dyn_cast<llvm::ICmpInst>(instruction))
        compareRecords(*test);
      else if (auto *call = llvm::dyn_cast<llvm::CallInst>(instruction))
        redirectQuestion(*call);
    }
    return !tables.empty();
  }

private:
  // Positions in a table, in a descriptor of rank 1, and in the entry of a component.
  enum { Bindings = 0, Components = 6, HasParent = 10 };
  enum { Address = 0, TypeOfElements = 8 };
  enum { TypeOfComponent = 8 };

  static bool isTableType(llvm::Type *type) {
    auto *structure = llvm::dyn_cast<llvm::StructType>(type);
    return structure && structure->hasName() && structure->getName().starts_with("_QM__fortran_type_infoTderivedtype");
  }

  static bool isTable(llvm::GlobalVariable &global) { return isTableType(global.getValueType()); }

  static llvm::GlobalVariable *globalAt(llvm::Value *address) {
    if (auto *number = llvm::dyn_cast<llvm::PtrToIntOperator>(address))
      address = number->getPointerOperand();
    return llvm::dyn_cast<llvm::GlobalVariable>(address->stripPointerCasts());
  }

  static llvm::GlobalVariable *tableAt(llvm::Value *address) {
    llvm::GlobalVariable *global = globalAt(address);
    return global && isTable(*global) ? global : nullptr;
  }

  static llvm::Constant *partOf(llvm::GlobalVariable &global, llvm::ArrayRef<unsigned> path) {
    return llvm::ConstantFoldExtractValueInstruction(global.getInitializer(), path);
  }

  // The type that it extends is its first component.
  static llvm::GlobalVariable *parentOf(llvm::GlobalVariable &table) {
    if (partOf(table, {HasParent})->isNullValue())
      return nullptr;
    llvm::GlobalVariable *components = globalAt(partOf(table, {Components, Address}));
    return components && components->hasInitializer() ? tableAt(partOf(*components, {0, TypeOfComponent, Address}))
                                                      : nullptr;
  }

  // It is odd, and so no address.
  llvm::Constant *keyOf(llvm::GlobalVariable &table) {
    return llvm::ConstantExpr::getIntToPtr(builder.getInt64(llvm::xxh3_64bits(table.getName()) | 1),
                                           builder.getPtrTy());
  }

  static void setSpareField(llvm::GlobalVariable &table, llvm::Constant *value) {
    table.setInitializer(
        llvm::ConstantFoldInsertValueInstruction(table.getInitializer(), value, {Bindings, TypeOfElements}));
  }

  llvm::Constant *recordOf(llvm::GlobalVariable &table) {
    // PTX has no minus in a name, which that of a negative kind parameter holds.
    std::string symbol = ("offload_opt_type$" + table.getName() + "$").str();
    llvm::replace(symbol, '-', 'N');
    llvm::GlobalVariable *record = module.getGlobalVariable(symbol);
    if (!record)
      record = defineRecord(table, symbol);
    return llvm::ConstantExpr::getPointerCast(record, builder.getPtrTy());
  }

  // It is as long as the descriptor of the bindings, all of which a type-bound call loads. The table's own descriptor
  // of them has a field to spare for the way to the record.
  llvm::GlobalVariable *defineRecord(llvm::GlobalVariable &table, llvm::StringRef symbol) {
    llvm::PointerType *pointer = builder.getPtrTy();
    auto *type = llvm::ArrayType::get(pointer, 8);
    auto *record = new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::ExternalLinkage, nullptr, symbol);
    record->setVisibility(llvm::GlobalValue::HiddenVisibility);
    if (!table.hasInitializer())
      return record;
    llvm::SmallVector<llvm::Constant *> fields(type->getNumElements(), llvm::ConstantPointerNull::get(pointer));
    if (isGpu)
      fields[0] = partOf(table, {Bindings, Address});
    if (llvm::GlobalVariable *parent = parentOf(table))
      fields[1] = recordOf(*parent);
    if (!isGpu) {
      fields[2] = record;
      fields[3] = keyOf(table);
      record->setSection("offload_opt_records");
    }
    record->setInitializer(llvm::ConstantArray::get(type, fields));
    record->setLinkage(llvm::GlobalValue::WeakODRLinkage);
    record->setAlignment(llvm::Align(8));
    setSpareField(table, llvm::ConstantExpr::getPointerCast(record, pointer));
    return record;
  }

  void redirectBindings(llvm::GetElementPtrInst &field) {
    if (!isGpu || !isTableType(field.getSourceElementType()) || field.getNumIndices() != 2 ||
        !field.hasAllZeroIndices())
      return;
    auto *call = llvm::cast<llvm::CallInst>(
        callLibrary(builder, "offload_opt_dynamic_type_bindings", builder.getPtrTy(), {field.getPointerOperand()}));
    call->addRetAttr(llvm::Attribute::getWithAlignment(module.getContext(), llvm::Align(8)));
    field.setOperand(0, call);
  }

  // Leaves a copy of the test as it is, and lets a match of either count.
  void keepOnCpu(llvm::Instruction &test) {
    if (isGpu)
      return;
    llvm::Instruction *old = builder.Insert(test.clone());
    llvm::Instruction *either = llvm::BinaryOperator::CreateOr(old, old, "", std::next(test.getIterator()));
    test.replaceAllUsesWith(either);
    either->setOperand(1, &test);
  }

  // `type is` compares two tables as numbers.
  void compareRecords(llvm::ICmpInst &test) {
    if (test.getPredicate() != llvm::ICmpInst::ICMP_EQ || !llvm::any_of(test.operands(), tableAt))
      return;
    keepOnCpu(test);
    for (llvm::Use &operand : test.operands()) {
      llvm::GlobalVariable *table = tableAt(operand);
      llvm::Value *record = table ? recordOf(*table)
                                  : callLibrary(builder, "offload_opt_dynamic_type_record", builder.getPtrTy(),
                                                {builder.CreateBitOrPointerCast(operand, builder.getPtrTy())});
      operand.set(builder.CreateBitOrPointerCast(record, operand->getType()));
    }
  }

  void redirectQuestion(llvm::CallInst &call) {
    llvm::StringRef name = call.getCalledOperand()->getName();
    llvm::GlobalVariable *ancestor = name == "_FortranAClassIs" ? tableAt(call.getArgOperand(1)) : nullptr;
    llvm::StringRef ours = llvm::StringSwitch<llvm::StringRef>(name)
                               .Case("_FortranASameTypeAs", "offload_opt_dynamic_type_is_same")
                               .Case("_FortranAExtendsTypeOf", "offload_opt_dynamic_type_extends")
                               .Default(ancestor ? "offload_opt_dynamic_type_is_of_class" : "");
    if (ours.empty())
      return;
    keepOnCpu(call);
    if (ancestor)
      call.setArgOperand(1, recordOf(*ancestor));
    call.setCalledFunction(module.getOrInsertFunction(ours, call.getFunctionType()));
  }

  llvm::Module &module;
  llvm::IRBuilder<> builder;
  const bool isGpu = module.getTargetTriple().isGPU();
};

} // namespace offload
