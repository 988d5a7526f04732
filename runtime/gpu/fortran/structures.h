// Initialises, copies and frees the components of structures, by the tables of their types.
#pragma once

#include "arrays.h"

// Structures that lie one after another, each with a partner in a second such run.
struct Run {
  const derived_type *type;
  char *own;
  const char *other;
  int64_t count;
};

// What is left to do of a walk through nested structures. Recursion would outgrow a GPU's stack on a linked list.
class Walk {
public:
  void add(const derived_type *type, char *own, const char *other, int64_t count) {
    if (count > 0)
      push({type, own, other, count});
  }

  // The block is freed after all that is added later.
  void free_afterwards(char *block) { push({nullptr, block, nullptr, 1}); }

  // `visit` gets a type, one structure and its partner. It may add others.
  template <typename Visit> INLINE void finish(Visit visit) {
    while (used > 0) {
      Run next = runs[--used];
      if (!next.type) {
        gpu_free(next.own);
        continue;
      }
      add(next.type, next.own + next.type->size, next.other + next.type->size, next.count - 1);
      visit(*next.type, next.own, next.other);
    }
    if (runs != nearby)
      gpu_free(runs);
  }

private:
  SHARED void push(Run run) {
    if (used == room) {
      Run *more = (Run *)gpu_allocate((room *= 4) * sizeof run);
      copy_bytes(more, runs, used * sizeof run);
      if (runs != nearby)
        gpu_free(runs);
      runs = more;
    }
    runs[used++] = run;
  }

  Run nearby[4], *runs = nearby;
  int64_t used = 0, room = 4;
};

struct Components {
  const derived_type &type;

  const component *begin() const { return type.components; }
  const component *end() const { return type.components + type.component_count; }
};

INLINE bool owns_storage(const derived_type *type) { return type && !type->needs_no_destruction; }
INLINE bool has_defaults(const derived_type *type) { return type && !type->needs_no_initialization; }

inline int64_t element_bytes(const component &part) {
  switch (part.category) {
  case CATEGORY_DERIVED:
    return part.type ? part.type->size : 0;
  case CATEGORY_CHARACTER:
    return part.kind * greater<int64_t>(part.length[1], 0);
  default:
    return (part.kind == 3 ? 2 : part.kind == 10 ? 16 : part.kind) * (part.category == CATEGORY_COMPLEX ? 2 : 1);
  }
}

inline int64_t bytes_of(const component &part) {
  if (is_described(&part))
    return descriptor_size_of(&part);
  int64_t bytes = element_bytes(part);
  for (int axis = 0; axis < part.rank; axis++)
    bytes *= greater<int64_t>(part.bounds[2 * axis + 1].value - part.bounds[2 * axis].value + 1, 0);
  return bytes;
}

// The type of what an allocatable component holds. An extension of the same size has no more components, so only a
// larger one needs the descriptor's word, which the host may have written.
INLINE const derived_type *type_in(const component &part, const Descriptor &array) {
  if (part.category != CATEGORY_DERIVED)
    return nullptr;
  return part.type && part.type->size == array.element_size ? part.type : type_of(array);
}

inline void nullify(const component &part, Descriptor &array) {
  uint8_t attribute = part.genre == GENRE_POINTER ? POINTER : ALLOCATABLE;
  establish(array, type_code(part.category, part.kind), element_bytes(part), part.rank, attribute, part.type);
}

inline void refuse_finals(const derived_type &type) {
  Source{}.require(!(type.specials & SPECIAL_FINALS), "a GPU's kernel cannot run the final procedure of a structure");
}

SHARED void initialize(const derived_type *type, char *first, int64_t count) {
  Walk walk;
  walk.add(type, first, first, count);
  walk.finish([&](const derived_type &type, char *own, const char *) {
    for (const component &part : Components{type}) {
      char *at = own + part.offset;
      if (part.initial_value && part.genre != GENRE_ALLOCATABLE)
        copy_bytes(at, part.initial_value, bytes_of(part));
      else if (is_described(&part))
        nullify(part, as<Descriptor>(at));
      else if (has_defaults(part.type))
        walk.add(part.type, at, at, structures_in(&part));
    }
    for (int64_t index = 0; index < type.procedure_count; index++)
      as<void *>(own + type.procedures[index].offset) = type.procedures[index].initial_value;
  });
}

// Calls `visit` with each component of one structure that is allocated. Those in place are left to the walk.
template <typename Visit> INLINE void each_allocated(Walk &walk, const derived_type &type, char *own, Visit visit) {
  for (const component &part : Components{type}) {
    char *at = own + part.offset;
    if (part.genre == GENRE_IN_PLACE && owns_storage(part.type))
      walk.add(part.type, at, at, structures_in(&part));
    if (part.genre == GENRE_ALLOCATABLE && as<Descriptor>(at).base)
      visit(part, as<Descriptor>(at));
  }
}

INLINE void add_elements(Walk &walk, const component &part, const Descriptor &array) {
  if (const derived_type *inner = type_in(part, array); owns_storage(inner))
    walk.add(inner, array.base, array.base, size(array));
}

enum Finals { WITHOUT_FINALS, WITH_FINALS };

// Frees the allocatable components.
SHARED void destroy(const derived_type *type, char *first, int64_t count, Finals finals) {
  Walk walk;
  walk.add(type, first, first, count);
  walk.finish([&](const derived_type &type, char *own, const char *) {
    if (finals)
      refuse_finals(type);
    each_allocated(walk, type, own, [&](const component &part, Descriptor &array) {
      walk.free_afterwards(array.base);
      add_elements(walk, part, array);
      nullify(part, array);
    });
  });
}

// Gives structures that were copied byte for byte allocatable components of their own.
SHARED void deepen(const derived_type *type, char *first, int64_t count) {
  Walk walk;
  walk.add(type, first, first, count);
  walk.finish([&](const derived_type &type, char *own, const char *) {
    each_allocated(walk, type, own, [&](const component &part, Descriptor &array) {
      char *shared = array.base;
      array.base = (char *)gpu_allocate(byte_size(array));
      copy_bytes(array.base, shared, byte_size(array));
      add_elements(walk, part, array);
    });
  });
}

// Allocates the components of an initialised structure as those of its original are.
SHARED void clone_shapes(const derived_type *type, char *clone, const char *original) {
  Walk walk;
  walk.add(type, clone, original, 1);
  walk.finish([&](const derived_type &type, char *own, const char *other) {
    for (const component &part : Components{type}) {
      if (part.genre == GENRE_IN_PLACE && owns_storage(part.type))
        walk.add(part.type, own + part.offset, other + part.offset, structures_in(&part));
      Descriptor &array = as<Descriptor>(own + part.offset), &model = as<Descriptor>(other + part.offset);
      if (part.genre != GENRE_ALLOCATABLE || !model.base)
        continue;
      copy_bytes(&array, &model, bytes_of(part));
      array.base = (char *)gpu_allocate(byte_size(array));
      if (const derived_type *inner = type_in(part, array); has_defaults(inner)) {
        initialize(inner, array.base, size(array));
        walk.add(inner, array.base, model.base, size(array));
      }
    }
  });
}

// Intrinsic assignment of one structure to another that shares no storage with it. A component that keeps its size
// keeps its storage, which may be the host's to free.
SHARED void assign_components(const derived_type *outermost, char *to, const char *from) {
  Walk walk;
  walk.add(outermost, to, from, 1);
  walk.finish([&](const derived_type &type, char *own, const char *other) {
    refuse_finals(type);
    Source{}.require((own == to && &type == outermost) || !(type.specials & SPECIAL_ASSIGNMENTS),
                     "a GPU's kernel cannot run the defined assignment of a component");
    for (int64_t index = 0; index < type.procedure_count; index++)
      copy_bytes(own + type.procedures[index].offset, other + type.procedures[index].offset, sizeof(void *));
    for (const component &part : Components{type}) {
      if (part.genre == GENRE_IN_PLACE && part.type) {
        walk.add(part.type, own + part.offset, other + part.offset, structures_in(&part));
        continue;
      }
      if (part.genre != GENRE_ALLOCATABLE) {
        copy_bytes(own + part.offset, other + part.offset, bytes_of(part));
        continue;
      }
      Descriptor &array = as<Descriptor>(own + part.offset), &model = as<Descriptor>(other + part.offset);
      const derived_type *old = array.base ? type_in(part, array) : nullptr;
      const derived_type *inner = model.base ? type_in(part, model) : nullptr;
      bool is_kept = array.base && model.base && byte_size(array) == byte_size(model) && old == inner;
      if (array.base && !is_kept) {
        if (owns_storage(old))
          destroy(old, array.base, size(array), WITH_FINALS);
        gpu_free(array.base);
      }
      if (!model.base) {
        nullify(part, array);
        continue;
      }
      char *data = is_kept ? array.base : (char *)gpu_allocate(byte_size(model));
      copy_bytes(&array, &model, bytes_of(part));
      array.base = data;
      if (!is_kept && has_defaults(inner))
        initialize(inner, data, size(model));
      if (inner)
        walk.add(inner, data, model.base, size(model));
      else
        copy_bytes(data, model.base, byte_size(model));
    }
  });
}

inline void initialize_each(const derived_type *type, const Descriptor &array) {
  for (int64_t number = 0, count = size(array); number < count; number++)
    initialize(type, element(array, number), 1);
}

INLINE void initialize(const Descriptor &array) {
  if (const derived_type *type = type_of(array); has_defaults(type))
    initialize_each(type, array);
}

inline void destroy_each(const derived_type *type, const Descriptor &array, Finals finals) {
  for (int64_t number = 0, count = size(array); number < count; number++)
    destroy(type, element(array, number), 1, finals);
}

INLINE void destroy(const Descriptor &array, Finals finals) {
  if (const derived_type *type = array.base ? type_of(array) : nullptr; owns_storage(type))
    destroy_each(type, array, finals);
}

// The array is contiguous.
INLINE void deepen(const Descriptor &array) {
  if (const derived_type *type = type_of(array); owns_storage(type))
    deepen(type, array.base, size(array));
}

INLINE_ENTRY(void, Initialize)(const Descriptor &array, const char *, int) { initialize(array); }
INLINE_ENTRY(void, Destroy)(const Descriptor &array) { destroy(array, WITH_FINALS); }
INLINE_ENTRY(void, DestroyWithoutFinalization)(const Descriptor &array) { destroy(array, WITHOUT_FINALS); }

// An original is not mapped if the host would not read it, as where only arrays of structures have allocatables.
ENTRY(void, InitializeClone)(const Descriptor &clone, const Descriptor &original, const char *, int) {
  if (const derived_type *type = type_of(clone); original.base && owns_storage(type))
    for (int64_t number = 0; number < size(original); number++)
      clone_shapes(type, element(clone, number), element(original, number));
}
