// Counts the references that a structure owes to entries of its components, so that `delete` can drop just those.
//
// libomptarget has one count for a block, and does not tell it. A count of ours belongs to the descriptor of a
// component. One is left behind if its structure leaves as a whole. It can then only be too high, which lets a later
// structure at that address leave with its component.

#include "../abi.h"
#include "device.h"

#include <pthread.h>
#include <stdlib.h>

struct tally {
  struct tally *next;
  const char *descriptor;
  int64_t device, count;
};

enum { TALLY_BUCKETS = 4093 };

// All modules of a program share them.
__attribute__((weak)) struct tally *tallies[TALLY_BUCKETS] OFFLOAD_SYMBOL(tallies);
__attribute__((weak)) pthread_mutex_t tally_lock OFFLOAD_SYMBOL(tally_lock);

// The link to the descriptor's tally, or the end of its chain.
static struct tally **find_tally(const char *descriptor, int device) {
  struct tally **link = &tallies[(uintptr_t)descriptor % TALLY_BUCKETS];
  while (*link && ((*link)->descriptor != descriptor || (*link)->device != device))
    link = &(*link)->next;
  return link;
}

void count_reference(bool condition, int64_t device, char *descriptor) {
  int number = device_of(condition, device);
  if (number == omp_get_num_devices() || !descriptor)
    return;
  bool is_new = !has(number, descriptor);
  pthread_mutex_lock(&tally_lock);
  struct tally **link = find_tally(descriptor, number);
  if (!*link) {
    check_allocation(*link = malloc(sizeof **link));
    **link = (struct tally){NULL, descriptor, number, 0};
  }
  (*link)->count = is_new ? 1 : (*link)->count + 1;
  pthread_mutex_unlock(&tally_lock);
}

int64_t take_references(bool condition, int64_t device, char *descriptor, int64_t most) {
  // A part of an absent structure has no count, and stands for one entry.
  if (!descriptor)
    return most > 0;
  int number = device_of(condition, device);
  pthread_mutex_lock(&tally_lock);
  struct tally **link = find_tally(descriptor, number), *tally = *link;
  int64_t taken = !tally ? 0 : tally->count < most ? tally->count : most;
  if (tally && !(tally->count -= taken)) {
    *link = tally->next;
    free(tally);
  }
  pthread_mutex_unlock(&tally_lock);
  return taken;
}

void settle_references(bool condition, int64_t device, char *descriptor, int64_t count, char *object, int64_t size) {
  int number = device_of(condition, device);
  if (number == omp_get_num_devices() || !has(number, descriptor))
    return;
  // Code of stock flang's counts nothing. What it has entered of a structure without the rest is no whole to keep.
  if (count == 0 && has(number, object) && has(number, object + size - 1))
    enter_one(true, device, descriptor, descriptor, 1, 0);
  for (; count > 1; count--)
    exit_one(true, device, descriptor, descriptor, 1, 0);
}
