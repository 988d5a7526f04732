// A serial OpenMP device runtime for the CPU offload device.
//
// flang emits calls to a GPU's runtime even when the device is a CPU, and
// nothing defines them there. Here every kernel runs as one team of one thread,
// and every task at once. The symbols are weak, so that a user's own win, and
// hidden, so that kernels never reach the host's libomp instead.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define API __attribute__((weak, visibility("hidden")))
// The C calling convention lets a function ignore the arguments that it gets.
#define NOTHING(name) API void name(void) {}
#define ALWAYS(value, name) API int32_t name(void) { return value; }

// Kernels. -1 tells the one thread to run the user's code.
ALWAYS(-1, __kmpc_target_init)
NOTHING(__kmpc_target_deinit)
ALWAYS(0, __kmpc_global_thread_num)
API void *__kmpc_alloc_shared(size_t size) { return malloc(size); }
API void __kmpc_free_shared(void *memory) { free(memory); }

// Teams and parallel regions.
NOTHING(__kmpc_push_num_teams_51)
NOTHING(__kmpc_push_num_threads)
NOTHING(__kmpc_push_proc_bind)

static _Thread_local int32_t level;

// flang gathers what a region captures into one structure.
API void __kmpc_parallel_60(void *where, int32_t thread, int32_t condition, int32_t threads,
                            int32_t binding, void (*region)(int32_t *, int32_t *, void *),
                            void *wrapper, void **arguments, size_t count) {
  if (count > 1) {
    fputs("offload-flang: a parallel region has more arguments than the CPU device takes\n", stderr);
    abort();
  }
  int32_t zero = 0;
  ++level;
  region(&thread, &zero, count ? arguments[0] : NULL);
  --level;
}

// Loops. The body takes the number of the iteration, from 0.
#define LOOP(name, type)                                                             \
  API void name(void *where, void (*body)(type, void *), void *shared, type count) { \
    for (type iteration = 0; iteration < count; ++iteration)                         \
      body(iteration, shared);                                                       \
  }
#define LOOPS(suffix, type)                                                             \
  LOOP(__kmpc_for_static_loop_##suffix, type)                                           \
  LOOP(__kmpc_distribute_static_loop_##suffix, type)                                    \
  LOOP(__kmpc_distribute_for_static_loop_##suffix, type)                                \
  API void __kmpc_for_static_init_##suffix(void *where, int32_t thread, int32_t kind,   \
                                           int32_t *is_last, type *lower, type *upper,  \
                                           type *stride) {                              \
    *is_last = 1;                                                                       \
    *stride = *upper - *lower + 1;                                                      \
  }
LOOPS(4, int32_t)
LOOPS(4u, uint32_t)
LOOPS(8, int64_t)
LOOPS(8u, uint64_t)
NOTHING(__kmpc_for_static_fini)

// Reductions. 1 tells the thread to combine its value with the original.
ALWAYS(1, __kmpc_reduce)
ALWAYS(1, __kmpc_reduce_nowait)
NOTHING(__kmpc_end_reduce)
NOTHING(__kmpc_end_reduce_nowait)

// Synchronisation.
ALWAYS(1, __kmpc_single)
ALWAYS(1, __kmpc_master)
API int32_t __kmpc_masked(void *where, int32_t thread, int32_t filter) { return filter == 0; }
NOTHING(__kmpc_end_single)
NOTHING(__kmpc_end_master)
NOTHING(__kmpc_end_masked)
NOTHING(__kmpc_copyprivate)
NOTHING(__kmpc_critical)
NOTHING(__kmpc_critical_with_hint)
NOTHING(__kmpc_end_critical)
NOTHING(__kmpc_ordered)
NOTHING(__kmpc_end_ordered)
NOTHING(__kmpc_barrier)
NOTHING(__kmpc_flush)
ALWAYS(0, __kmpc_cancel)
ALWAYS(0, __kmpc_cancel_barrier)
ALWAYS(0, __kmpc_cancellationpoint)

// Tasks. Each runs when it is made, which satisfies any dependence.
struct task {
  void *shared;
  int32_t (*run)(int32_t, struct task *);
};

API struct task *__kmpc_omp_task_alloc(void *where, int32_t thread, int32_t flags, size_t size,
                                       size_t shared_size, int32_t (*run)(int32_t, struct task *)) {
  size = (size + 15) / 16 * 16;
  struct task *task = calloc(1, size + shared_size);
  if (!task) {
    perror("offload-flang: cannot allocate a task on the CPU device");
    abort();
  }
  *task = (struct task){(char *)task + size, run};
  return task;
}

#define RUN_TASK(name)                                               \
  API int32_t name(void *where, int32_t thread, struct task *task) { \
    task->run(thread, task);                                         \
    free(task);                                                      \
    return 0;                                                        \
  }
RUN_TASK(__kmpc_omp_task)
RUN_TASK(__kmpc_omp_task_with_deps)
RUN_TASK(__kmpc_taskloop)
NOTHING(__kmpc_omp_task_begin_if0)
API void __kmpc_omp_task_complete_if0(void *where, int32_t thread, struct task *task) { free(task); }
NOTHING(__kmpc_omp_wait_deps)
ALWAYS(0, __kmpc_omp_taskwait)
ALWAYS(0, __kmpc_omp_taskyield)
NOTHING(__kmpc_taskgroup)
NOTHING(__kmpc_end_taskgroup)

// What omp_lib tells a kernel.
ALWAYS(0, omp_is_initial_device)
ALWAYS(0, omp_in_parallel)
ALWAYS(0, omp_get_active_level)
ALWAYS(0, omp_get_thread_num)
ALWAYS(0, omp_get_team_num)
ALWAYS(1, omp_get_num_threads)
ALWAYS(1, omp_get_max_threads)
ALWAYS(1, omp_get_thread_limit)
ALWAYS(1, omp_get_num_teams)
ALWAYS(level, omp_get_level)
NOTHING(omp_set_num_threads)
