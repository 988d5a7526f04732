// Asks libomptarget what is on the device of a construct.
#pragma once

#include "../openmp.h"

#include <stdbool.h>

// The host stands for a device that the construct does not use, or about which a question would print an error.
static int device_of(bool condition, int64_t device) {
  // libomp looks a symbol up each time that it is asked for this number, which can only grow.
  static int known_count;
  int number = device < 0 ? omp_get_default_device() : (int)device;
  if (condition && number >= 0 && number < __atomic_load_n(&known_count, __ATOMIC_RELAXED))
    return number;
  int host = omp_get_num_devices();
  __atomic_store_n(&known_count, host, __ATOMIC_RELAXED);
  return condition && number >= 0 && number < host ? number : host;
}

// The host has everything but address 0.
static bool has(int device, const char *address) { return omp_target_is_present(address, device); }
