// The `declare target` variables of the program and its shared libraries.
#pragma once

#include "types.h"

INTERNAL void watch_declared_variables(int64_t device);
