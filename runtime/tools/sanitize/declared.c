// Makes blocks of the `declare target` variables. They are part of each device's images, so OMPT does not tell of them.

#include "declared.h"

#include "../../openmp.h"
#include "../watch/allocations.h"
#include "../watch/labels.h"
#include "shadow.h"

// What the compilers list of a program's kernels and `declare target` variables.
struct entry {
  uint64_t reserved;
  uint16_t version, kind;
  uint32_t flags;
  char *address;
  const char *symbol;
  uint64_t size, data;
  void *other;
};

extern OPTIONAL __attribute__((visibility("hidden"))) const struct entry __start_llvm_offload_entries[],
    __stop_llvm_offload_entries[];

// flang's symbols end in `E` and the name, which is in lower case.
static const char *name_in(const char *symbol) {
  const char *mark = strrchr(symbol, 'E');
  return !strncmp(symbol, "_Q", 2) && mark ? mark + 1 : symbol;
}

static void watch_declared(const struct entry *entry, char *on_device) {
  struct variable *variable = variable_of(unknown_construct(), name_in(entry->symbol));
  pthread_rwlock_wrlock(&allocations_lock);
  struct allocation *allocation = add_allocation((struct range){on_device, on_device + entry->size});
  allocation->host = entry->address;
  allocation->base = on_device;
  allocation->variable = variable;
  add_shadow(allocation);
  memset(allocation->is_written, COPIED, entry->size);
  memcpy(allocation->host_then, on_device, entry->size);
  pthread_rwlock_unlock(&allocations_lock);
}

enum { MOST_DEVICES = 64 };

// The entries of the program, or of one library.
static struct entry_list {
  const struct entry *begin, *end;
  // A bit for each device.
  uint64_t is_watched;
  struct entry_list *next;
} *entry_lists;
static pthread_mutex_t entry_lists_lock = PTHREAD_MUTEX_INITIALIZER;

static void watch_list(const struct entry_list *list, int device) {
  enum { IS_REQUIREMENT = 0x10, UNIFIED_SHARED_MEMORY = 0x8 };
  for (const struct entry *entry = list->begin; entry < list->end; entry++) {
    if (entry->flags == IS_REQUIREMENT && entry->data & UNIFIED_SHARED_MEMORY)
      has_unified_memory = true;
    char *on_device = !entry->flags && entry->size ? omp_get_mapped_ptr(entry->address, device) : NULL;
    if (on_device && on_device != entry->address)
      watch_declared(entry, on_device);
  }
}

INTERNAL void watch_declared_variables(int64_t device) {
  if (device == DEFAULT_DEVICE)
    device = omp_get_default_device();
  if (device < 0 || device >= MOST_DEVICES || device >= omp_get_num_devices())
    return;
  pthread_mutex_lock(&entry_lists_lock);
  for (struct entry_list *list = entry_lists; list; list = list->next) {
    if (!(list->is_watched >> device & 1))
      watch_list(list, device);
    list->is_watched |= 1ull << device;
  }
  pthread_mutex_unlock(&entry_lists_lock);
}

EXPORTED void sanitize_add_entries(const void *begin, const void *end) {
  struct entry_list *list = needed(malloc(sizeof *list));
  pthread_mutex_lock(&entry_lists_lock);
  *list = (struct entry_list){begin, end, 0, entry_lists};
  entry_lists = list;
  pthread_mutex_unlock(&entry_lists_lock);
}

EXPORTED void sanitize_remove_entries(const void *begin) {
  pthread_mutex_lock(&entry_lists_lock);
  struct entry_list **link = &entry_lists;
  while ((*link)->begin != begin)
    link = &(*link)->next;
  struct entry_list *list = *link;
  *link = list->next;
  pthread_mutex_unlock(&entry_lists_lock);
  free(list);
}

__attribute__((constructor)) static void add_own_entries(void) {
  sanitize_add_entries(__start_llvm_offload_entries, __stop_llvm_offload_entries);
}

__attribute__((destructor)) static void remove_own_entries(void) {
  sanitize_remove_entries(__start_llvm_offload_entries);
}
