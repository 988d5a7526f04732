// What only kernels from stock flang and from 0.1.0 call. They have lost their `ordered`, `schedule` and
// `teams` clauses on the way, so only one thread is sure to run them right.

#include "state.h"

API void __kmpc_parallel_60(const struct location *where, int32_t thread, int32_t condition, int32_t asked,
                            int32_t binding, Region *region, void *wrapper, void **arguments, size_t count,
                            int32_t is_strict) {
  run_parallel(region, count ? arguments[0] : NULL, 1, binding);
}

// A newer kernel may call a routine of theirs on many threads, so the loops are still shared.
#define SHARE(sharers)                                                                                                 \
  {                                                                                                                    \
    struct loop loop;                                                                                                  \
    offload_cpu_loop_begin(&loop, sharers, count);                                                                     \
    for (struct span span; span = offload_cpu_loop_next(&loop), span.begin != span.end;)                               \
      for (uint64_t iteration = span.begin; iteration < span.end; iteration++)                                         \
        body(iteration, captured);                                                                                     \
  }
#define LOOP_PARAMETERS(Count) const struct location *where, void (*body)(Count, void *), void *captured, Count count
#define LOOPS(suffix, Count)                                                                                           \
  API void __kmpc_for_static_loop_##suffix(LOOP_PARAMETERS(Count), Count threads, Count chunk, uint8_t is_one)         \
      SHARE(AMONG_THREADS)                                                                                             \
          API void __kmpc_distribute_static_loop_##suffix(LOOP_PARAMETERS(Count), Count team_chunk, uint8_t is_one)    \
              SHARE(AMONG_TEAMS) API void __kmpc_distribute_for_static_loop_##suffix(                                  \
                  LOOP_PARAMETERS(Count), Count threads, Count team_chunk, Count chunk, uint8_t is_one)                \
                  SHARE(AMONG_TEAMS | AMONG_THREADS)

LOOPS(4u, uint32_t)
LOOPS(8u, uint64_t)

API void *__kmpc_alloc_shared(size_t size) { return malloc(size); }

API void __kmpc_free_shared(void *memory, size_t size) { free(memory); }
