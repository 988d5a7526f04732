// The OMPT tool. The few declarations that it needs are those of the OpenMP standard.

#include "../../abi.h"
#include "allocations.h"
#include "callbacks.h"
#include "calls.h"

enum { DEVICE_CALLBACK = 12, CONSTRUCT_CALLBACK = 33, DATA_CALLBACK = 34, SUBMIT_CALLBACK = 35 };
enum { BEGINS = 1, ENDS = 2 };
// The asynchronous kinds have this added.
enum { ALLOCATES = 1, SENDS = 2, FETCHES = 3, FREES = 4, IS_ASYNCHRONOUS = 16 };

// OMPT's number for the host.
static _Atomic int host_device = -1;
// A GPU runs behind the host, which knows only at the end of the construct that a kernel has ended.
static _Atomic bool has_gpu;

static _Thread_local double copy_began;
static _Thread_local struct period kernel;

static void describe(struct allocation *allocation, const struct call *call, char *host) {
  int position = map_holding(call, host);
  struct variable *variable = variable_at(call, position);
  allocation->variable = variable ? variable : call->mapping;
  if (position < 0 || call->begins[position] != host)
    return;
  char *base = call->types[position] & MAP_POINTER_AND_OBJECT ? *(char **)call->bases[position] : call->bases[position];
  // A block may start with padding.
  char *begin = allocation->range.end - call->sizes[position];
  if (begin == allocation->range.begin && !(call->types[position] & MAP_KERNEL_PRIVATE))
    allocation->host = host;
  allocation->base = begin - (host - base);
}

static void allocated(char *host, char *device, size_t size) {
  if (!device || !size)
    return;
  pthread_rwlock_wrlock(&allocations_lock);
  struct allocation *allocation = add_allocation((struct range){device, device + size});
  struct call *call = current_call();
  if (call && host) {
    describe(allocation, call, host);
    if (call->mapping && map_holding(call, host) < 0)
      allocation->host = host;
  }
  if (sanitize_allocated)
    sanitize_allocated(allocation);
  pthread_rwlock_unlock(&allocations_lock);
}

static void freed(char *device) {
  pthread_rwlock_wrlock(&allocations_lock);
  struct allocation *allocation = allocation_at(device);
  if (allocation)
    remove_allocation(allocation);
  pthread_rwlock_unlock(&allocations_lock);
}

static void copied(struct copy copy) {
  pthread_rwlock_rdlock(&allocations_lock);
  struct allocation *allocation = allocation_at(copy.device);
  if (profile_copy && copy.host)
    profile_copy(current_call(), copy, allocation);
  if (sanitize_copied && allocation)
    sanitize_copied(copy, allocation);
  pthread_rwlock_unlock(&allocations_lock);
}

static void fetching(struct copy copy) {
  pthread_rwlock_rdlock(&allocations_lock);
  struct allocation *allocation = allocation_at(copy.device);
  if (allocation)
    sanitize_fetching(copy, allocation);
  pthread_rwlock_unlock(&allocations_lock);
}

static void on_data(int endpoint, void *task UNUSED, void *target UNUSED, uint64_t *id UNUSED, int kind, char *from,
                    int from_device, char *to, int to_device, size_t size, const void *caller UNUSED) {
  kind &= ~IS_ASYNCHRONOUS;
  if (endpoint & BEGINS)
    copy_began = now();
  struct period period = {copy_began, now(), kind == SENDS ? to_device : from_device};
  if (endpoint == BEGINS && kind == FETCHES && sanitize_fetching)
    fetching((struct copy){to, from, size, false, period});
  // Another thread may get a block as soon as it is freed.
  if (!(endpoint & (kind == FREES ? BEGINS : ENDS)))
    return;
  if (kind == ALLOCATES || kind == SENDS)
    host_device = from_device;
  if (kind == ALLOCATES)
    allocated(from, to, size);
  else if (kind == FREES)
    freed(from);
  else if (kind == SENDS)
    copied((struct copy){from, to, size, true, period});
  else if (kind == FETCHES && host_device >= 0 && to_device != host_device)
    copied((struct copy){NULL, to, size, true, period});
  else if (kind == FETCHES)
    copied((struct copy){to, from, size, false, period});
}

static void on_launch(int endpoint, void *target UNUSED, uint64_t *id UNUSED, unsigned teams UNUSED) {
  if (endpoint & BEGINS)
    kernel.began = now();
  if (endpoint & ENDS)
    kernel.ended = now();
}

static void on_construct(int kind UNUSED, int endpoint, int device, void *task UNUSED, void *target_task UNUSED,
                         void *target UNUSED, const void *caller UNUSED) {
  if (!(endpoint & ENDS) || !kernel.began)
    return;
  if (profile_launch)
    profile_launch(current_call(), (struct period){kernel.began, has_gpu ? now() : kernel.ended, device});
  kernel.began = 0;
}

static void on_device(int device UNUSED, const char *architecture, void *handle UNUSED, void *look_up UNUSED,
                      const char *documentation UNUSED) {
  if (!strncmp(architecture, "sm_", 3) || !strncmp(architecture, "gfx", 3))
    has_gpu = true;
}

typedef void Function(void);

static int start(Function *(*look_up)(const char *), int host UNUSED, void *data UNUSED) {
  int (*set_callback)(int, Function *) = (int (*)(int, Function *))look_up("ompt_set_callback");
  set_callback(DEVICE_CALLBACK, (Function *)on_device);
  set_callback(CONSTRUCT_CALLBACK, (Function *)on_construct);
  set_callback(DATA_CALLBACK, (Function *)on_data);
  set_callback(SUBMIT_CALLBACK, (Function *)on_launch);
  return true;
}

static void finish(void *data UNUSED) {}

EXPORTED void *ompt_start_tool(unsigned version UNUSED, const char *runtime UNUSED) {
  static struct {
    __typeof__(start) *start;
    __typeof__(finish) *finish;
    uint64_t data;
  } tool = {start, finish, 0};
  return &tool;
}
