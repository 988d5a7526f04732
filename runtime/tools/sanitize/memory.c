// Tells whose memory an address is in. A kernel may use mapped data, its own heap and stacks, and the
// device's image. It may also read constants of the host's, as flang's descriptions of types point there.

#define _GNU_SOURCE
#include "memory.h"

#include "../../abi.h"
#include "../watch/allocations.h"

#include <link.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

// The part of a thread's stack that kernels own. The entry outlives the thread.
struct stack {
  char *bottom, *top;
  char *_Atomic owned_top;
  struct stack *next;
};

static struct stack *_Atomic stacks;
static _Thread_local struct stack *own_stack;
static _Thread_local bool is_launching;

static struct stack *find_own_stack(void) {
  if (own_stack)
    return own_stack;
  pthread_attr_t attributes;
  void *bottom;
  size_t size;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  struct stack *stack = own_stack = needed(malloc(sizeof *stack));
  *stack = (struct stack){bottom, (char *)bottom + size, bottom, stacks};
  while (!atomic_compare_exchange_weak(&stacks, &stack->next, stack))
    ;
  return stack;
}

// All above `frame` is the host's.
INTERNAL void enter_stack(char *frame) {
  find_own_stack()->owned_top = frame;
  is_launching = true;
}

INTERNAL void leave_stack(void) {
  if (is_launching)
    own_stack->owned_top = own_stack->bottom;
  is_launching = false;
}

// Unless a thread has launched the kernel, it has nothing of the host's on its stack.
EXPORTED void sanitize_share_stack(void) {
  if (!is_launching)
    find_own_stack()->owned_top = find_own_stack()->top;
}

EXPORTED void sanitize_heap_allocated(char *block, size_t size) {
  if (!block || !size)
    return;
  pthread_rwlock_wrlock(&allocations_lock);
  add_allocation((struct range){block, block + size});
  pthread_rwlock_unlock(&allocations_lock);
}

EXPORTED void sanitize_heap_freeing(char *block) {
  pthread_rwlock_wrlock(&allocations_lock);
  struct allocation *allocation = allocation_at(block);
  if (allocation && !allocation->is_written)
    remove_allocation(allocation);
  pthread_rwlock_unlock(&allocations_lock);
}

// The host may have freed what is still mapped.
INTERNAL bool is_readable(struct range range) {
  char *page = (char *)((uintptr_t)range.begin & -(uintptr_t)getpagesize());
  return !msync(page, range.end - page, MS_ASYNC);
}

struct image_search {
  const char *address;
  const struct site *site;
  struct area found;
};

static int search_image(struct dl_phdr_info *image, size_t size UNUSED, void *context) {
  struct image_search *search = context;
  struct range writable = {0}, constant = {0};
  bool is_own = false;
  for (const ElfW(Phdr) *segment = image->dlpi_phdr; segment < image->dlpi_phdr + image->dlpi_phnum; segment++) {
    char *begin = (char *)image->dlpi_addr + segment->p_vaddr;
    struct range range = {begin, begin + segment->p_memsz};
    if (segment->p_type != PT_LOAD && segment->p_type != PT_GNU_RELRO)
      continue;
    is_own |= holds(range, (const char *)search->site);
    if (holds(range, search->address))
      *(segment->p_type == PT_LOAD && segment->p_flags & PF_W ? &writable : &constant) = range;
  }
  if (constant.begin)
    search->found = (struct area){.range = constant, .is_read_only = true};
  else if (writable.begin && is_own)
    search->found = (struct area){.range = writable};
  return constant.begin || writable.begin;
}

INTERNAL struct area area_at(const char *address, const struct site *site) {
  pthread_rwlock_rdlock(&allocations_lock);
  struct allocation *allocation = allocation_at(address);
  struct area area = {0};
  if (allocation)
    area = (struct area){allocation->range,     allocation->is_written ? allocation : NULL, allocation->is_written,
                         allocation->host_then, (unsigned char *)allocation->host,          false};
  pthread_rwlock_unlock(&allocations_lock);
  if (area.host && !is_readable((struct range){(char *)area.host, (char *)area.host + length(area.range)}))
    area.host = NULL;
  if (allocation)
    return area;

  sanitize_share_stack();
  for (const struct stack *stack = stacks; stack; stack = stack->next) {
    struct range owned = {stack->bottom, stack->owned_top};
    if (holds(owned, address))
      return (struct area){.range = owned};
  }
  struct image_search search = {.address = address, .site = site};
  dl_iterate_phdr(search_image, &search);
  return search.found;
}
