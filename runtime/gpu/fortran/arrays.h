// Reads descriptors, and walks their elements.
#pragma once

extern "C" {
#include "../../helpers/types.h"
}

// Folds into its caller, where the descriptors are known.
#define INLINE inline __attribute__((always_inline))
// Too large for a copy at each call. LLVM inlines far more for a GPU than for a host.
#define SHARED inline __attribute__((noinline))
// A function of flang's runtime, as in `ENTRY(void, Assign)(...)`.
#define ENTRY(Result, name) extern "C" Result _FortranA##name
// One that only chooses by a descriptor's type, so that a kernel gets the code for that type alone. Any more in it
// would slow the link of code that is not optimised.
#define INLINE_ENTRY(Result, name) extern "C" __attribute__((always_inline)) Result _FortranA##name

using Descriptor = descriptor;

enum Attribute : uint8_t { PLAIN, POINTER, ALLOCATABLE };

// Those of `ISO_Fortran_binding.h` that flang uses.
enum TypeCode : uint8_t {
  INTEGER_1 = 7,
  INTEGER_2,
  INTEGER_4,
  INTEGER_8,
  INTEGER_16,
  LOGICAL_2 = 13,
  LOGICAL_4,
  LOGICAL_8,
  REAL_2 = 25,
  REAL_3,
  REAL_4,
  REAL_8,
  REAL_10,
  REAL_16 = 31,
  COMPLEX_2,
  COMPLEX_4 = 34,
  COMPLEX_8,
  LOGICAL_1 = 39,
  CHARACTER_1,
  STRUCTURE = 42,
  CHARACTER_2,
  CHARACTER_4,
  UNSIGNED_1,
};

// The statement that has made a call.
struct Source {
  const char *file;
  int line;

  [[noreturn]] INLINE void fail(const char *message) const { gpu_fail(message, file, line); }

  INLINE void require(bool holds, const char *message) const {
    if (!holds)
      fail(message);
  }
};

template <typename T> INLINE T lesser(T one, T other) { return other < one ? other : one; }
template <typename T> INLINE T greater(T one, T other) { return other > one ? other : one; }
template <typename T> INLINE T &as(const void *address) { return *(T *)address; }

INLINE uint8_t integer_code(int kind) { return INTEGER_1 + __builtin_ctz(kind); }
INLINE uint8_t logical_code(int kind) { return kind == 1 ? LOGICAL_1 : LOGICAL_2 - 1 + __builtin_ctz(kind); }

INLINE uint8_t type_code(int category, int kind) {
  int real = kind == 4 ? REAL_4 : kind == 8 ? REAL_8 : kind == 10 ? REAL_10 : kind == 16 ? REAL_16 : REAL_2 + kind - 2;
  switch (category) {
  case CATEGORY_INTEGER:
    return integer_code(kind);
  case CATEGORY_UNSIGNED:
    return UNSIGNED_1 + __builtin_ctz(kind);
  case CATEGORY_REAL:
    return real;
  case CATEGORY_COMPLEX:
    return real + COMPLEX_2 - REAL_2;
  case CATEGORY_CHARACTER:
    return kind == 1 ? CHARACTER_1 : kind == 2 ? CHARACTER_2 : CHARACTER_4;
  case CATEGORY_LOGICAL:
    return logical_code(kind);
  default:
    return STRUCTURE;
  }
}

// The bytes of one character, or 0 for another type.
INLINE int character_kind(const Descriptor &array) {
  return array.type == CHARACTER_1 ? 1 : array.type == CHARACTER_2 ? 2 : array.type == CHARACTER_4 ? 4 : 0;
}

INLINE bool is_logical(const Descriptor &array) {
  return array.type == LOGICAL_1 || (array.type >= LOGICAL_2 && array.type <= LOGICAL_8);
}

INLINE int64_t load_integer(const void *address, int64_t kind) {
  return kind == 4   ? as<int32_t>(address)
         : kind == 1 ? as<int8_t>(address)
         : kind == 2 ? as<int16_t>(address)
                     : as<int64_t>(address);
}

INLINE void store_integer(void *address, int64_t kind, int64_t value) {
  if (kind == 4)
    as<int32_t>(address) = value;
  else if (kind == 1)
    as<int8_t>(address) = value;
  else if (kind == 2)
    as<int16_t>(address) = value;
  else
    as<int64_t>(address) = value;
  if (kind == 16)
    (&as<int64_t>(address))[1] = value >> 63;
}

template <typename Word> INLINE void copy_words(void *to, const void *from, int64_t bytes) {
  for (int64_t index = 0; index < bytes / int64_t(sizeof(Word)); index++)
    ((Word *)to)[index] = ((const Word *)from)[index];
}

// The two may overlap only if `to` does not come later. A GPU's `memcpy` would go byte by byte.
inline void copy_bytes(void *to, const void *from, int64_t bytes) {
  uintptr_t bits = uintptr_t(to) | uintptr_t(from) | bytes;
  if (bits % 8 == 0)
    copy_words<uint64_t>(to, from, bytes);
  else if (bits % 4 == 0)
    copy_words<uint32_t>(to, from, bytes);
  else
    copy_words<uint8_t>(to, from, bytes);
}

INLINE void fill_blanks(char *to, int64_t bytes, int kind) {
  for (int64_t byte = 0; byte < bytes; byte++)
    to[byte] = (byte & (kind - 1)) == 0 ? ' ' : 0;
}

INLINE int64_t extent(const Descriptor &array, int axis) { return array.dimensions[axis].extent; }

// An empty dimension starts at 1.
INLINE int64_t lower_bound(const Descriptor &array, int axis) {
  return extent(array, axis) == 0 ? 1 : array.dimensions[axis].lower;
}

constexpr int NO_AXIS = -1;

// How many lines there are along an axis.
INLINE int64_t line_count(const Descriptor &array, int along) {
  int64_t count = 1;
  for (int axis = 0; axis < array.rank; axis++)
    count *= axis == along ? 1 : extent(array, axis);
  return count;
}

INLINE int64_t size(const Descriptor &array) { return line_count(array, NO_AXIS); }
INLINE int64_t byte_size(const Descriptor &array) { return size(array) * array.element_size; }

// The elements of an array that differ only in one subscript. A scalar is a line of one element, again and again.
struct Line {
  char *first;
  int64_t stride;

  INLINE char *operator[](int64_t index) const { return first + index * stride; }
};

// The lines are numbered in the order of the array's elements.
INLINE Line line(const Descriptor &array, int along, int64_t number) {
  Line found{array.base, 0};
  int last = along == array.rank - 1 ? array.rank - 2 : array.rank - 1;
  for (int axis = 0; axis < array.rank; axis++) {
    const dimension &own = array.dimensions[axis];
    if (axis == along) {
      found.stride = own.stride;
    } else if (axis == last) { // A GPU divides slowly.
      found.first += number * own.stride;
    } else {
      found.first += number % own.extent * own.stride;
      number /= own.extent;
    }
  }
  return found;
}

INLINE char *element(const Descriptor &array, int64_t number) { return line(array, NO_AXIS, number).first; }

INLINE int64_t integer_at(const Descriptor &array, int64_t number) {
  return load_integer(element(array, number), array.element_size);
}

INLINE int64_t line_length(const Descriptor &array, int along) { return array.rank ? extent(array, along) : 1; }

// One line of a logical array. An absent one is true throughout.
struct Mask {
  Line flags = {};
  int64_t kind = 0;

  INLINE Mask(const Descriptor *mask, int along, int64_t number) {
    if (mask)
      flags = line(*mask, along, number), kind = mask->element_size;
  }

  INLINE bool operator[](int64_t index) const { return kind == 0 || load_integer(flags[index], kind) != 0; }
};

INLINE bool is_contiguous(const Descriptor &array) {
  int64_t expected = array.element_size;
  bool is_so = true;
  for (int axis = 0; axis < array.rank; axis++) {
    is_so &= extent(array, axis) == 1 || array.dimensions[axis].stride == expected;
    expected *= extent(array, axis);
  }
  return is_so || expected == 0;
}

INLINE bool have_one_shape(const Descriptor &one, const Descriptor &other) {
  bool is_so = one.rank == other.rank;
  for (int axis = 0; is_so && axis < one.rank; axis++)
    is_so = extent(one, axis) == extent(other, axis);
  return is_so;
}

INLINE int axis_of(const Descriptor &array, int dim, Source source) {
  source.require(dim >= 1 && dim <= array.rank, "the dim of an intrinsic is not a dimension of its array");
  return dim - 1;
}

inline void require_conforming(const Descriptor &array, const Descriptor *mask, Source source) {
  source.require(!mask || mask->rank == 0 || have_one_shape(array, *mask), "a mask lacks the shape of its array");
}

INLINE bool has_type_slot(const Descriptor &array) { return array.extra & EXTRA_NAMES_TYPE; }
INLINE const derived_type *&type_slot(const Descriptor &array) {
  return as<const derived_type *>(&array.dimensions[array.rank]);
}

INLINE int64_t descriptor_bytes(const Descriptor &array) {
  return sizeof array + array.rank * sizeof(dimension) + (has_type_slot(array) ? 16 : 0);
}

// Null for an intrinsic type.
INLINE const derived_type *type_of(const Descriptor &array) {
  return array.type == STRUCTURE && has_type_slot(array) ? type_slot(array) : nullptr;
}

// Gives an array the type of another.
INLINE void take_type(Descriptor &array, const Descriptor &model) {
  array.type = model.type;
  array.element_size = model.element_size;
  if (has_type_slot(array))
    type_slot(array) = type_of(model);
}

// The same for a new temporary, which has the declared type. The model may name the host's table of that.
INLINE void take_dynamic_type(Descriptor &temporary, const Descriptor &model) {
  if (temporary.type != STRUCTURE || !type_of(temporary) || temporary.element_size != model.element_size)
    take_type(temporary, model);
}

INLINE void set_dimension(Descriptor &array, int axis, int64_t lower, int64_t count) {
  array.dimensions[axis].lower = count > 0 ? lower : 1;
  array.dimensions[axis].extent = greater<int64_t>(count, 0);
}

INLINE void take_bounds(Descriptor &array, const Descriptor &model) {
  for (int axis = 0; axis < model.rank; axis++)
    set_dimension(array, axis, model.dimensions[axis].lower, extent(model, axis));
}

// Returns the bytes of the whole.
INLINE int64_t set_strides(Descriptor &array) {
  int64_t bytes = array.element_size;
  for (int axis = 0; axis < array.rank; axis++) {
    array.dimensions[axis].stride = bytes;
    bytes *= extent(array, axis);
  }
  return bytes;
}

// Makes a descriptor that has no data.
inline void establish(Descriptor &array, uint8_t code, int64_t element_size, int rank, uint8_t attribute,
                      const derived_type *type = nullptr) {
  constexpr int32_t version = 20240719;
  array.base = nullptr;
  array.element_size = element_size;
  array.version = version;
  array.rank = rank;
  array.type = code;
  array.attribute = attribute;
  array.extra = code == STRUCTURE ? EXTRA_NAMES_TYPE : 0;
  for (int axis = 0; axis < rank; axis++)
    array.dimensions[axis] = {1, 0, element_size};
  if (code == STRUCTURE)
    type_slot(array) = type;
}

// Gives a temporary whose type and shape are set its storage: the bytes that the caller has offered, if they suffice.
INLINE void place_temporary(Descriptor &result) {
  int64_t bytes = set_strides(result);
  if (!result.base || bytes > OFFERED_BYTES)
    result.base = (char *)gpu_allocate(bytes);
}

// The result of an intrinsic that works along an axis, and has one element for each line.
INLINE void place_without_axis(Descriptor &result, const Descriptor &array, int along) {
  for (int axis = 0; axis < array.rank - 1; axis++)
    set_dimension(result, axis, 1, extent(array, axis + (axis >= along)));
  place_temporary(result);
}

INLINE void place_vector(Descriptor &result, int64_t count) {
  set_dimension(result, 0, 1, count);
  place_temporary(result);
}

INLINE void place_like(Descriptor &result, const Descriptor &array) {
  for (int axis = 0; axis < array.rank; axis++)
    set_dimension(result, axis, 1, extent(array, axis));
  place_temporary(result);
}
