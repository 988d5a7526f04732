// What the checks of accesses must know of the maps so far.
#pragma once

#include "types.h"

#include <stdatomic.h>

// Counts the events after which an area may no longer be what it was.
INTERNAL atomic_uint generation;
INTERNAL atomic_bool has_unified_memory;

INTERNAL void add_shadow(struct allocation *allocation);
