// Tells the residency runtime of each deferred target of a program or library, whoever has compiled it.

#include "abi.h"

#pragma weak residency_image
extern struct residency_image residency_image __attribute__((visibility("hidden")));

typedef void *AllocateTask(void *location, int32_t thread, int32_t flags, size_t size, size_t shared_size, void *body,
                           int64_t device);
__attribute__((weak)) AllocateTask __real___kmpc_omp_target_task_alloc;

__attribute__((visibility("hidden"))) void *__wrap___kmpc_omp_target_task_alloc(void *location, int32_t thread,
                                                                                int32_t flags, size_t size,
                                                                                size_t shared_size, void *body,
                                                                                int64_t device) {
  // The last one is room for the two empty strings.
  static const struct step steps[3] = {{.kind = STEP_DEFER}};
  if (&residency_image && residency_image.runtime)
    residency_image.runtime->tell(steps, NULL);
  return __real___kmpc_omp_target_task_alloc(location, thread, flags, size, shared_size, body, device);
}
