// Keeps up, for each byte of mapped data, whether it has been written and what the host's byte held then.

#include "shadow.h"

#include "../../abi.h"
#include "../watch/allocations.h"
#include "../watch/callbacks.h"
#include "lost.h"
#include "memory.h"
#include "messages.h"

INTERNAL atomic_uint generation = 1;

INTERNAL void add_shadow(struct allocation *allocation) {
  allocation->is_written = needed(calloc(2, length(allocation->range)));
  allocation->host_then = allocation->is_written + length(allocation->range);
}

void sanitize_allocated(struct allocation *allocation) {
  add_shadow(allocation);
  memset(allocation->range.begin, UNWRITTEN, length(allocation->range));
}

void sanitize_freed(struct allocation *allocation) {
  if (!allocation->is_written)
    return;
  generation++;
  drop_shadow(allocation);
}

// After a copy either way, or of a pointer that has been attached, the device has what it should have.
void sanitize_copied(struct copy copy, struct allocation *allocation) {
  size_t offset = copy.device - allocation->range.begin;
  if (!allocation->is_written || copy.size > allocation->range.end - copy.device)
    return;
  if (copy.is_to_device) {
    memset(allocation->is_written + offset, COPIED, copy.size);
  } else {
    if (allocation->host && returns_unwritten(copy, allocation))
      warn_of_overwriting(allocation);
    for (size_t byte = offset; byte < offset + copy.size; byte++)
      allocation->is_written[byte] = allocation->is_written[byte] ? COPIED : 0;
  }
  char *host = allocation->host + offset;
  if (allocation->host && (host == copy.host || is_readable((struct range){host, host + copy.size})))
    memcpy(allocation->host_then + offset, host, copy.size);
  if (copy.is_to_device && allocation->host && host == copy.host)
    mark_outdated(copy, allocation);
}
