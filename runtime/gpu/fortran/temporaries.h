// Temporaries that grow: an array constructor, and what `where` and `forall` evaluate before they assign.
#pragma once

#include "assign.h"

// Makes room for `needed` bytes in a block of the heap, of which `used` are kept.
SHARED void reserve(char *&block, int64_t &room, int64_t used, int64_t needed) {
  if (block && needed <= room)
    return;
  room = greater<int64_t>(2 * needed, 64);
  char *larger = (char *)gpu_allocate(room);
  copy_bytes(larger, block, used);
  gpu_free(block);
  block = larger;
}

// flang sets 80 bytes aside for this. It has allocated the array if it knows the size.
struct Constructor {
  Descriptor *array;
  int64_t count, room;
  // Whether the array's extent is that of the values so far.
  bool grows;
  bool takes_length;

  // Returns where the values go.
  INLINE char *append(int64_t more) {
    int64_t used = count * array->element_size;
    count += more;
    if (grows)
      set_dimension(*array, 0, 1, count);
    if (grows || !array->base)
      reserve(array->base, room, used, set_strides(*array));
    return array->base + used;
  }
};

ENTRY(void, InitArrayConstructorVector)(Constructor &constructor, Descriptor &array, bool takes_length, const char *,
                                        int) {
  constructor = {&array, 0, 0, !array.base, takes_length};
}

ENTRY(void, PushArrayConstructorSimpleScalar)(Constructor &constructor, const char *value) {
  copy_element(*constructor.array, constructor.append(1), value);
}

// Returns where the values are.
SHARED char *append_values(Constructor &constructor, const Descriptor &values) {
  Descriptor &array = *constructor.array;
  if (constructor.takes_length && !array.base)
    array.element_size = values.element_size;
  int64_t count = size(values), copied = lesser(array.element_size, values.element_size);
  char *first = constructor.append(count);
  if (int kind = character_kind(array)) {
    for (int64_t number = 0; number < count; number++) {
      copy_bytes(first + number * array.element_size, element(values, number), copied);
      fill_blanks(first + number * array.element_size + copied, array.element_size - copied, kind);
    }
  } else {
    gather(first, values);
  }
  return first;
}

INLINE_ENTRY(void, PushArrayConstructorValue)(Constructor &constructor, const Descriptor &values) {
  const derived_type *type = values.type == STRUCTURE ? type_of(*constructor.array) : nullptr;
  char *first = append_values(constructor, values);
  if (owns_storage(type))
    deepen(type, first, size(values));
}

// A list of descriptors, each in a block of its own. In a list of values the elements follow in that block.
struct Saved {
  char *blocks;
  int64_t count, room;

  Descriptor &operator[](int64_t number) const { return *((Descriptor **)blocks)[number]; }

  Descriptor &add(const Descriptor &array, int64_t more_bytes) {
    reserve(blocks, room, count * sizeof(void *), (count + 1) * sizeof(void *));
    void *block = gpu_allocate(descriptor_bytes(array) + more_bytes);
    copy_bytes(block, &array, descriptor_bytes(array));
    ((void **)blocks)[count++] = block;
    return as<Descriptor>(block);
  }

  static Saved *create() {
    Saved *saved = (Saved *)gpu_allocate(sizeof(Saved));
    *saved = {};
    return saved;
  }

  void release() {
    for (int64_t number = 0; number < count; number++)
      gpu_free(&(*this)[number]);
    gpu_free(blocks);
    gpu_free(this);
  }
};

ENTRY(Saved *, CreateDescriptorStack)(const char *, int) { return Saved::create(); }
ENTRY(void, PushDescriptor)(Saved *saved, const Descriptor &array) { saved->add(array, 0); }
ENTRY(void, DestroyDescriptorStack)(Saved *saved) { saved->release(); }

ENTRY(void, DescriptorAt)(Saved *saved, int64_t number, Descriptor &result) {
  copy_bytes(&result, &(*saved)[number], descriptor_bytes((*saved)[number]));
}

ENTRY(Saved *, CreateValueStack)(const char *, int) { return Saved::create(); }
ENTRY(void, ValueAt)(Saved *saved, int64_t number, Descriptor &result) { _FortranADescriptorAt(saved, number, result); }

ENTRY(void, PushValue)(Saved *saved, const Descriptor &value) {
  constexpr int64_t alignment = 16;
  Descriptor &copy = saved->add(value, alignment + byte_size(value));
  copy.base = __builtin_align_up((char *)&copy + descriptor_bytes(copy), alignment);
  copy.attribute = PLAIN;
  set_strides(copy);
  gather(copy.base, value);
  deepen(copy);
}

ENTRY(void, DestroyValueStack)(Saved *saved) {
  for (int64_t number = 0; number < saved->count; number++)
    destroy((*saved)[number], WITHOUT_FINALS);
  saved->release();
}
