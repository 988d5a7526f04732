// Lets kernels from LLVM 22 call the device runtime of LLVM 19, the last that Debian ships.
//
// It serves scripts/gpu-check alone, and has not run on a GPU. offload-flang never links it.

#include <stdbool.h>
#include <stdint.h>

void __kmpc_parallel_51(void *location, int32_t thread, int32_t condition, int32_t threads, int32_t binding,
                        void *body, void *wrapper, void **arguments, int64_t count);

// The new last argument asks for exactly so many threads, which 19 cannot promise.
void __kmpc_parallel_60(void *location, int32_t thread, int32_t condition, int32_t threads, int32_t binding,
                        void *body, void *wrapper, void **arguments, int64_t count, int32_t is_strict) {
  __kmpc_parallel_51(location, thread, condition, threads, binding, body, wrapper, arguments, count);
}

// The loops keep their names, so tools.py renames those of 19. They take the number of the last trip,
// where 22 passes the number of trips, and then whether each thread has at most one.
#define ADAPT_LOOPS(suffix, Count)                                                                                  \
  void old_for_static_loop_##suffix(void *, void *, void *, Count, Count, Count);                                   \
  void old_distribute_static_loop_##suffix(void *, void *, void *, Count, Count);                                   \
  void old_distribute_for_static_loop_##suffix(void *, void *, void *, Count, Count, Count, Count);                 \
                                                                                                                    \
  void __kmpc_for_static_loop_##suffix(void *location, void *body, void *context, Count trips, Count threads,       \
                                       Count chunk, bool has_one_trip) {                                            \
    old_for_static_loop_##suffix(location, body, context, trips - 1, threads, chunk);                               \
  }                                                                                                                 \
  void __kmpc_distribute_static_loop_##suffix(void *location, void *body, void *context, Count trips, Count chunk,  \
                                              bool has_one_trip) {                                                  \
    old_distribute_static_loop_##suffix(location, body, context, trips - 1, chunk);                                 \
  }                                                                                                                 \
  void __kmpc_distribute_for_static_loop_##suffix(void *location, void *body, void *context, Count trips,           \
                                                  Count threads, Count team_chunk, Count chunk, bool has_one_trip) { \
    old_distribute_for_static_loop_##suffix(location, body, context, trips - 1, threads, team_chunk, chunk);        \
  }

ADAPT_LOOPS(4u, uint32_t)
ADAPT_LOOPS(8u, uint64_t)
