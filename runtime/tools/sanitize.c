// `--offload-sanitize`, as one unit. It is linked into the host's program, and kernels call it before each
// access to memory; `native/plugins/sanitize.cpp` makes them.

#define _GNU_SOURCE
#define INTERNAL static
#include "sanitize/access.c"
#include "sanitize/constructs.c"
#include "sanitize/declared.c"
#include "sanitize/descriptors.c"
#include "sanitize/lost.c"
#include "sanitize/memory.c"
#include "sanitize/messages.c"
#include "sanitize/shadow.c"
