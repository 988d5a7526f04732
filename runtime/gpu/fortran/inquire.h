// What a descriptor tells of its array.
#pragma once

#include "arrays.h"

ENTRY(bool, IsContiguous)(const Descriptor &array) { return is_contiguous(array); }

ENTRY(bool, IsAssumedSize)(const Descriptor &array) { return array.rank > 0 && extent(array, array.rank - 1) == -1; }

ENTRY(int64_t, Size)(const Descriptor &array, const char *, int) { return size(array); }

ENTRY(int64_t, SizeDim)(const Descriptor &array, int dim, const char *file, int line) {
  return extent(array, axis_of(array, dim, {file, line}));
}

ENTRY(int64_t, LboundDim)(const Descriptor &array, int dim, const char *file, int line) {
  return lower_bound(array, axis_of(array, dim, {file, line}));
}

// The rest are for an array of assumed rank.
ENTRY(void, Shape)(char *result, const Descriptor &array, int kind, const char *, int) {
  for (int axis = 0; axis < array.rank; axis++)
    store_integer(result + axis * kind, kind, extent(array, axis));
}

ENTRY(void, Lbound)(char *result, const Descriptor &array, int kind, const char *, int) {
  for (int axis = 0; axis < array.rank; axis++)
    store_integer(result + axis * kind, kind, lower_bound(array, axis));
}

ENTRY(void, Ubound)(char *result, const Descriptor &array, int kind, const char *, int) {
  for (int axis = 0; axis < array.rank; axis++)
    store_integer(result + axis * kind, kind, lower_bound(array, axis) + extent(array, axis) - 1);
}

enum LowerBounds { KEPT, ONES, ZEROS };

// The type is null unless a polymorphic array becomes one of its declared type.
ENTRY(void, CopyAndUpdateDescriptor)(Descriptor &to, const Descriptor &from, const derived_type *type,
                                     uint8_t attribute, LowerBounds lower_bounds) {
  copy_bytes(&to, &from, descriptor_bytes(from));
  to.attribute = attribute;
  if (type && has_type_slot(to)) {
    type_slot(to) = type;
    to.element_size = type->size;
  }
  for (int axis = 0; lower_bounds != KEPT && to.base && axis < to.rank; axis++)
    to.dimensions[axis].lower = lower_bounds == ONES;
}
