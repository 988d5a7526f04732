// `--offload-profile`, as one unit: charges each launch and copy to a line, and tells the sums at exit.

#define _GNU_SOURCE
#include "profile/causes.c"
#include "profile/charges.c"
#include "profile/files.c"
#include "profile/output.c"
#include "profile/trace.c"
