// The wrappers of libomptarget's entry points. `src/flang/host_runtime.rs` lists them for the linker.
//
// A deferred construct has a task of its own. On a GPU its call would return once the work is queued, and tell nothing
// of its time. So we make each call wait for its work. The task is still deferred, and its dependences are its own.

#include "calls.h"

#include "../../abi.h"
#include "callbacks.h"
#include "labels.h"

static _Thread_local struct call *current;
static _Thread_local const char *next_label;

struct call *current_call(void) { return current; }

EXPORTED void label_next(const char *label) { next_label = label; }

int map_holding(const struct call *call, const char *host) {
  int found = -1;
  for (int position = 0; position < call->count; position++) {
    struct range range = {call->begins[position], call->begins[position] + call->sizes[position]};
    bool is_smaller = found < 0 || call->sizes[position] < call->sizes[found];
    if (!(call->types[position] & MAP_LITERAL) && holds(range, host) && is_smaller)
      found = position;
  }
  return found;
}

struct variable *variable_at(const struct call *call, int position) {
  return call->names && position >= 0 ? labelled(call->names[position]) : NULL;
}

// Returns the call that this one is inside.
static struct call *begin_call(struct call *call, int64_t device, char *frame) {
  struct variable *first = NULL;
  for (int position = 0; position < call->count && !first; position++)
    first = variable_at(call, position);
  if (!first && !call->is_ours)
    first = labelled(next_label);
  if (!call->is_ours)
    next_label = NULL;
  call->construct = first ? first->construct : NULL;
  if (sanitize_call_begins)
    sanitize_call_begins(call, device, frame);
  if (profile_call_begins)
    profile_call_begins(call);
  struct call *outer = current;
  current = call;
  return outer;
}

static void end_call(struct call *outer) {
  if (profile_call_ends)
    profile_call_ends(current);
  if (sanitize_call_ends)
    sanitize_call_ends();
  current = outer;
}

struct kernel_arguments {
  uint32_t version, count;
  char **bases, **begins;
  int64_t *sizes, *types;
  const char **names;
  void **mappers;
  uint64_t trips, flags;
};

enum { FLAG_NOWAIT = 1 };

typedef int Launch(struct location *where, int64_t device, int32_t teams, int32_t threads, void *kernel,
                   struct kernel_arguments *);
Launch __real___tgt_target_kernel;

EXPORTED int __wrap___tgt_target_kernel(struct location *where, int64_t device, int32_t teams, int32_t threads,
                                        void *kernel, struct kernel_arguments *maps) {
  struct call call = {.count = maps->count,
                      .bases = maps->bases,
                      .begins = maps->begins,
                      .sizes = maps->sizes,
                      .types = maps->types,
                      .names = maps->names};
  maps->flags &= ~FLAG_NOWAIT;
  struct call *outer = begin_call(&call, device, (char *)&call);
  int result = __real___tgt_target_kernel(where, device, teams, threads, kernel, maps);
  end_call(outer);
  return result;
}

#define MAP_PARAMETERS                                                                                                 \
  struct location *where, int64_t device, int32_t count, char **bases, char **begins, int64_t *sizes, int64_t *types,  \
      const char **names, void **mappers
#define MAP_ARGUMENTS where, device, count, bases, begins, sizes, types, names, mappers
#define WRAP(name)                                                                                                     \
  void __real_##name##_mapper(MAP_PARAMETERS);                                                                         \
  EXPORTED void __wrap_##name##_mapper(MAP_PARAMETERS) {                                                               \
    struct call call = {.count = count,                                                                                \
                        .bases = bases,                                                                                \
                        .begins = begins,                                                                              \
                        .sizes = sizes,                                                                                \
                        .types = types,                                                                                \
                        .names = names,                                                                                \
                        .is_ours = is_ours(where),                                                                     \
                        .cause = cause_at(where)};                                                                     \
    struct call *outer = begin_call(&call, device, NULL);                                                              \
    __real_##name##_mapper(MAP_ARGUMENTS);                                                                             \
    end_call(outer);                                                                                                   \
  }                                                                                                                    \
  EXPORTED void __wrap_##name##_nowait_mapper(MAP_PARAMETERS, int32_t waits UNUSED, void *awaited UNUSED,              \
                                              int32_t other_waits UNUSED, void *others UNUSED) {                       \
    __wrap_##name##_mapper(MAP_ARGUMENTS);                                                                             \
  }

static const char *cause_at(const struct location *where) {
  return where && where->reserved == LOCATION_HAS_CAUSE ? where->source : NULL;
}

static bool is_ours(const struct location *where) {
  return cause_at(where) || (where && where->source && !strcmp(where->source, OFFLOAD_HELPER_SOURCE));
}

WRAP(__tgt_target_data_begin)
WRAP(__tgt_target_data_end)
WRAP(__tgt_target_data_update)

void __real___tgt_push_mapper_component(void *list, char *base, char *begin, int64_t size, int64_t type, void *name);

// libomptarget runs a map's mapper, and moves what that lists, before it goes on to the next map.
EXPORTED void __wrap___tgt_push_mapper_component(void *list, char *base, char *begin, int64_t size, int64_t type,
                                                 void *name) {
  struct variable *owner = current ? variable_at(current, map_holding(current, begin)) : NULL;
  if (owner)
    current->mapping = owner;
  __real___tgt_push_mapper_component(list, base, begin, size, type, name);
}
