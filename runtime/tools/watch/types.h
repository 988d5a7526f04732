// What the watcher knows of a program.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// A program and its shared libraries must all use the first copy of these.
#define EXPORTED __attribute__((visibility("default")))
#define OPTIONAL __attribute__((weak))
#define UNUSED __attribute__((unused))

struct traffic {
  int64_t copies, bytes_to, bytes_from;
};

// The directives on one line. Line 0 gathers what has no label.
struct construct {
  const char *file, *directive;
  int line;
  int64_t launches;
  double seconds;
  struct variable *variables;
  struct construct *next;
};

// A variable as one construct maps it.
struct variable {
  const char *name;
  struct construct *construct;
  struct traffic traffic;
  bool has_warned;
  struct variable *next;
};

struct range {
  char *begin, *end;
};

// A block of a device's memory.
struct allocation {
  struct range range;
  // What it is a copy of, if we know, and where a kernel takes the whole array to start.
  char *host, *base;
  // Null if no labelled map has made it.
  struct variable *variable;
  // The sanitizer's. For each byte: whether it has been written, and what the host's held then.
  unsigned char *is_written, *host_then;
  // The sanitizer's: the map that dropped results which this block should hold.
  struct variable *dropped_by;
  // The sanitizer's: the data that nothing had written when a kernel last copied it here.
  struct variable *unwritten_source;
};

// One call of libomptarget that takes maps.
struct call {
  int32_t count;
  char **bases, **begins;
  int64_t *sizes, *types;
  const char **names;
  struct construct *construct;
  // The map whose mapper is running.
  struct variable *mapping;
  // Whether a helper or the residency runtime has made it, and not a construct.
  bool is_ours;
  // The source that the residency runtime has given it, or null.
  const char *cause;
};

// When and where something was done, in the seconds of `now`.
struct period {
  double began, ended;
  int device;
};

struct copy {
  char *host, *device;
  int64_t size;
  bool is_to_device;
  struct period period;
};

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static inline void *needed(void *memory) {
  if (!memory) {
    perror("offload-flang: error: cannot allocate memory to watch the program");
    abort();
  }
  return memory;
}

static inline bool holds(struct range range, const char *address) {
  return range.begin <= address && address < range.end;
}

static inline size_t length(struct range range) { return range.end - range.begin; }
