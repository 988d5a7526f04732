// Cuts a module down to what our passes can need, and makes it whole again.
//
// Everything stays but the bodies of functions. These bodies stay too:
//
// - those with an omp.target operation of any kind, with a construct that a
//   repair may change, or on a device with a shared loop, and all that lead to
//   one by calls;
// - those that a kernel can reach, and on a GPU all;
// - those that are declare target, and call through a pointer;
// - those that share a privatizer or mapper with an offloading function, so
//   that a pass which edits one sees all its users;
// - within a budget, those that offloading functions and their callers reach,
//   nearest first.
//
// The excerpt is a valid module that claims no more than is true. Any other
// function is an external declaration, and a symbol that its body names has
// external linkage, as if that body were in another file.
#pragma once

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/SetVector.h"

namespace offload {

inline bool isInModuleWith(mlir::Operation *op, llvm::StringRef flag) {
  auto value = op->getParentOfType<mlir::ModuleOp>()->getAttrOfType<mlir::BoolAttr>(flag);
  return value && value.getValue();
}

// Whether a repair may have to change this construct, even where there is no target.
inline bool mayNeedRepair(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  if (!name.starts_with("omp."))
    return false;
  auto inMemory = op->getAttrOfType<mlir::DenseBoolArrayAttr>("reduction_byref");
  return name == "omp.teams" || name == "omp.distribute" || op->hasAttr("offload_opt.loop_construct") ||
         (inMemory && llvm::is_contained(inMemory.asArrayRef(), true));
}

// A device's loop, or any code for a GPU, may be in a routine that only the kernels of other files call.
inline bool isOffloading(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  if (name == "llvm.func")
    return !op->getRegion(0).empty() && isInModuleWith(op, "omp.is_gpu");
  return name.starts_with("omp.target") || mayNeedRepair(op) ||
         (name == "omp.wsloop" && isInModuleWith(op, "omp.is_target_device"));
}

// Whether this is a call through a pointer in a function that a device has too.
inline bool dispatchesOnDevice(mlir::Operation *op) {
  if (op->getName().getStringRef() != "llvm.call" || op->getAttr("callee"))
    return false;
  while (op && op->getName().getStringRef() != "llvm.func")
    op = op->getParentOp();
  return op && op->hasAttr("omp.declare_target");
}

inline bool isDeclaredVariable(mlir::Operation *op) {
  return op->getName().getStringRef() == "llvm.mlir.global" && op->hasAttr("omp.declare_target");
}

// Which of a module's symbols name which.
class SymbolGraph {
public:
  struct Node {
    mlir::Operation *op;
    size_t size = 0;
    bool offloads = false, dispatches = false;
    llvm::SetVector<Node *> names = {}, namedByKernels = {}, namedBy = {};

    bool hasBody() const { return op->getName().getStringRef() == "llvm.func" && !op->getRegion(0).empty(); }
  };

  explicit SymbolGraph(mlir::ModuleOp module) {
    for (mlir::Operation &op : *module.getBody())
      nodes.push_back({&op});
    for (Node &node : nodes)
      if (auto name = nameOf(node.op))
        byName[name] = &node;
    for (Node &node : nodes)
      describe(node);
  }

  static mlir::StringAttr nameOf(mlir::Operation *op) {
    return op->getAttrOfType<mlir::StringAttr>(mlir::SymbolTable::getSymbolAttrName());
  }

  std::vector<Node> nodes;

private:
  void describe(Node &node) {
    node.size = addNames(node.op, node.names);
    node.op->walk([&](mlir::Operation *op) {
      node.offloads |= isOffloading(op);
      node.dispatches |= dispatchesOnDevice(op);
      if (op->getName().getStringRef() == "omp.target")
        addNames(op, node.namedByKernels);
    });
    for (Node *named : node.names)
      named->namedBy.insert(&node);
  }

  // Returns the number of operations. SymbolTable::getSymbolUses would intern
  // a dictionary for each.
  size_t addNames(mlir::Operation *root, llvm::SetVector<Node *> &names) {
    mlir::AttrTypeWalker walker;
    walker.addWalk([&](mlir::SymbolRefAttr symbol) {
      if (Node *named = byName.lookup(symbol.getRootReference()))
        names.insert(named);
    });
    size_t count = 0;
    root->walk([&](mlir::Operation *op) {
      ++count;
      mlir::NamedAttrList inherent;
      if (op->getPropertiesStorageSize())
        op->getName().populateInherentAttrs(op, inherent);
      for (mlir::NamedAttribute attribute : inherent)
        walker.walk(attribute.getValue());
      walker.walk(op->getRawDictionaryAttrs());
    });
    return count;
  }

  llvm::DenseMap<mlir::StringAttr, Node *> byName;
};

class Excerpt {
public:
  explicit Excerpt(mlir::ModuleOp module)
      : module(module), external(linkage("external")), internal(linkage("internal")), hidden(linkage("private")) {
    SymbolGraph graph(module);
    Nodes needed = findNeeded(graph);
    Nodes unneeded;
    for (Node &node : graph.nodes)
      if (node.hasBody() && !needed.contains(&node))
        unneeded.insert(&node);
    for (Node *node : unneeded)
      for (Node *named : node->names)
        if (!unneeded.contains(named))
          expose(named->op);
    for (Node *node : unneeded)
      leaveOut(node->op);
  }

  // The module's operations may have been replaced meanwhile. False if a
  // symbol that has to be put back is gone.
  [[nodiscard]] bool restore() {
    mlir::SymbolTable symbols(module);
    for (auto &[name, original] : linkages) {
      mlir::Operation *symbol = symbols.lookup(name);
      if (!symbol)
        return false;
      symbol->setAttr("linkage", original);
    }
    for (mlir::Operation *function : leftOut) {
      mlir::Operation *declaration = symbols.lookup(SymbolGraph::nameOf(function));
      if (!declaration)
        return false;
      module.getBody()->getOperations().insert(declaration->getIterator(), function);
      declaration->erase();
    }
    return true;
  }

private:
  using Node = SymbolGraph::Node;
  using Nodes = llvm::SetVector<Node *>;

  // Callees may add this many operations, or a tenth of a larger module.
  static constexpr size_t leastBudget = 4000;

  static Nodes findNeeded(SymbolGraph &graph) {
    Nodes offloading, inKernels;
    size_t total = 0;
    for (Node &node : graph.nodes) {
      total += node.size;
      inKernels.insert_range(node.namedByKernels);
      if (node.dispatches)
        inKernels.insert(&node);
      if (node.offloads)
        offloading.insert(&node);
    }
    addReached(inKernels, SIZE_MAX);

    Nodes needed = offloading;
    for (size_t next = 0; next < needed.size(); ++next)
      for (Node *caller : needed[next]->namedBy)
        if (caller->hasBody())
          needed.insert(caller);
    needed.insert_range(inKernels);
    addReached(needed, std::max(leastBudget, total / 10));

    for (Node *function : offloading)
      for (Node *named : function->names)
        if (named->op->getName().getDialectNamespace() == "omp")
          needed.insert_range(named->namedBy);
    return needed;
  }

  // Globals cost nothing, as they stay in any case.
  static void addReached(Nodes &found, size_t budget) {
    for (size_t next = 0; next < found.size(); ++next)
      for (Node *named : found[next]->names) {
        size_t cost = named->hasBody() ? named->size : 0;
        if (cost <= budget && found.insert(named))
          budget -= cost;
      }
  }

  void expose(mlir::Operation *symbol) {
    mlir::Attribute original = symbol->getAttr("linkage");
    if (original != internal && original != hidden)
      return;
    // The runtime finds a `declare target` variable by its name, so that stays external.
    if (!isDeclaredVariable(symbol))
      linkages.push_back({SymbolGraph::nameOf(symbol), original});
    symbol->setAttr("linkage", external);
  }

  void leaveOut(mlir::Operation *function) {
    mlir::Operation *declaration = function->cloneWithoutRegions();
    declaration->setAttr("linkage", external);
    declaration->removeAttr("comdat");
    // The debug scope in the location is that of a definition.
    auto place = function->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
    declaration->setLoc(place ? mlir::Location(place) : mlir::UnknownLoc::get(module.getContext()));
    module.getBody()->getOperations().insert(function->getIterator(), declaration);
    function->remove();
    leftOut.push_back(function);
  }

  mlir::Attribute linkage(const std::string &kind) {
    return mlir::parseAttribute("#llvm.linkage<" + kind + ">", module.getContext());
  }

  mlir::ModuleOp module;
  mlir::Attribute external, internal, hidden;
  std::vector<mlir::Operation *> leftOut;
  std::vector<std::pair<mlir::StringAttr, mlir::Attribute>> linkages;
};

} // namespace offload
