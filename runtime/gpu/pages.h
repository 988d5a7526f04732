// A heap without locks, since the threads of a wave cannot wait for each other.
//
// A page hands its bytes out in order, and starts again whenever all have come back. A larger block takes whole pages.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PAGE_BYTES = 32 << 10, PAGE_COUNT = 2048, HEADER_BYTES = 16 };
static const uint64_t ONE_BLOCK = 1ull << 32;

// All zero at first.
struct pages {
  // For each page: the number of its blocks in use, times ONE_BLOCK, plus the bytes that it has handed out.
  uint64_t usage[PAGE_COUNT];
  // Spreads the threads over the pages.
  uint32_t turn;
};

static inline bool change_usage(uint64_t *usage, uint64_t *seen, uint64_t next) {
  return __atomic_compare_exchange_n(usage, seen, next, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

// Returns the offset of the bytes in the page, or -1.
static inline int64_t take_from_page(uint64_t *usage, uint64_t bytes) {
  uint64_t seen = __atomic_load_n(usage, __ATOMIC_RELAXED);
  do {
    if (seen % ONE_BLOCK + bytes > PAGE_BYTES)
      return -1;
  } while (!change_usage(usage, &seen, seen + ONE_BLOCK + bytes));
  return seen % ONE_BLOCK;
}

static inline void give_to_pages(uint64_t *usage, uint64_t count) {
  for (uint64_t page = 0; page < count; page++) {
    uint64_t seen = __atomic_load_n(&usage[page], __ATOMIC_RELAXED);
    while (!change_usage(&usage[page], &seen, seen / ONE_BLOCK == 1 ? 0 : seen - ONE_BLOCK)) {
    }
  }
}

// Null if there is no room. The block's header holds the number of its pages.
static inline void *take_block(struct pages *heap, char *storage, uint64_t bytes) {
  if (bytes > (uint64_t)PAGE_COUNT * PAGE_BYTES - HEADER_BYTES)
    return NULL;
  bytes = (HEADER_BYTES + (bytes ? bytes : 1) + 15) / 16 * 16;
  uint64_t count = (bytes + PAGE_BYTES - 1) / PAGE_BYTES;
  // Small blocks crowd at the start, and large ones at the end, so that long runs of pages stay free.
  uint32_t turn = __atomic_fetch_add(&heap->turn, 1, __ATOMIC_RELAXED) % 64;
  for (uint64_t step = 0; step + count <= PAGE_COUNT; step++) {
    uint64_t first = count == 1 ? (turn + step) % PAGE_COUNT : PAGE_COUNT - count - step, taken = 0;
    int64_t offset = 0;
    while (taken < count &&
           (offset = take_from_page(&heap->usage[first + taken], count == 1 ? bytes : PAGE_BYTES)) >= 0)
      taken++;
    if (taken == count) {
      char *header = storage + first * PAGE_BYTES + offset;
      *(uint64_t *)header = count;
      return header + HEADER_BYTES;
    }
    give_to_pages(&heap->usage[first], taken);
  }
  return NULL;
}

static inline void give_block(struct pages *heap, char *storage, void *block) {
  char *header = (char *)block - HEADER_BYTES;
  give_to_pages(&heap->usage[(header - storage) / PAGE_BYTES], *(uint64_t *)header);
}
