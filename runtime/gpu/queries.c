// The routines of `omp_lib` that a device runtime lacks. Each is weak, and so yields to one that has it.

#include <stdint.h>

#define WEAK __attribute__((weak))

// A nested region has one thread, and no kernel can start teams.
WEAK int32_t omp_get_supported_active_levels(void) { return 1; }
WEAK int32_t omp_get_max_teams(void) { return 0; }
WEAK int32_t omp_get_teams_thread_limit(void) { return 0; }

// Code that does not use `omp_lib` calls a name with an underscore, and passes addresses.
#define QUERY(Result, name)                                                                                            \
  Result name(void);                                                                                                   \
  WEAK Result name##_(void) { return name(); }
#define QUERY_OF(name)                                                                                                 \
  int32_t name(int32_t);                                                                                               \
  WEAK int32_t name##_(const int32_t *number) { return name(*number); }
#define SETTING(name)                                                                                                  \
  void name(int32_t);                                                                                                  \
  WEAK void name##_(const int32_t *value) { name(*value); }

QUERY(int32_t, omp_get_active_level)
QUERY(int32_t, omp_get_cancellation)
QUERY(int32_t, omp_get_default_device)
QUERY(int32_t, omp_get_device_num)
QUERY(int32_t, omp_get_dynamic)
QUERY(int32_t, omp_get_initial_device)
QUERY(int32_t, omp_get_level)
QUERY(int32_t, omp_get_max_active_levels)
QUERY(int32_t, omp_get_max_task_priority)
QUERY(int32_t, omp_get_max_teams)
QUERY(int32_t, omp_get_max_threads)
QUERY(int32_t, omp_get_nested)
QUERY(int32_t, omp_get_num_devices)
QUERY(int32_t, omp_get_num_places)
QUERY(int32_t, omp_get_num_procs)
QUERY(int32_t, omp_get_num_teams)
QUERY(int32_t, omp_get_num_threads)
QUERY(int32_t, omp_get_partition_num_places)
QUERY(int32_t, omp_get_place_num)
QUERY(int32_t, omp_get_proc_bind)
QUERY(int32_t, omp_get_supported_active_levels)
QUERY(int32_t, omp_get_team_num)
QUERY(int32_t, omp_get_teams_thread_limit)
QUERY(int32_t, omp_get_thread_limit)
QUERY(int32_t, omp_get_thread_num)
QUERY(int32_t, omp_in_final)
QUERY(int32_t, omp_in_parallel)
QUERY(int32_t, omp_is_initial_device)
QUERY(double, omp_get_wtick)
QUERY(double, omp_get_wtime)
QUERY_OF(omp_get_ancestor_thread_num)
QUERY_OF(omp_get_place_num_procs)
QUERY_OF(omp_get_team_size)
SETTING(omp_set_dynamic)
SETTING(omp_set_max_active_levels)
SETTING(omp_set_nested)
SETTING(omp_set_num_threads)
