// The `thread_limit` of a target that runs on the host.

#include "../abi.h"
#include "../openmp.h"

// libomp gives no team more threads than a region would have. It warns of a larger limit that it cannot meet.
int32_t team_thread_limit(int64_t limit) { return limit < omp_get_max_threads() ? limit : 0; }

// The limit belongs to a task, and cannot be lifted. So the kernel gets a task of its own, which runs in place.
void *begin_thread_limit(int64_t limit) {
  enum { TIED = 1, TASK_BYTES = 64 };
  int32_t thread = __kmpc_global_thread_num(NULL);
  void *task = __kmpc_omp_task_alloc(NULL, thread, TIED, TASK_BYTES, 0, NULL);
  __kmpc_omp_task_begin_if0(NULL, thread, task);
  if (limit < omp_get_thread_limit())
    __kmpc_set_thread_limit(NULL, thread, limit);
  return task;
}

void end_thread_limit(void *task) {
  int32_t thread = __kmpc_global_thread_num(NULL);
  __kmpc_omp_taskwait(NULL, thread);
  __kmpc_omp_task_complete_if0(NULL, thread, task);
}
