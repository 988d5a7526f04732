// What has brought kept data back to the host. The lock of the labels guards it.
#pragma once

#include "../watch/types.h"

struct cause {
  // As `abi.h` describes it, and its parts. Line 0 gathers what has no place.
  char *source, *file, *what;
  int line;
  struct traffic traffic;
};

// With those that have cost most bytes first, after `sort_causes`.
static struct cause *causes;
static int cause_count;

static void charge_cause(const char *source, int64_t bytes);
static void sort_causes(void);
