// The tables by which flang describes derived types to its runtime. `src/fortran/derived_type.rs` reads the same ones
// as it compiles. Only the fields that we need have names.
#pragma once

#include "../abi.h"

enum genre { GENRE_IN_PLACE = 1, GENRE_POINTER, GENRE_ALLOCATABLE };
enum { SPECIAL_ASSIGNMENTS = 0x6, SPECIAL_FINALS = ~0x7f };
enum category {
  CATEGORY_INTEGER,
  CATEGORY_UNSIGNED,
  CATEGORY_REAL,
  CATEGORY_COMPLEX,
  CATEGORY_CHARACTER,
  CATEGORY_LOGICAL,
  CATEGORY_DERIVED,
};
enum { EXTRA_NAMES_TYPE = 1 };

struct bound {
  int64_t form, value;
};

struct component {
  int64_t name[3];
  uint8_t genre, category, kind, rank;
  int64_t offset, length[2];
  // Null unless it has a derived type.
  const struct derived_type *type;
  int64_t rest_of_type[4], lengths[8];
  // A lower and an upper one for each dimension of an array in place.
  const struct bound *bounds;
  int64_t rest_of_bounds[10];
  // Null unless it has a default.
  const char *initial_value;
};

struct procedure_component {
  int64_t name[3], offset;
  void *initial_value;
};

struct derived_type {
  int64_t bindings[8], name[3];
  int64_t size;
  int64_t parameters[17];
  // The type that it extends is the first.
  const struct component *components;
  int64_t rest_of_components[3], component_count, after_components[3];
  const struct procedure_component *procedures;
  int64_t rest_of_procedures[3], procedure_count, after_procedures[3], special_bindings[8];
  // A bit for each kind of special binding that it has.
  uint32_t specials;
  bool has_parent, needs_no_initialization, needs_no_destruction, needs_no_finalization, has_no_defined_assignment;
};

static inline bool is_described(const struct component *component) {
  return component->genre == GENRE_POINTER || component->genre == GENRE_ALLOCATABLE;
}

static inline int64_t descriptor_size_of(const struct component *component) {
  return sizeof(struct descriptor) + component->rank * sizeof(struct dimension) +
         (component->category == CATEGORY_DERIVED ? 16 : 0);
}

// How many structures lie in place in the component.
static inline int64_t structures_in(const struct component *component) {
  int64_t count = component->genre == GENRE_IN_PLACE && component->type;
  for (int64_t axis = 0; count > 0 && axis < component->rank; axis++)
    count *= component->bounds[2 * axis + 1].value - component->bounds[2 * axis].value + 1;
  return count;
}

static inline bool has_descriptors(const struct derived_type *type) {
  for (int64_t index = 0; index < type->component_count; index++) {
    const struct component *component = &type->components[index];
    if (is_described(component) || (structures_in(component) > 0 && has_descriptors(component->type)))
      return true;
  }
  return false;
}

// Null unless the data has a derived type.
static inline const struct derived_type *dynamic_type(const struct descriptor *descriptor, int64_t rank) {
  return descriptor->extra & EXTRA_NAMES_TYPE ? *(const struct derived_type *const *)&descriptor->dimensions[rank]
                                              : NULL;
}

static inline int64_t element_count(const struct descriptor *descriptor, int64_t rank) {
  int64_t count = 1;
  for (int64_t axis = 0; axis < rank; axis++)
    count *= descriptor->dimensions[axis].extent;
  return count;
}
