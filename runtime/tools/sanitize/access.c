// The checks of each access. Each thread remembers the last few areas that it has used.

#include "../../abi.h"
#include "memory.h"
#include "messages.h"
#include "shadow.h"

enum { REMEMBERED = 12 };

static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
  unsigned generation, oldest;
  struct area areas[REMEMBERED];
  // For each of some classes of base pointers, the area that the last one led to.
  unsigned char guesses[128];
} recent;

static inline bool covers(const struct area *area, struct range range) {
  return area->range.begin <= range.begin && range.end <= area->range.end;
}

static inline unsigned char *guess_for(const char *base) {
  return &recent.guesses[(uintptr_t)base * 0x9e3779b97f4a7c15 >> 57];
}

// The area in which the access starts.
static const struct area *area_of(struct access access) {
  unsigned now = generation;
  if (recent.generation != now)
    memset(recent.areas, 0, sizeof recent.areas);
  recent.generation = now;
  unsigned slot = 0;
  while (slot < REMEMBERED && !covers(&recent.areas[slot], access.range))
    slot++;
  if (slot == REMEMBERED) {
    slot = recent.oldest++ % REMEMBERED;
    recent.areas[slot] = area_at(access.range.begin, access.site);
  }
  return &recent.areas[*guess_for(access.base) = slot];
}

// Null for memory that is not the kernel's, if the program goes on all the same.
static const struct area *find_area(struct access access) {
  const struct area *area = area_of(access);
  if (covers(area, access.range) && !(area->is_read_only && access.is_write))
    return area;
  if (!has_unified_memory)
    report_stray(access, area->allocation);
  return NULL;
}

// Warns of old values, and returns whether any of the bytes has been written.
static bool examine(struct access access, const struct area *area) {
  const unsigned char *device = (unsigned char *)area->range.begin;
  bool is_written = false, is_stale = false, is_outdated = false;
  for (char *address = access.range.begin; address < access.range.end; address++) {
    size_t byte = address - area->range.begin;
    is_written |= area->is_written[byte] || device[byte] != UNWRITTEN;
    if (area->is_written[byte] == OUTDATED) {
      is_outdated = true;
      continue;
    }
    bool has_changed = area->host && area->is_written[byte] && area->host[byte] != area->host_then[byte];
    is_stale |= has_changed && area->host[byte] != device[byte];
  }
  if (is_outdated)
    warn_of_outdated(access, area->allocation);
  if (is_stale)
    warn_of_stale(access, area->allocation);
  return is_written;
}

// False for nearly all reads of a right program.
static inline bool is_suspect(const struct area *area, const char *address, size_t size) {
  size_t offset = address - area->range.begin;
  if (area->host && memcmp(area->host + offset, area->host_then + offset, size))
    return true;
  return *(const unsigned char *)address == UNWRITTEN && area->is_written && !area->is_written[offset];
}

static inline void note_write(const struct area *area, const char *address, size_t size) {
  size_t offset = address - area->range.begin;
  if (area->is_written)
    memset(area->is_written + offset, RESULT, size);
  if (area->host)
    memcpy(area->host_then + offset, area->host + offset, size);
}

EXPORTED __attribute__((noinline)) void sanitize_read(struct site *site, char *address, char *base, size_t size) {
  struct access access = {site, {address, address + size}, base, false};
  const struct area *area = size ? find_area(access) : NULL;
  if (area && is_suspect(area, address, size) && !examine(access, area))
    report_unwritten(site, area->allocation->variable, area->allocation->unwritten_source);
}

EXPORTED __attribute__((noinline)) void sanitize_write(struct site *site, char *address, char *base, size_t size) {
  const struct area *area = size ? find_area((struct access){site, {address, address + size}, base, true}) : NULL;
  if (area)
    note_write(area, address, size);
}

static inline bool is_guessed(const struct area *area, char *address, size_t size) {
  return recent.generation == atomic_load_explicit(&generation, memory_order_relaxed) &&
         covers(area, (struct range){address, address + size});
}

// The commonest sizes get code of their own, which calls nothing while all is well.
#define SIZED(size)                                                                                                    \
  EXPORTED void sanitize_read_##size(struct site *site, char *address, char *base) {                                   \
    const struct area *area = &recent.areas[*guess_for(base)];                                                         \
    if (__builtin_expect(!is_guessed(area, address, size) || is_suspect(area, address, size), false))                  \
      sanitize_read(site, address, base, size);                                                                        \
  }                                                                                                                    \
  EXPORTED void sanitize_write_##size(struct site *site, char *address, char *base) {                                  \
    const struct area *area = &recent.areas[*guess_for(base)];                                                         \
    if (__builtin_expect(is_guessed(area, address, size) && !area->is_read_only, true))                                \
      note_write(area, address, size);                                                                                 \
    else                                                                                                               \
      sanitize_write(site, address, base, size);                                                                       \
  }
SIZED(4)
SIZED(8)

// To copy what nothing has written is no mistake yet. The bytes still hold UNWRITTEN where they are stored, so they
// count as unwritten there, and their first use is the mistake.

// The last read of such bytes by this thread.
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
  struct site *site;
  struct variable *variable, *source;
} carried;

EXPORTED void sanitize_read_to_copy(struct site *site, char *address, char *base, size_t size) {
  struct access access = {site, {address, address + size}, base, false};
  const struct area *area = &recent.areas[*guess_for(base)];
  if (!size || !is_guessed(area, address, size))
    area = size ? find_area(access) : NULL;
  if (!area || !area->is_written)
    return;
  if (is_suspect(area, address, size))
    examine(access, area);
  const unsigned char *is_written = area->is_written + (address - area->range.begin);
  if (size <= 8 ? !is_written[0] : !!memchr(is_written, 0, size)) {
    carried.site = site;
    carried.variable = area->allocation->variable;
    carried.source = area->allocation->unwritten_source;
  }
}

// Fewer bytes than a word may well have that value by right.
static bool is_unwritten_word(const char *address) {
  return !memcmp(address, (unsigned char[4]){UNWRITTEN, UNWRITTEN, UNWRITTEN, UNWRITTEN}, 4);
}

EXPORTED void sanitize_stored_copy(char *address, size_t size) {
  if (!carried.site)
    return;
  size_t unwritten = 0;
  for (size_t word = 0; word + 4 <= size; word += 4)
    unwritten += is_unwritten_word(address + word);
  if (!unwritten)
    return;
  struct access access = {carried.site, {address, address + size}, address, true};
  const struct area *area = area_of(access);
  if (!area->is_written || !covers(area, access.range)) {
    // Only mapped data has a record of what is written, so we would miss the use.
    if (unwritten == size / 4)
      report_unwritten(carried.site, carried.variable, carried.source);
    return;
  }
  for (size_t word = 0; word + 4 <= size; word += 4)
    if (is_unwritten_word(address + word))
      memset(area->is_written + (address - area->range.begin) + word, 0, 4);
  area->allocation->unwritten_source = carried.source ? carried.source : carried.variable;
}
