// The errors and warnings.
#pragma once

#include "types.h"

// These two stop the program, unless OFFLOAD_SANITIZE says to go on. Any variable may be null.
INTERNAL void report_stray(struct access access, const struct allocation *nearby);
// `source` is what a kernel has copied to the variable, though nothing had written it.
INTERNAL void report_unwritten(struct site *site, const struct variable *variable, const struct variable *source);
INTERNAL void warn_of_stale(struct access access, const struct allocation *allocation);
INTERNAL void warn_of_outdated(struct access access, const struct allocation *allocation);
INTERNAL void warn_of_overwriting(const struct allocation *allocation);
INTERNAL void warn_of_undoing(const struct allocation *allocation);
