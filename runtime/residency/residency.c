// Decides, from the addresses, which copies of a launch can be saved. The passes in `src/passes/residency`
// make the calls, and argue why they are right.
//
// Each object that makes them has weak definitions that do nothing, so it also links without this file.

#define _GNU_SOURCE
#include "../abi.h"
#include "../openmp.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
// A shared library must not take some of our functions from us and others from another's weak definitions.
#define HIDDEN __attribute__((visibility("hidden")))

// The program may have no OpenMP runtime.
#pragma weak __tgt_target_data_begin_mapper
#pragma weak __tgt_target_data_end_mapper
#pragma weak omp_target_is_present
#pragma weak omp_get_default_device
#pragma weak omp_get_num_devices
WEAK int omp_in_parallel(void);
WEAK void *omp_target_alloc(size_t size, int device);
WEAK void omp_target_free(void *address, int device);
WEAK int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset, int to_device,
                           int from_device);
WEAK int omp_target_associate_ptr(const void *host, const void *address, size_t size, size_t offset, int device);
WEAK int omp_target_disassociate_ptr(const void *host, int device);

struct kept {
  struct launch_range range;
  // Something else holds it on the device, so we have taken no reference.
  bool is_resident;
  // Null unless the device has a read-only copy. Its own address stands for it in the OpenMP runtime's table.
  char *read_only_copy;
};

// So few bytes may be a scalar under an array's name, and we are not told when the host touches a scalar.
enum { LARGEST_SCALAR = 16 };
enum { MOST_KEPT = 64, MOST_REMEMBERED = 32 };
static const int64_t DEFAULT_SPARE_BYTES = 256 << 20;

static _Thread_local struct {
  bool is_open;
  int device;
  int count;
  // The oldest come first.
  struct kept kept[MOST_KEPT];
} table;

// The latest arrays that were kept and came back unchanged.
static _Thread_local struct {
  char *begins[MOST_REMEMBERED];
  unsigned count;
} unwritten;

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

static bool overlap(struct launch_range left, struct launch_range right) {
  return left.size > 0 && right.size > 0 && left.begin < right.begin + right.size &&
         right.begin < left.begin + left.size;
}

static bool same_bytes(struct launch_range left, struct launch_range right) {
  return left.begin == right.begin && left.size == right.size;
}

// It tells the profile that the call belongs to no construct.
static struct location own_location = {
    .flags = LOCATION_IS_KMPC, .length = sizeof OFFLOAD_RESIDENCY_SOURCE - 1, .source = OFFLOAD_RESIDENCY_SOURCE};

// An implicit map may find its data partly present, which is an error for any other.
static void transfer(Transfer *direction, struct launch_range range, int64_t type) {
  void *begin = range.begin;
  type |= MAP_IMPLICIT;
  direction(&own_location, table.device, 1, &begin, &begin, &range.size, &type, NULL, NULL);
}

static void release(int position) {
  struct kept gone = table.kept[position];
  if (gone.read_only_copy) {
    omp_target_disassociate_ptr(gone.read_only_copy, table.device);
    omp_target_free(gone.read_only_copy, table.device);
  } else if (!gone.is_resident) {
    if (gone.range.use & USE_MAY_COPY && !(gone.range.use & USE_WRITES))
      unwritten.begins[unwritten.count++ % MOST_REMEMBERED] = gone.range.begin;
    transfer(__tgt_target_data_end_mapper, gone.range, gone.range.use & USE_RETURNS ? MAP_FROM : 0);
  }
  table.count--;
  for (int later = position; later < table.count; later++)
    table.kept[later] = table.kept[later + 1];
}

static void release_all(void) {
  while (table.count > 0)
    release(table.count - 1);
}

// The host's copy is as good as the device's until either is written.
static bool conflicts(struct launch_range kept, struct launch_range use) {
  return overlap(kept, use) && (use.use != 0 || kept.use & USE_WRITES);
}

// A section of no elements finds the data that holds its address, and the kernel may write to that.
static bool is_reached(struct launch_range range, struct launch_range by) {
  if (by.size == 0 && by.use & USE_WRITES)
    by.size = 1;
  return overlap(range, by);
}

// Whether a launch lists these bytes only as `range`. With any other overlap, the order of its maps matters.
static bool is_listed_alike(struct launch_range range, const struct launch_range *all, int64_t count) {
  const int64_t map = USE_SENDS | USE_RETURNS | USE_MAY_STAY;
  for (int64_t other = 0; other < count; other++) {
    bool is_alike = same_bytes(range, all[other]) && (range.use & map) == (all[other].use & map);
    if (is_reached(range, all[other]) && !is_alike)
      return false;
  }
  return true;
}

static bool is_listed_once(const struct launch_range *range, const struct launch_range *all, int64_t count) {
  for (const struct launch_range *other = all; other < all + count; other++)
    if (other != range && is_reached(*range, *other))
      return false;
  return true;
}

static bool may_stay(struct launch_range range, const struct launch_range *all, int64_t count) {
  return range.use & USE_MAY_STAY && range.size > LARGEST_SCALAR && is_listed_alike(range, all, count);
}

// The hints of a launch were computed from the host's scalars, which a kept array may hold newer values of.
static bool reads_kept_data(const struct launch_range *ranges, int64_t count) {
  for (const struct launch_range *range = ranges; range < ranges + count; range++)
    for (int position = 0; range->use == 0 && position < table.count; position++)
      if (conflicts(table.kept[position].range, *range))
        return true;
  return false;
}

static void drop_unsafe_hints(struct launch_range *ranges, int64_t count) {
  bool are_stale = reads_kept_data(ranges, count);
  for (struct launch_range *range = ranges; range < ranges + count; range++)
    if (range->use & (USE_MAY_COPY | USE_OVERWRITES) && (are_stale || !is_listed_once(range, ranges, count)))
      range->use &= ~(USE_MAY_COPY | USE_OVERWRITES);
}

// Releases what is in the way of a launch, then the oldest of what it does not map, down to the limit.
static void make_way(const struct launch_range *ranges, int64_t count) {
  int64_t spare = 0;
  for (int position = table.count - 1; position >= 0; position--) {
    struct kept kept = table.kept[position];
    bool is_mapped = false, is_in_the_way = false;
    for (const struct launch_range *range = ranges; range < ranges + count; range++) {
      bool can_serve =
          kept.read_only_copy ? range->use & USE_MAY_COPY : kept.is_resident || may_stay(*range, ranges, count);
      if (same_bytes(kept.range, *range) && can_serve)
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

// With unified memory a map copies nothing and leaves nothing present. A read-only copy would only add a copy.
static bool has_own_memory(void) {
  static _Thread_local struct {
    bool is_known, answer;
    int device;
  } last;
  if (!last.is_known || last.device != table.device) {
    char byte;
    struct launch_range trial = {.begin = &byte, .size = 1};
    transfer(__tgt_target_data_begin_mapper, trial, 0);
    last.answer = omp_target_is_present(trial.begin, table.device);
    transfer(__tgt_target_data_end_mapper, trial, 0);
    last.is_known = true;
    last.device = table.device;
  }
  return last.answer;
}

// Threads that map an array at once share its one copy, where each would make a read-only copy of its own.
static bool is_only_thread(void) {
  static _Thread_local enum { UNKNOWN, FIRST, LATER } thread;
  if (thread == UNKNOWN)
    thread = gettid() == getpid() ? FIRST : LATER;
  return thread == FIRST && !omp_in_parallel();
}

// A read-only copy has to be sent again when a later kernel of the loop writes to it.
static bool is_worth_copying(struct launch_range range) {
  if (!is_only_thread())
    return false;
  bool is_worth_it = !table.is_open || !(range.use & USE_WRITTEN_ELSEWHERE);
  for (int position = 0; position < MOST_REMEMBERED && !is_worth_it; position++)
    is_worth_it = unwritten.begins[position] == range.begin;
  return is_worth_it;
}

// Null unless all of the range is absent, and the device has room.
static char *make_read_only_copy(struct launch_range range) {
  bool has_probe = range.use & USE_MAY_COPY && range.probe >= range.begin && range.probe < range.begin + range.size;
  if (!has_probe || !is_worth_copying(range) || omp_target_is_present(range.probe, table.device) || !has_own_memory())
    return NULL;
  char *copy = omp_target_alloc(range.size, table.device);
  int host = omp_get_num_devices();
  if (copy && (omp_target_memcpy(copy, range.begin, range.size, 0, 0, table.device, host) ||
               omp_target_associate_ptr(copy, copy, range.size, 0, table.device))) {
    omp_target_free(copy, table.device);
    return NULL;
  }
  return copy;
}

// Null if the launch is to map the range as it would without us.
static struct kept *keep(struct launch_range range) {
  for (struct kept *kept = table.kept; kept < table.kept + table.count; kept++) {
    if (same_bytes(kept->range, range)) {
      kept->range.use |= range.use;
      return kept;
    }
  }
  if (table.count == MOST_KEPT)
    return NULL;
  // Only a call that we do not follow can change the default device, and all is released before one.
  table.device = omp_get_default_device();
  if (table.device < 0 || table.device >= omp_get_num_devices())
    return NULL;
  struct kept kept = {.range = range, .is_resident = omp_target_is_present(range.begin, table.device)};
  if (!kept.is_resident)
    kept.read_only_copy = make_read_only_copy(range);
  if (!kept.is_resident && !kept.read_only_copy)
    transfer(__tgt_target_data_begin_mapper, range,
             range.use & USE_SENDS && !(range.use & USE_OVERWRITES) ? MAP_TO : 0);
  table.kept[table.count] = kept;
  return &table.kept[table.count++];
}

HIDDEN void residency_open(void) { table.is_open = true; }

HIDDEN int64_t residency_is_open(void) { return table.is_open; }

HIDDEN void residency_close(int64_t caller_is_open) {
  if (caller_is_open)
    return;
  release_all();
  table.is_open = false;
}

HIDDEN void residency_overwrites(struct launch_range *range, char *first, int64_t size, struct store_loop *loops,
                                 int64_t count) {
  for (struct store_loop *loop = loops; loop < loops + count; loop++) {
    if (loop->trips < 1)
      return;
    if (loop->stride < 0) {
      first += loop->stride * (loop->trips - 1);
      loop->stride = -loop->stride;
    }
  }
  // A loop whose stride is the block so far repeats that block without a gap.
  for (int64_t round = 0; round < count; round++) {
    for (struct store_loop *loop = loops; loop < loops + count; loop++) {
      if (loop->stride == size) {
        size *= loop->trips;
        loop->stride = 0;
      }
    }
  }
  if (first == range->begin && size == range->size)
    range->use |= USE_OVERWRITES;
}

HIDDEN void residency_launch(int64_t is_for_device, struct launch_range *ranges, int64_t count) {
  if (!omp_target_is_present)
    return;
  if (!is_for_device)
    return release_all();
  drop_unsafe_hints(ranges, count);
  make_way(ranges, count);
  for (struct launch_range *range = ranges; range < ranges + count; range++) {
    bool gains = table.is_open || range->use & (USE_MAY_COPY | USE_OVERWRITES);
    struct kept *kept = gains && may_stay(*range, ranges, count) ? keep(*range) : NULL;
    if (kept && kept->read_only_copy)
      range->shift = (intptr_t)kept->read_only_copy - (intptr_t)range->begin;
  }
}

HIDDEN void residency_finish(void) {
  if (!table.is_open)
    release_all();
}

HIDDEN void residency_touch(char *begin, int64_t size, int64_t use) {
  for (int position = table.count - 1; position >= 0; position--)
    if (!table.kept[position].is_resident &&
        conflicts(table.kept[position].range, (struct launch_range){.begin = begin, .size = size, .use = use}))
      release(position);
}
