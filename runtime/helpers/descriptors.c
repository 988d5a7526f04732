// Keeps the descriptors in the host's structures as they are across a copy back.
//
// After any entry with `from`, libomptarget gives each pointer of that block the value that it had when it was last
// attached. The host may have freed or repointed it since.

#include "../abi.h"
#include "device.h"
#include "tallies.h"
#include "types.h"

#include <stdlib.h>

// A descriptor's bytes, then this, for each.
struct saved_place {
  char *address;
  int64_t size;
};

struct saved_descriptors {
  int64_t used, room;
  char bytes[];
};

// The tally of a descriptor's second byte tells that a data directive has attached it.
void note_attached(bool condition, int64_t device, char *descriptor) {
  int number = device_of(condition, device);
  if (number != omp_get_num_devices())
    raise_tally(descriptor + 1, number, true);
}

static struct saved_descriptors *save_one(struct saved_descriptors *saved, struct saved_place place) {
  int64_t used = saved ? saved->used : 0, needed = used + place.size + sizeof place;
  if (!saved || saved->room < needed) {
    check_allocation(saved = realloc(saved, sizeof *saved + 4 * needed));
    saved->room = 4 * needed;
  }
  __builtin_memcpy(saved->bytes + used, place.address, place.size);
  __builtin_memcpy(saved->bytes + used + place.size, &place, sizeof place);
  saved->used = needed;
  return saved;
}

static struct saved_descriptors *save_all(struct saved_descriptors *saved, const struct derived_type *type, char *begin,
                                          int64_t count, int device, int64_t flags) {
  if (!begin || !type || !has_descriptors(type))
    return saved;
  for (char *object = begin; object < begin + count * type->size; object += type->size) {
    for (int64_t index = 0; index < type->component_count; index++) {
      const struct component *component = &type->components[index];
      char *address = object + component->offset;
      if (!is_described(component)) {
        saved = save_all(saved, component->type, address, structures_in(component), device, flags);
        continue;
      }
      // A pointer that is not attached comes back like any other component, and other threads may change what is
      // neither attached nor copied.
      bool is_overwritten = component->genre == GENRE_ALLOCATABLE && flags & SAVE_IS_COPIED;
      if (is_overwritten || (lower_tally(address + 1, device, 0) && has(device, address)))
        saved = save_one(saved, (struct saved_place){address, descriptor_size_of(component)});
      const struct descriptor *own = (const struct descriptor *)address;
      if (flags & SAVE_IS_DEEP && component->genre == GENRE_ALLOCATABLE && component->category == CATEGORY_DERIVED &&
          own->base)
        saved = save_all(saved, dynamic_type(own, component->rank), own->base, element_count(own, component->rank),
                         device, flags);
    }
  }
  return saved;
}

struct saved_descriptors *save_descriptors(bool condition, int64_t device, struct saved_descriptors *saved,
                                           const struct derived_type *type, char *base, int64_t first, int64_t count,
                                           int64_t flags) {
  int number = device_of(condition, device);
  if (number == omp_get_num_devices() || !type || !base)
    return saved;
  char *begin = base + first * type->size;
  return flags & SAVE_MAY_BE_FREED && !has(number, begin) ? saved : save_all(saved, type, begin, count, number, flags);
}

void restore_descriptors(struct saved_descriptors *saved) {
  struct saved_place place;
  for (int64_t end = saved ? saved->used : 0; end > 0; end -= sizeof place + place.size) {
    __builtin_memcpy(&place, saved->bytes + end - sizeof place, sizeof place);
    const char *bytes = saved->bytes + end - sizeof place - place.size;
    // Other threads may be reading one that is unchanged.
    if (__builtin_memcmp(place.address, bytes, place.size))
      __builtin_memcpy(place.address, bytes, place.size);
  }
  free(saved);
}
