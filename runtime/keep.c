// Keeps data on the device between the launches of a loop. `src/passes/traffic/keep` makes the calls,
// and argues why they are right.
//
// Each object that makes them has weak definitions that do nothing, so it also links without this file.
// Objects that are already compiled rely on these five signatures and on `struct range`.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define WEAK __attribute__((weak))

typedef void Transfer(void *location, int64_t device, int32_t count, void **bases, void **begins, int64_t *sizes,
                      int64_t *types, void **names, void **mappers);
WEAK Transfer __tgt_target_data_begin_mapper, __tgt_target_data_end_mapper;
WEAK int omp_target_is_present(const void *address, int device);
WEAK int omp_get_default_device(void);
WEAK int omp_get_num_devices(void);

// libomptarget's map types.
enum { MAP_TO = 0x1, MAP_FROM = 0x2, MAP_IMPLICIT = 0x200 };

// What a launch does with a range.
enum { SENDS = 1, RETURNS = 2, WRITES = 4, MAY_STAY = 8 };

struct range {
  char *begin;
  int64_t size;
  int64_t use;
};

struct kept {
  struct range range;
  // Something else holds it on the device, so we have taken no reference.
  bool is_resident;
};

enum { MOST_KEPT = 64 };
static const int64_t DEFAULT_SPARE_BYTES = 256 << 20;

static _Thread_local struct {
  bool is_open;
  int device;
  int count;
  // The oldest come first.
  struct kept kept[MOST_KEPT];
} table;

// The most that stays on the device through a kernel which does not map it.
static int64_t spare_bytes = DEFAULT_SPARE_BYTES;

__attribute__((constructor)) static void read_limit(void) {
  const char *text = getenv("OFFLOAD_KEEP_BYTES");
  if (!text || !*text)
    return;
  char *end;
  int64_t limit = strtoll(text, &end, 10);
  if (*end || limit < 0)
    fprintf(stderr, "offload-flang: warning: OFFLOAD_KEEP_BYTES=%s is not a number of bytes, and is ignored\n", text);
  else
    spare_bytes = limit;
}

static bool overlap(struct range left, struct range right) {
  return left.size > 0 && right.size > 0 && left.begin < right.begin + right.size && right.begin < left.begin + left.size;
}

static bool same_bytes(struct range left, struct range right) {
  return left.begin == right.begin && left.size == right.size;
}

// An implicit map may find its data partly present, which is an error for any other.
static void transfer(Transfer *direction, struct range range, int64_t type) {
  void *begin = range.begin;
  type |= MAP_IMPLICIT;
  direction(NULL, table.device, 1, &begin, &begin, &range.size, &type, NULL, NULL);
}

static void release(int position) {
  struct kept gone = table.kept[position];
  if (!gone.is_resident)
    transfer(__tgt_target_data_end_mapper, gone.range, gone.range.use & RETURNS ? MAP_FROM : 0);
  table.count--;
  for (int later = position; later < table.count; later++)
    table.kept[later] = table.kept[later + 1];
}

static void release_all(void) {
  while (table.count > 0)
    release(table.count - 1);
}

// The host's copy is as good as the device's until either is written.
static bool conflicts(struct range kept, struct range use) {
  return overlap(kept, use) && (use.use != 0 || kept.use & WRITES);
}

// Whether a launch lists these bytes only as `range`. With any other overlap, the order of its maps matters.
static bool stands_alone(struct range range, const struct range *all, int64_t count) {
  for (int64_t other = 0; other < count; other++) {
    bool is_alike = same_bytes(range, all[other]) && (range.use | WRITES) == (all[other].use | WRITES);
    if (overlap(range, all[other]) && !is_alike)
      return false;
  }
  return true;
}

static bool may_stay(struct range range, const struct range *all, int64_t count) {
  return range.use & MAY_STAY && range.size > 0 && stands_alone(range, all, count);
}

// Releases what is in the way of a launch, then the oldest of what it does not map, down to the limit.
static void make_way(const struct range *ranges, int64_t count) {
  int64_t spare = 0;
  for (int position = table.count - 1; position >= 0; position--) {
    struct kept kept = table.kept[position];
    bool is_mapped = false, is_in_the_way = false;
    for (const struct range *range = ranges; range < ranges + count; range++) {
      if (same_bytes(kept.range, *range) && (kept.is_resident || may_stay(*range, ranges, count)))
        is_mapped = true;
      else if (conflicts(kept.range, *range))
        is_in_the_way = true;
    }
    int64_t cost = is_mapped || kept.is_resident ? 0 : kept.range.size;
    if (is_in_the_way || spare + cost > spare_bytes)
      release(position);
    else
      spare += cost;
  }
}

static void keep(struct range range) {
  for (struct kept *kept = table.kept; kept < table.kept + table.count; kept++) {
    if (same_bytes(kept->range, range)) {
      kept->range.use |= range.use;
      return;
    }
  }
  if (table.count == MOST_KEPT)
    return;
  // Only a call that we do not follow can change the default device, and all is released before one.
  table.device = omp_get_default_device();
  if (table.device < 0 || table.device >= omp_get_num_devices())
    return;
  bool is_resident = omp_target_is_present(range.begin, table.device);
  if (!is_resident)
    transfer(__tgt_target_data_begin_mapper, range, range.use & SENDS ? MAP_TO : 0);
  table.kept[table.count++] = (struct kept){range, is_resident};
}

// A shared library must not take some of these from us and others from another's weak definitions.
#pragma GCC visibility push(hidden)

// From now on, this thread's launches may leave data on the device.
void offload_opt_keep_open(void) { table.is_open = true; }

int64_t offload_opt_keep_is_open(void) { return table.is_open; }

// Brings everything back, unless a caller's loop goes on.
void offload_opt_keep_close(int64_t caller_is_open) {
  if (caller_is_open)
    return;
  release_all();
  table.is_open = false;
}

// Comes just before a launch, with all the host memory that it maps or reads.
void offload_opt_keep_launch(int64_t is_for_device, const struct range *ranges, int64_t count) {
  if (!table.is_open || !omp_target_is_present)
    return;
  if (!is_for_device)
    return release_all();
  make_way(ranges, count);
  for (const struct range *range = ranges; range < ranges + count; range++)
    if (may_stay(*range, ranges, count))
      keep(*range);
}

// Comes just before the host reads or writes these bytes.
void offload_opt_keep_touch(char *begin, int64_t size, int64_t use) {
  for (int position = table.count - 1; position >= 0; position--)
    if (!table.kept[position].is_resident && conflicts(table.kept[position].range, (struct range){begin, size, use}))
      release(position);
}
