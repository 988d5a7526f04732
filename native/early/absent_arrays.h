// `omp-repair-absent-arrays`: an optional array may be absent, and yet be private or reduced.
// So may a scalar, which counts as an array of one element here. An absent array of assumed shape has none.
//
// flang copies it from address 0, or adds to it there, and takes each private copy to be present. So the outermost
// construct around such a copy gets a substitute of zeros if the dummy is absent, and `present` asks the dummy itself.
// A call passes the array on only if that is there. A kernel learns the answer from a last parameter.
#pragma once

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "report.h"
#include "llvm/ADT/SetVector.h"

namespace offload {

class AbsentArray {
public:
  AbsentArray(mlir::Operation *dummy, Report &report) : dummy(dummy), report(report), builder(dummy->getContext()) {}

  static bool canBe(mlir::Operation *op) {
    if (!is(op, "hlfir.declare") || !is(op->getParentOp(), "func.func") || !hasAttribute(op, "optional"))
      return false;
    mlir::Type address = op->getOperand(0).getType();
    if (isDescribed(op))
      return nameOf(elementOf(address)) == "fir.array" && unknownExtentsOf(elementOf(address)) > 0;
    return nameOf(address) == "fir.ref" && (nameOf(elementOf(address)) == "fir.array" || isScalar(op));
  }

  void repair() {
    llvm::SetVector<mlir::Operation *> constructs;
    dummy->getParentOp()->walk([&](mlir::Operation *op) {
      if (mlir::Operation *construct = isCopy(op) ? outermostAround(op) : nullptr; construct && !isGuarded(construct))
        constructs.insert(construct);
    });
    // `omp-repair-privates` sees to the scalars of kernels, and `omp-repair-optionals` to their descriptors.
    constructs.remove_if([&](mlir::Operation *construct) {
      return (isScalar(dummy) || isDescribed(dummy)) &&
             construct->walk([](mlir::omp::TargetOp) { return mlir::WalkResult::interrupt(); }).wasInterrupted();
    });
    for (mlir::Operation *construct : constructs) {
      answerQuestions(construct);
      substitute(construct);
    }
  }

private:
  static bool isScalar(mlir::Operation *declaration) {
    mlir::Type type = elementOf(declaration->getOperand(0).getType());
    return type.isIntOrFloat() || llvm::isa<mlir::ComplexType>(type) || nameOf(type) == "fir.logical";
  }

  static bool isDescribed(mlir::Operation *declaration) {
    return llvm::is_contained<llvm::StringRef>({"fir.box", "fir.class"}, nameOf(declaration->getOperand(0).getType()));
  }

  bool isNamesake(mlir::Operation *op) {
    return is(op, "hlfir.declare") && symbolOfVariable(op) == symbolOfVariable(dummy);
  }

  bool isCopy(mlir::Operation *op) {
    if (op == dummy || !isNamesake(op))
      return false;
    auto argument = llvm::dyn_cast<mlir::BlockArgument>(op->getOperand(0));
    auto owner = llvm::dyn_cast_or_null<mlir::omp::BlockArgOpenMPOpInterface>(
        argument ? argument.getOwner()->getParentOp() : nullptr);
    return !owner || llvm::is_contained(owner.getPrivateBlockArgs(), argument) ||
           llvm::is_contained(owner.getReductionBlockArgs(), argument);
  }

  static mlir::Operation *outermostAround(mlir::Operation *op) {
    mlir::Operation *found = nullptr;
    while ((op = op->getParentOp()))
      if (op->getName().getDialectNamespace() == "omp" && !is(op, "omp.target_data"))
        found = op;
    return found;
  }

  // Whether it is under `if (present(dummy))`.
  bool isGuarded(mlir::Operation *op) {
    for (mlir::Region *region = op->getParentRegion(); region; region = region->getParentRegion()) {
      mlir::Operation *choice = region->getParentOp();
      mlir::Operation *test = is(choice, "fir.if") ? choice->getOperand(0).getDefiningOp() : nullptr;
      if (is(test, "fir.is_present") && test->getOperand(0).getDefiningOp() == dummy && region->getRegionNumber() == 0)
        return true;
    }
    return false;
  }

  mlir::Type typeOf(llvm::StringRef text) { return mlir::parseType(text, builder.getContext()); }

  // `like`, with another element type.
  mlir::Type holding(llvm::StringRef like, mlir::Type element) {
    return typeOf(like).replaceImmediateSubElements({}, element);
  }

  mlir::Value make(llvm::StringRef name, mlir::ValueRange operands, mlir::Type type,
                   llvm::ArrayRef<mlir::NamedAttribute> attributes = {}) {
    return create(builder, dummy->getLoc(), name, operands, type, attributes)->getResult(0);
  }

  mlir::Value isPresent() {
    if (!presence) {
      mlir::OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointAfter(dummy);
      presence = make("fir.is_present", dummy->getResult(1), builder.getI1Type());
    }
    return presence;
  }

  void answerQuestions(mlir::Operation *construct) {
    // The host's kernel and a device's may differ in what they ask, and must not in their parameters.
    llvm::DenseMap<mlir::Operation *, mlir::Value> answers;
    llvm::SmallVector<mlir::Operation *> questions;
    llvm::SmallVector<mlir::OpOperand *> passed;
    construct->walk([&](mlir::Operation *op) {
      if (auto target = isNamesake(op) ? op->getParentOfType<mlir::omp::TargetOp>() : nullptr)
        if (!answers.contains(target))
          answers[target] = passPresence(target);
      if (is(op, "fir.is_present") && isOfArray(op->getOperand(0)))
        questions.push_back(op);
      for (mlir::OpOperand &argument : op->getOpOperands())
        if ((is(op, "fir.call") || is(op, "fir.dispatch")) && isOfArray(argument.get()))
          passed.push_back(&argument);
    });
    auto answerAt = [&](mlir::Operation *op) {
      auto target = op->getParentOfType<mlir::omp::TargetOp>();
      return target ? answers[target] : isPresent();
    };
    for (mlir::Operation *question : questions) {
      question->getResult(0).replaceAllUsesWith(answerAt(question));
      question->erase();
    }
    for (mlir::OpOperand *argument : passed) {
      mlir::Value array = argument->get(), isThere = answerAt(argument->getOwner());
      builder.setInsertionPoint(argument->getOwner());
      argument->set(make("arith.select", {isThere, array, make("fir.absent", {}, array.getType())}, array.getType()));
    }
  }

  // Whether the value is the address or a descriptor of the array or a copy of it, or of an element for an elemental
  // call.
  bool isOfArray(mlir::Value value) {
    if (!llvm::is_contained<llvm::StringRef>({"fir.ref", "fir.box", "fir.class", "fir.boxchar"},
                                             nameOf(value.getType())))
      return false;
    llvm::StringRef steps[] = {"fir.load",      "fir.box_addr", "fir.convert",   "fir.embox",
                               "fir.emboxchar", "fir.rebox",    "hlfir.copy_in", "hlfir.designate"};
    mlir::Operation *op = value.getDefiningOp();
    while (op && llvm::is_contained(steps, op->getName().getStringRef()))
      op = op->getOperand(0).getDefiningOp();
    return isNamesake(op);
  }

  mlir::Value passPresence(mlir::omp::TargetOp target) {
    mlir::Type number = builder.getI32Type(), address = typeOf("!fir.ref<i32>");
    builder.setInsertionPointAfterValue(isPresent());
    mlir::Value flag = make("fir.alloca", {}, address, allocation(number, 0, 0));
    create(builder, dummy->getLoc(), "fir.store", {make("arith.extui", isPresent(), number), flag}, {});

    builder.setInsertionPoint(target);
    auto info = mlir::omp::MapInfoOp::create(
        builder, target.getLoc(), address, flag, number, mlir::omp::ClauseMapFlags::implicit,
        mlir::omp::VariableCaptureKind::ByCopy, /*var_ptr_ptr=*/nullptr, /*members=*/{}, /*members_index=*/nullptr,
        /*bounds=*/{}, /*mapper_id=*/nullptr, builder.getStringAttr(""));
    mlir::Value parameter = addMap(target, info);
    builder.setInsertionPointToStart(&target.getRegion().front());
    report.repaired(target);
    return make("arith.trunci", make("fir.load", parameter, number), builder.getI1Type());
  }

  llvm::SmallVector<mlir::NamedAttribute> allocation(mlir::Type type, int32_t lengths, int32_t extents) {
    return {{"in_type", mlir::TypeAttr::get(type)},
            {"operandSegmentSizes", builder.getDenseI32ArrayAttr({lengths, extents})}};
  }

  // The dummy's uses inside the construct, and in the code just before it that makes its maps and originals.
  llvm::SmallVector<mlir::OpOperand *> usesFor(mlir::Operation *construct) {
    llvm::SetVector<mlir::Operation *> serving;
    auto add = [&](mlir::Value value) {
      mlir::Operation *op = value.getDefiningOp();
      if (op && !is(op, "hlfir.declare") && op->getBlock() == construct->getBlock())
        serving.insert(op);
    };
    if (auto clauses = llvm::dyn_cast<mlir::omp::BlockArgOpenMPOpInterface>(construct))
      for (mlir::Value item :
           llvm::concat<mlir::Value>(clauses.getMapVars(), clauses.getPrivateVars(), clauses.getReductionVars())) {
        add(item);
        addStoresTo(item, construct, serving);
      }
    for (size_t next = 0; next < serving.size(); ++next)
      serving[next]->walk([&](mlir::Operation *op) { llvm::for_each(op->getOperands(), add); });
    serving.insert(construct);
    llvm::SmallVector<mlir::OpOperand *> uses;
    for (mlir::OpOperand &use : dummy->getUses())
      if (use.getOwner() != isPresent().getDefiningOp())
        if (serving.contains(construct->getBlock()->findAncestorOpInBlock(*use.getOwner())))
          uses.push_back(&use);
    return uses;
  }

  // A clause has an array by a temporary descriptor.
  static void addStoresTo(mlir::Value item, mlir::Operation *construct, llvm::SetVector<mlir::Operation *> &found) {
    if (is(item.getDefiningOp(), "fir.alloca"))
      for (mlir::Operation *user : item.getUsers())
        if (is(user, "fir.store") && user->getBlock() == construct->getBlock())
          found.insert(user);
  }

  void substitute(mlir::Operation *construct) {
    llvm::SmallVector<mlir::OpOperand *> uses = usesFor(construct);
    if (uses.empty())
      return;
    mlir::Operation *first = construct;
    for (mlir::OpOperand *use : uses)
      if (mlir::Operation *user = construct->getBlock()->findAncestorOpInBlock(*use->getOwner());
          user->isBeforeInBlock(first))
        first = user;
    builder.setInsertionPoint(first);
    mlir::Value zeros = isDescribed(dummy) ? nullptr : allocateZeros(), original = dummy->getResult(1);
    mlir::Value spare = zeros ? make("fir.convert", zeros, original.getType()) : describeNothing();
    mlir::Value address = make("arith.select", {isPresent(), original, spare}, original.getType());
    mlir::Operation *stand = builder.clone(*dummy);
    stand->setOperand(0, address);
    forgetDummy(stand);
    for (mlir::OpOperand *use : uses)
      use->set(stand->getResult(llvm::cast<mlir::OpResult>(use->get()).getResultNumber()));
    builder.setInsertionPointAfter(construct);
    if (zeros && !mayOutlive(construct))
      create(builder, construct->getLoc(), "fir.freemem", zeros, {});
  }

  // Takes the scope, which is the last operand, and the number of the argument from a declaration.
  void forgetDummy(mlir::Operation *declaration) {
    declaration->removeAttr("dummy_arg_no");
    declaration->removeAttr("fortran_attrs");
    if (nameOf(declaration->getOperands().back().getType()) != "fir.dscope")
      return;
    auto sizes =
        llvm::to_vector(declaration->getAttrOfType<mlir::DenseI32ArrayAttr>("operandSegmentSizes").asArrayRef());
    *llvm::find(llvm::reverse(sizes), 1) = 0;
    declaration->eraseOperand(declaration->getNumOperands() - 1);
    declaration->setAttr("operandSegmentSizes", builder.getDenseI32ArrayAttr(sizes));
  }

  // A deferred construct that shares the substitute leaves no point at which it is known to be free.
  bool mayOutlive(mlir::Operation *construct) {
    bool isDeferred = is(construct, "omp.task") || (is(construct, "omp.target") && construct->hasAttr("nowait"));
    auto isStand = [&](mlir::Value value) { return isNamesake(value.getDefiningOp()); };
    auto isShared = [&](mlir::Operation *op) {
      bool usesStand = llvm::any_of(op->getOperands(), [&](mlir::Value value) {
        auto info = value.getDefiningOp<mlir::omp::MapInfoOp>();
        return info ? isStand(info.getVarPtr()) : isStand(value) && !construct->isAncestor(value.getDefiningOp());
      });
      return usesStand ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
    };
    return isDeferred && construct->walk(isShared).wasInterrupted();
  }

  mlir::Value constant(mlir::Type type, int64_t value) {
    return make("arith.constant", {}, type, {{"value", builder.getIntegerAttr(type, value)}});
  }

  // The descriptor of an array of no elements. Its address is never used, but null would mean "not allocated".
  mlir::Value describeNothing() {
    mlir::Type type = dummy->getResult(1).getType(), array = elementOf(type), element = elementOf(array);
    unsigned rank = unknownExtentsOf(array);
    mlir::Value zero = constant(builder.getIndexType(), 0);
    llvm::SmallVector<mlir::Value> operands{
        make("fir.convert", constant(builder.getI64Type(), 64), holding("!fir.ref<i8>", array)),
        make("fir.shape", llvm::SmallVector<mlir::Value>(rank, zero),
             typeOf("!fir.shape<" + std::to_string(rank) + ">"))};
    bool hasLength = nameOf(element) == "fir.char" && llvm::StringRef(printed(element)).contains('?');
    operands.append(hasLength, zero);
    return make("fir.embox", operands, type,
                {{"operandSegmentSizes", builder.getDenseI32ArrayAttr({1, 1, 0, hasLength, 0})}});
  }

  // As many elements as the array has if it is absent, and none otherwise.
  mlir::Value allocateZeros() {
    mlir::Type index = builder.getIndexType(), wide = builder.getI64Type();
    mlir::Type whole = elementOf(dummy->getOperand(0).getType()), element = isScalar(dummy) ? whole : elementOf(whole);
    mlir::Value count = make("arith.select", {isPresent(), constant(index, 0), constant(index, 1)}, index);
    for (mlir::Value extent : extentsOf(dummy))
      count = make("arith.muli", {count, extent}, index);
    // The length of a string follows the shape.
    bool hasLength = nameOf(element) == "fir.char" && llvm::StringRef(printed(element)).contains('?');
    llvm::SmallVector<mlir::Value> length(hasLength, hasLength ? dummy->getOperand(2) : nullptr), sizes = length;
    sizes.push_back(count);
    mlir::Type array = holding("!fir.array<?xi8>", element);
    mlir::Value block = make("fir.allocmem", sizes, holding("!fir.heap<i8>", array), allocation(array, hasLength, 1));
    // Only a structure can hold an address that a copy would follow.
    if (nameOf(element) == "fir.type") {
      mlir::Value end = make("fir.coordinate_of", {block, count}, holding("!fir.ref<i8>", element),
                             {{"baseType", mlir::TypeAttr::get(block.getType())}});
      mlir::Value bytes = make("arith.subi", {make("fir.convert", end, wide), make("fir.convert", block, wide)}, wide);
      create(builder, dummy->getLoc(), "llvm.intr.memset",
             {make("fir.convert", block, typeOf("!llvm.ptr")), constant(builder.getI8Type(), 0), bytes}, {},
             {{"isVolatile", builder.getBoolAttr(false)}});
    }
    return block;
  }

  mlir::Operation *dummy;
  Report &report;
  mlir::OpBuilder builder;
  mlir::Value presence;
};

inline void substituteAbsentArrays(mlir::ModuleOp module, Report &report) {
  llvm::SmallVector<mlir::Operation *> dummies;
  module.walk([&](mlir::Operation *op) {
    if (AbsentArray::canBe(op))
      dummies.push_back(op);
  });
  for (mlir::Operation *dummy : dummies)
    AbsentArray(dummy, report).repair();
}

} // namespace offload
