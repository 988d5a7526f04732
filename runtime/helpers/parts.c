// Helpers for structures of which only some components are on the device, and for arrays of them with gaps.

#include "../abi.h"
#include "device.h"

// Behind the lock, the part is not that of another thread's narrowed launch.
bool is_partly_resident(bool condition, int64_t device, char *object, int64_t size, char *listed, bool takes_lock) {
  int number = device_of(condition, device);
  lock_object(takes_lock ? object : NULL);
  bool answer = has(number, listed) && !(has(number, object) && has(number, object + size - 1));
  unlock_object(takes_lock ? object : NULL);
  return answer;
}

void send_fields(bool condition, int64_t device, char *object, int64_t size, const struct field *fields,
                 int64_t count) {
  if (!object || is_resident(condition, device, object, size, false))
    return;
  for (const struct field *field = fields; field < fields + count; field++)
    update_one(true, device, object, object + field->offset, field->size, MAP_TO);
}

void update_runs(bool condition, int64_t device, const struct descriptor *array, char *start, int64_t length,
                 int64_t unit, const struct repeat *repeats, int64_t rank, int64_t type, void *mapper) {
  int64_t runs = condition;
  for (int64_t axis = 0; axis < rank; axis++)
    runs *= repeats[axis].count;
  for (int64_t run = 0; run < runs; run++) {
    char *begin = start;
    for (int64_t axis = 0, rest = run; axis < rank; rest /= repeats[axis++].count)
      begin += rest % repeats[axis].count * repeats[axis].stride;
    // The mapper expects flang's measure, which is in elements of the declared type.
    if (array && array->element_size != unit)
      begin = array->base + (begin - array->base) / array->element_size * unit;
    void *base = array ? (void *)array : begin, *first = begin;
    __tgt_target_data_update_mapper(NULL, device, 1, &base, &first, &length, &type, NULL, &mapper);
  }
}
