// Makes the host's routines take part in keeping data on the device: each tells `runtime/residency/` of its accesses,
// its calls and its return. `docs/developers/residency.md` has the rules.
//
// It runs after all optimisation. So the accesses are those that will run, loops are compiled as stock flang compiles
// them, and no pass is left that could trust an attribute which the runtime makes untrue.

#define REVISES_LAST
#include "plugin.h"

#include "residency/routine.h"

#include <cstdlib>

namespace {

void revise(Module &module) {
  if (module.getNamedValue(SYMBOL(residency_image)) || module.empty())
    return;
  // Without this, only what one launch can save is saved.
  bool keepsData = std::getenv("OFFLOAD_PLUGIN_KEEPS_DATA");
  Callees callees(module, keepsData);
  SmallVector<Function *> functions(make_pointer_range(module));
  Image image(module);
  for (Function *function : functions)
    if (!function->isDeclarationForLinker())
      Routine(*function, callees, image).revise();
}

} // namespace
