// Assignment, and the copies of an actual argument that is not contiguous.
#pragma once

#include "structures.h"

// Calls `visit` with each element of `to`, and the same of `from`, which has its shape or is a scalar.
template <typename Visit> INLINE void each_pair(const Descriptor &to, const Descriptor &from, Visit visit) {
  int64_t length = line_length(to, 0), lines = length ? line_count(to, 0) : 0;
  for (int64_t number = 0; number < lines; number++) {
    Line written = line(to, 0, number), read = line(from, 0, number);
    for (int64_t index = 0; index < length; index++)
      visit(written[index], read[index]);
  }
}

// A number has the alignment of its type, and so goes in one access.
INLINE void copy_element(const Descriptor &array, char *to, const char *from) {
  if (array.type == REAL_8 || array.type == INTEGER_8 || array.type == COMPLEX_8)
    copy_words<uint64_t>(to, from, array.element_size);
  else if (array.type == REAL_4 || array.type == INTEGER_4 || array.type == LOGICAL_4 || array.type == COMPLEX_4)
    copy_words<uint32_t>(to, from, array.element_size);
  else
    copy_bytes(to, from, array.element_size);
}

// Copies the elements byte for byte to contiguous storage.
INLINE void gather(char *to, const Descriptor &from) {
  each_pair(from, from, [&](const char *element, const char *) {
    copy_element(from, to, element);
    to += from.element_size;
  });
}

struct Bytes {
  const char *begin, *end;

  INLINE explicit Bytes(const Descriptor &array) : begin(array.base), end(array.base + array.element_size) {
    for (int axis = 0; axis < array.rank; axis++) {
      int64_t reach = (extent(array, axis) - 1) * array.dimensions[axis].stride;
      (reach < 0 ? begin : end) += reach;
    }
  }

  INLINE bool overlap(Bytes other) const { return begin < other.end && other.begin < end; }
};

// Whether a structure may be an allocatable component of another, as in `list = list%next`.
inline bool may_nest(const derived_type &type) {
  for (const component &part : Components{type})
    if (part.category == CATEGORY_DERIVED && (part.genre == GENRE_ALLOCATABLE || owns_storage(part.type)))
      return true;
  return false;
}

// The code for other types does without all that walks through structures.
enum Elements { INTRINSIC, STRUCTURES };

// `known` is null unless the compiler knows the type.
template <Elements elements> INLINE const derived_type *type_among(const Descriptor &array, const derived_type *known) {
  return elements == INTRINSIC ? nullptr : known ? known : type_of(array);
}

// One assignment to an array that has its storage.
template <Elements elements> class Assignment {
public:
  INLINE Assignment(const Descriptor &to, const Descriptor &from, const derived_type *known)
      : to(to), from(from), type(type_among<elements>(to, known)) {
    if (type && type->needs_no_destruction && type->has_no_defined_assignment)
      type = nullptr;
  }

  INLINE void run() {
    bool may_clash = Bytes(to).overlap(Bytes(from)) || (type && may_nest(*type));
    if (may_clash && is_shift())
      shift();
    else if (may_clash)
      through_temporary();
    else
      each_pair(to, from, [&](char *written, const char *read) { assign(written, read); });
  }

private:
  INLINE void assign(char *written, const char *read) {
    if (type) {
      assign_components(type, written, read);
    } else if (int kind = character_kind(to)) {
      int64_t copied = lesser(to.element_size, from.element_size);
      copy_bytes(written, read, copied);
      fill_blanks(written + copied, to.element_size - copied, kind);
    } else {
      copy_element(to, written, read);
    }
  }

  // Whether the two are vectors of numbers with one stride, as in `a(2:n) = a(1:n-1)`.
  INLINE bool is_shift() const {
    return to.rank == 1 && from.rank == 1 && to.dimensions[0].stride == from.dimensions[0].stride &&
           to.type != STRUCTURE && !character_kind(to) && to.type != COMPLEX_4 && to.type != COMPLEX_8;
  }

  // Starts at the end where each element is read before it is written.
  INLINE void shift() {
    Line written = line(to, 0, 0), read = line(from, 0, 0);
    bool goes_back = (written.first > read.first) == (written.stride > 0);
    for (int64_t step = 0, count = extent(to, 0); step < count; step++) {
      int64_t index = goes_back ? count - 1 - step : step;
      copy_element(to, written[index], read[index]);
    }
  }

  INLINE void through_temporary() {
    alignas(16) char nearby[OFFERED_BYTES];
    int64_t bytes = byte_size(from), step = from.rank ? from.element_size : 0;
    char *copy = bytes <= OFFERED_BYTES ? nearby : (char *)gpu_allocate(bytes), *next = copy;
    gather(copy, from);
    int64_t count = size(from);
    const derived_type *read_type = type && from.element_size != to.element_size ? type_of(from) : type;
    if (owns_storage(read_type))
      deepen(read_type, copy, count);
    each_pair(to, to, [&](char *written, const char *) {
      assign(written, next);
      next += step;
    });
    if (owns_storage(read_type))
      destroy(read_type, copy, count, WITHOUT_FINALS);
    if (bytes > OFFERED_BYTES)
      gpu_free(copy);
  }

  const Descriptor &to, &from;
  // Null if the elements are only bytes.
  const derived_type *type;
};

template <Elements elements>
inline void assign_values(const Descriptor &to, const Descriptor &from, Source source, const derived_type *known) {
  if (size(to) == 0 && (from.rank == 0 || size(from) == 0))
    return;
  source.require(from.rank == 0 || have_one_shape(to, from), "the two sides of an assignment differ in shape");
  Assignment<elements>(to, from, known).run();
}

// What an allocatable takes from the right-hand side, beside its shape.
enum Adoption { NOTHING, LENGTH, TYPE };

// The old storage goes last, as the right-hand side may be a part of it.
template <Elements elements>
INLINE void reallocate(Descriptor &to, const Descriptor &from, Adoption adoption, Source source,
                       const derived_type *known) {
  source.require(to.base || to.rank == from.rank, "a scalar is assigned to an array that is not allocated");
  const derived_type *old_type = to.base ? type_among<elements>(to, known) : nullptr;
  char *old = to.base;
  int64_t old_count = size(to);
  if (adoption == TYPE)
    take_type(to, from);
  else if (adoption == LENGTH && character_kind(to))
    to.element_size = from.element_size;
  take_bounds(to, from);
  to.base = (char *)gpu_allocate(set_strides(to));
  if (const derived_type *type = type_among<elements>(to, known); has_defaults(type))
    initialize(type, to.base, size(to));
  assign_values<elements>(to, from, source, known);
  if (owns_storage(old_type))
    destroy(old_type, old, old_count, WITH_FINALS);
  gpu_free(old);
}

INLINE bool fits(const Descriptor &to, const Descriptor &from, Adoption adoption) {
  if (!to.base || (from.rank > 0 && !have_one_shape(to, from)))
    return false;
  if (adoption == TYPE)
    return to.type == from.type && to.element_size == from.element_size && type_of(to) == type_of(from);
  return adoption == NOTHING || !character_kind(to) || to.element_size == from.element_size;
}

template <Elements elements>
inline void assign(Descriptor &to, const Descriptor &from, Adoption adoption, Source source,
                   const derived_type *known) {
  if (to.attribute == ALLOCATABLE && !fits(to, from, adoption))
    reallocate<elements>(to, from, adoption, source, known);
  else
    assign_values<elements>(to, from, source, known);
}

// Either may tell that they are not, as the kernel is compiled.
INLINE bool are_structures(const Descriptor &one, const Descriptor &other) {
  return one.type == STRUCTURE && other.type == STRUCTURE;
}

// Both sides may be mapped, and then name the host's table of their type. `omp-repair-gpu-assignments` adds a model
// that names the GPU's.
extern "C" void offload_opt_gpu_assign_structures(Descriptor &to, const Descriptor &from, const char *file, int line,
                                                  const Descriptor &model) {
  assign<STRUCTURES>(to, from, NOTHING, {file, line}, type_of(model));
}

INLINE_ENTRY(void, Assign)(Descriptor &to, const Descriptor &from, const char *file, int line) {
  (are_structures(to, from) ? assign<STRUCTURES> : assign<INTRINSIC>)(to, from, LENGTH, {file, line}, nullptr);
}

ENTRY(void, AssignExplicitLengthCharacter)(Descriptor &to, const Descriptor &from, const char *file, int line) {
  assign<INTRINSIC>(to, from, NOTHING, {file, line}, nullptr);
}

ENTRY(void, AssignPolymorphic)(Descriptor &to, const Descriptor &from, const char *file, int line) {
  assign<STRUCTURES>(to, from, TYPE, {file, line}, nullptr);
}

// The temporary holds nothing yet.
INLINE_ENTRY(void, AssignTemporary)(Descriptor &to, const Descriptor &from, const char *file, int line) {
  if (to.base)
    initialize(to);
  (from.type == STRUCTURE ? assign<STRUCTURES> : assign<INTRINSIC>)(to, from, TYPE, {file, line}, nullptr);
}

ENTRY(void, CopyInAssign)(Descriptor &temporary, const Descriptor &variable, const char *, int) {
  char *offered = temporary.base;
  copy_words<uint64_t>(&temporary, &variable, descriptor_bytes(variable));
  temporary.base = offered;
  place_temporary(temporary);
  temporary.attribute = temporary.base == offered ? PLAIN : ALLOCATABLE;
  gather(temporary.base, variable);
}

// There is no variable if the procedure cannot have changed it.
ENTRY(void, CopyOutAssign)(Descriptor *variable, Descriptor &temporary, const char *, int) {
  if (variable)
    each_pair(*variable, temporary, [&](char *to, const char *from) { copy_element(temporary, to, from); });
  if (temporary.attribute == ALLOCATABLE)
    gpu_free(temporary.base);
  temporary.base = nullptr;
}
