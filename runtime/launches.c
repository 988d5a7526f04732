// Stands between the launches of one program or library and libomptarget, for the runtimes that must prepare a device
// before its first. It is linked only beside one of those.

#include "abi.h"
#include "openmp.h"

// `types/host.c` has the first, and `gpu/console_host.c` the others.
#define OPTIONAL __attribute__((weak, visibility("hidden")))
OPTIONAL void tell_of_types(void *location, int device) __asm__("offload_opt_tell_of_types");
OPTIONAL void connect_console(int device) __asm__("offload_opt_connect_console");
OPTIONAL void empty_consoles(void) __asm__("offload_opt_empty_consoles");

struct kernel_arguments {
  uint64_t before_flags[8], flags;
};

enum { FLAG_NOWAIT = 1 };

typedef int Launch(void *location, int64_t device, int32_t teams, int32_t threads, void *kernel,
                   struct kernel_arguments *arguments);
Launch libomptarget_launch;
__asm__(".symver libomptarget_launch, __tgt_target_kernel@VERS1.0");

__attribute__((weak, visibility("hidden"))) int __tgt_target_kernel(void *location, int64_t device, int32_t teams,
                                                                    int32_t threads, void *kernel,
                                                                    struct kernel_arguments *arguments) {
  int number = device == DEFAULT_DEVICE ? omp_get_default_device() : device;
  bool is_offloaded = number >= 0 && number < omp_get_num_devices();
  if (is_offloaded && tell_of_types)
    tell_of_types(location, number);
  if (!is_offloaded || !connect_console)
    return libomptarget_launch(location, device, teams, threads, kernel, arguments);
  connect_console(number);
  // A deferred launch has a task of its own, which now waits for the kernel and its output.
  arguments->flags &= ~FLAG_NOWAIT;
  int status = libomptarget_launch(location, device, teams, threads, kernel, arguments);
  empty_consoles();
  return status;
}
