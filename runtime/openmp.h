// What our host code calls of libomp and libomptarget.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void Transfer(void *location, int64_t device, int32_t count, void **bases, void **begins, int64_t *sizes,
                      int64_t *types, void **names, void **mappers);
Transfer __tgt_target_data_begin_mapper, __tgt_target_data_update_mapper, __tgt_target_data_end_mapper;
void __tgt_push_mapper_component(void *list, void *base, void *begin, int64_t size, int64_t type, void *label);

int32_t __kmpc_global_thread_num(void *location);
void __kmpc_push_num_teams_51(void *location, int32_t thread, int32_t fewest, int32_t most, int32_t thread_limit);
void __kmpc_fork_teams(void *location, int32_t count, void *region, ...);
void *__kmpc_omp_task_alloc(void *location, int32_t thread, int32_t flags, size_t size, size_t shared_size, void *body);
void __kmpc_omp_task_begin_if0(void *location, int32_t thread, void *task);
void __kmpc_omp_task_complete_if0(void *location, int32_t thread, void *task);
int32_t __kmpc_omp_taskwait(void *location, int32_t thread);
void __kmpc_set_thread_limit(void *location, int32_t thread, int32_t limit);

int omp_get_default_device(void);
void omp_set_default_device(int device);
int omp_get_num_devices(void);
int omp_target_is_present(const void *address, int device);
void *omp_get_mapped_ptr(const void *address, int device);
int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset, int to_device,
                      int from_device);
int omp_get_level(void);
int omp_get_max_threads(void);
int omp_get_thread_limit(void);
void omp_set_num_threads(int threads);
