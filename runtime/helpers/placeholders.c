// What stands for the functions of the runtimes, which only a link adds.

#include "../abi.h"

#define WEAK __attribute__((weak))

WEAK void residency_overwrites(int64_t, char *, int64_t, const struct store_loop *, int64_t) {}
WEAK void label_next(const char *) {}

// This keeps the declarations in the bitcode.
void *const declared_functions[] = {cpu_limit_threads, cpu_loop_clauses, cpu_teams_clauses};
