// `allocate`, `deallocate`, `move_alloc` and pointer assignment, where flang does not expand them.
#pragma once

#include "assign.h"

// The values of `stat=` are those of the host's runtime.
enum Status { SUCCESS, NOT_ALLOCATED = 11, ALREADY_ALLOCATED = 12, NO_MEMORY = 19, SAME_ALLOCATABLE = 109 };

// What a statement does about an error.
struct Handlers {
  bool has_stat;
  const Descriptor *errmsg;
  Source source;

  Status report(Status status, const char *message) const {
    if (!has_stat)
      source.fail(message);
    for (int64_t at = 0; errmsg && errmsg->base && at < errmsg->element_size; at++)
      errmsg->base[at] = *message ? *message++ : ' ';
    return status;
  }
};

inline Status allocate_bytes(Descriptor &array, Handlers handlers) {
  if (array.attribute == ALLOCATABLE && array.base)
    return handlers.report(ALREADY_ALLOCATED, "an allocatable is already allocated");
  array.element_size = greater<int64_t>(array.element_size, 0);
  int64_t bytes = set_strides(array);
  array.base = (char *)(handlers.has_stat ? gpu_try_allocate(bytes) : gpu_allocate(bytes));
  if (!array.base)
    return handlers.report(NO_MEMORY, "the GPU's heap has no room");
  return SUCCESS;
}

INLINE Status allocate(Descriptor &array, Handlers handlers) {
  bool has_structures = array.type == STRUCTURE;
  Status status = allocate_bytes(array, handlers);
  if (status == SUCCESS && has_structures)
    initialize(array);
  return status;
}

INLINE Status allocate_from(Descriptor &array, const Descriptor &value, Handlers handlers) {
  auto *assign = are_structures(array, value) ? assign_values<STRUCTURES> : assign_values<INTRINSIC>;
  Status status = allocate(array, handlers);
  if (status == SUCCESS)
    assign(array, value, handlers.source, nullptr);
  return status;
}

INLINE Status deallocate(Descriptor &array, Handlers handlers) {
  if (!array.base)
    return handlers.report(NOT_ALLOCATED, "what is deallocated is not allocated");
  destroy(array, WITH_FINALS);
  gpu_free(array.base);
  array.base = nullptr;
  return SUCCESS;
}

// An unlimited polymorphic variable has no declared type.
INLINE void take_declared_type(Descriptor &array, const derived_type *declared) {
  constexpr uint8_t no_type = -1;
  array.type = declared ? uint8_t(STRUCTURE) : no_type;
  if (has_type_slot(array))
    type_slot(array) = declared;
  if (declared)
    array.element_size = declared->size;
}

// An `allocate` of what is allocated must fail with the variable as it was.
INLINE bool is_taken(const Descriptor &array) { return array.attribute == ALLOCATABLE && array.base; }

INLINE void apply_mold(Descriptor &array, const Descriptor &mold) {
  // A string keeps a length that is declared.
  int64_t length = character_kind(array) && array.element_size > 0 ? array.element_size : mold.element_size;
  take_type(array, mold);
  array.element_size = length;
  array.base = nullptr;
  take_bounds(array, mold);
}

// The mold may name the host's table of its type. `omp-repair-gpu-assignments` adds a model that names the GPU's.
extern "C" void offload_opt_gpu_apply_mold(Descriptor &array, const Descriptor &mold, int, const Descriptor &model) {
  if (is_taken(array))
    return;
  apply_mold(array, mold);
  take_type(array, model);
}

#define STATEMENTS(Kind)                                                                                               \
  ENTRY(void, Kind##SetBounds)(Descriptor & array, int axis, int64_t lower, int64_t upper) {                           \
    if (!is_taken(array))                                                                                              \
      set_dimension(array, axis, lower, upper - lower + 1);                                                            \
  }                                                                                                                    \
  ENTRY(void, Kind##ApplyMold)(Descriptor & array, const Descriptor &mold, int) {                                      \
    if (!is_taken(array))                                                                                              \
      apply_mold(array, mold);                                                                                         \
  }                                                                                                                    \
  INLINE_ENTRY(int, Kind##AllocateSource)(Descriptor & array, const Descriptor &value, bool has_stat,                  \
                                          const Descriptor *errmsg, const char *file, int line) {                      \
    return allocate_from(array, value, {has_stat, errmsg, {file, line}});                                              \
  }                                                                                                                    \
  INLINE_ENTRY(int, Kind##Deallocate)(Descriptor & array, bool has_stat, const Descriptor *errmsg, const char *file,   \
                                      int line) {                                                                      \
    return deallocate(array, {has_stat, errmsg, {file, line}});                                                        \
  }                                                                                                                    \
  ENTRY(int, Kind##DeallocatePolymorphic)(Descriptor & array, const derived_type *declared, bool has_stat,             \
                                          const Descriptor *errmsg, const char *file, int line) {                      \
    Status status = deallocate(array, {has_stat, errmsg, {file, line}});                                               \
    take_declared_type(array, declared);                                                                               \
    return status;                                                                                                     \
  }

STATEMENTS(Allocatable)
STATEMENTS(Pointer)

INLINE_ENTRY(int, AllocatableAllocate)(Descriptor &array, int64_t *, bool has_stat, const Descriptor *errmsg,
                                       const char *file, int line, void *) {
  return allocate(array, {has_stat, errmsg, {file, line}});
}

INLINE_ENTRY(int, PointerAllocate)(Descriptor &array, bool has_stat, const Descriptor *errmsg, const char *file,
                                   int line, void *) {
  return allocate(array, {has_stat, errmsg, {file, line}});
}

ENTRY(void, AllocatableInitCharacterForAllocate)(Descriptor &array, int64_t length, int kind, int rank, int) {
  if (!array.base)
    establish(array, type_code(CATEGORY_CHARACTER, kind), greater<int64_t>(length, 0) * kind, rank, ALLOCATABLE);
}

ENTRY(void, PointerNullifyCharacter)(Descriptor &array, int64_t length, int kind, int rank, int) {
  establish(array, type_code(CATEGORY_CHARACTER, kind), greater<int64_t>(length, 0) * kind, rank, POINTER);
}

ENTRY(void, AllocatableInitDerivedForAllocate)(Descriptor &array, const derived_type &type, int rank, int) {
  if (!array.base)
    establish(array, STRUCTURE, type.size, rank, ALLOCATABLE, &type);
}

ENTRY(void, PointerNullifyDerived)(Descriptor &array, const derived_type &type, int rank, int) {
  establish(array, STRUCTURE, type.size, rank, POINTER, &type);
}

ENTRY(int32_t, MoveAlloc)(Descriptor &to, Descriptor &from, const derived_type *declared, bool has_stat,
                          const Descriptor *errmsg, const char *file, int line) {
  Handlers handlers{has_stat, errmsg, {file, line}};
  if (from.base && from.base == to.base)
    return handlers.report(SAME_ALLOCATABLE, "move_alloc is given one variable twice");
  // `from` may be a component of `to`.
  const derived_type *old_type = to.base ? type_of(to) : nullptr;
  char *old = to.base;
  int64_t old_count = size(to);
  to.base = from.base;
  if (from.base) {
    take_type(to, from);
    take_bounds(to, from);
    set_strides(to);
    from.base = nullptr;
    if (declared)
      take_declared_type(from, declared);
  }
  if (owns_storage(old_type))
    destroy(old_type, old, old_count, WITH_FINALS);
  gpu_free(old);
  return SUCCESS;
}

ENTRY(bool, PointerIsAssociatedWith)(const Descriptor &pointer, const Descriptor *target) {
  if (!target)
    return pointer.base;
  bool is_same = target->base && pointer.base == target->base && byte_size(*target) > 0 &&
                 pointer.element_size == target->element_size && have_one_shape(pointer, *target);
  for (int axis = 0; is_same && axis < pointer.rank; axis++)
    is_same = extent(pointer, axis) == 1 || pointer.dimensions[axis].stride == target->dimensions[axis].stride;
  return is_same;
}
