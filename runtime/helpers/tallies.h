// Numbers that the host keeps of addresses, for each device.
#pragma once

#include "../abi.h"

#include <pthread.h>
#include <stdlib.h>

struct tally {
  struct tally *next;
  const char *address;
  int64_t device, count;
};

enum { TALLY_BUCKETS = 4093 };

// All modules of a program share them.
__attribute__((weak)) struct tally *tallies[TALLY_BUCKETS] OFFLOAD_SYMBOL(tallies);
__attribute__((weak)) pthread_mutex_t tally_lock OFFLOAD_SYMBOL(tally_lock);

// The link to the address's tally, or the end of its chain.
static struct tally **find_tally(const char *address, int device) {
  struct tally **link = &tallies[(uintptr_t)address % TALLY_BUCKETS];
  while (*link && ((*link)->address != address || (*link)->device != device))
    link = &(*link)->next;
  return link;
}

// Adds 1, to what there is or else to 0.
static void raise_tally(const char *address, int device, bool starts_anew) {
  pthread_mutex_lock(&tally_lock);
  struct tally **link = find_tally(address, device);
  if (!*link) {
    check_allocation(*link = malloc(sizeof **link));
    **link = (struct tally){NULL, address, device, 0};
  }
  (*link)->count = starts_anew ? 1 : (*link)->count + 1;
  pthread_mutex_unlock(&tally_lock);
}

// Takes away up to `most`, and returns what there was.
static int64_t lower_tally(const char *address, int device, int64_t most) {
  pthread_mutex_lock(&tally_lock);
  struct tally **link = find_tally(address, device), *tally = *link;
  int64_t count = tally ? tally->count : 0;
  if (tally && (tally->count -= most) <= 0) {
    *link = tally->next;
    free(tally);
  }
  pthread_mutex_unlock(&tally_lock);
  return count;
}
