// What the watcher tells the profile and the sanitizer. Each function is null unless its tool is linked.
#pragma once

#include "types.h"

#pragma GCC visibility push(hidden)

OPTIONAL void profile_call_begins(const struct call *call);
OPTIONAL void profile_call_ends(const struct call *call);
// Comes once the kernel has ended. `call` may be null.
OPTIONAL void profile_launch(const struct call *call, struct period period);
// `call` and `allocation` may be null.
OPTIONAL void profile_copy(const struct call *call, struct copy copy, struct allocation *allocation);

// `frame` is null unless the call launches a kernel.
OPTIONAL void sanitize_call_begins(const struct call *call, int64_t device, char *frame);
OPTIONAL void sanitize_call_ends(void);
OPTIONAL void sanitize_allocated(struct allocation *allocation);
OPTIONAL void sanitize_freed(struct allocation *allocation);
OPTIONAL void sanitize_fetching(struct copy copy, struct allocation *allocation);
// The host's address is null for a copy between devices.
OPTIONAL void sanitize_copied(struct copy copy, struct allocation *allocation);

#pragma GCC visibility pop
