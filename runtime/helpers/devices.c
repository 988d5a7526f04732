// Helpers that call libomptarget, where a directive cannot say what is wanted.

#include "../abi.h"
#include "device.h"
#include "provisional.h"

#include <stdlib.h>

static struct location no_construct = {
    .flags = LOCATION_IS_KMPC, .length = sizeof OFFLOAD_HELPER_SOURCE - 1, .source = OFFLOAD_HELPER_SOURCE};

static void enter_one(bool condition, int64_t device, void *base, void *begin, int64_t size, int64_t type) {
  if (condition)
    __tgt_target_data_begin_mapper(&no_construct, device, 1, &base, &begin, &size, &type, NULL, NULL);
}

void update_one(bool condition, int64_t device, void *base, void *begin, int64_t size, int64_t type) {
  if (condition)
    __tgt_target_data_update_mapper(NULL, device, 1, &base, &begin, &size, &type, NULL, NULL);
}

void exit_one(bool condition, int64_t device, void *base, void *begin, int64_t size, int64_t type) {
  if (condition)
    __tgt_target_data_end_mapper(&no_construct, device, 1, &base, &begin, &size, &type, NULL, NULL);
}

char *device_address(bool condition, int64_t device, char *base, int64_t offset) {
  int number = device_of(condition && base, device);
  char *found = number == omp_get_num_devices() ? NULL : omp_get_mapped_ptr(base + offset, number);
  return found ? found - offset : base;
}

int32_t current_device(void) { return omp_get_default_device(); }

// A linked variable that is not mapped yet would get the host's value.
const char *read_declared(bool condition, int64_t device, bool is_declared, const char *variable, char *spare,
                          int64_t size) {
  if (!is_declared)
    return variable;
  int host = omp_get_num_devices(), number = device_of(condition, device);
  char *found = number == host ? NULL : omp_get_mapped_ptr(variable, number);
  if (!found || found == variable)
    return variable;
  if (omp_target_memcpy(spare, found, size, 0, 0, host, number))
    abort();
  return spare;
}

int32_t choose_device(bool condition, int64_t device) {
  int number = device_of(condition, device), last = omp_get_default_device();
  if (number != omp_get_num_devices())
    omp_set_default_device(number);
  return last;
}

int64_t dynamic_size(bool condition, int64_t device, const struct descriptor *object, int64_t declared_size) {
  int number = device_of(condition, device);
  bool is_part_resident = has(number, object->base) && !has(number, object->base + object->element_size - 1);
  return is_part_resident ? declared_size : object->element_size;
}

void release_component(bool condition, int64_t device, char *descriptor, char *base, int64_t offset, int64_t size,
                       bool copies_back) {
  int number = device_of(condition, device);
  char *marker = marker_of(base), *receipt = receipt_of(descriptor);
  if (has(number, marker) && (copies_back || !has(number, base))) {
    exit_one(condition && copies_back, device, base, base + offset, size, MAP_FROM);
    enter_one(condition && copies_back, device, receipt, receipt, 1, 0);
    exit_one(condition, device, marker, marker, 1, 0);
  }
  // The object may have left with this exit, whose mapper passes over what is listed.
  if (!has(number, descriptor))
    exit_one(condition, device, receipt, receipt, 1, MAP_DELETE);
}
