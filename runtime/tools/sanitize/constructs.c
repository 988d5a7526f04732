// What the sanitizer does around each call of libomptarget.

#include "../watch/callbacks.h"
#include "declared.h"
#include "memory.h"
#include "shadow.h"

void sanitize_call_begins(const struct call *call UNUSED, int64_t device, char *frame) {
  watch_declared_variables(device);
  if (frame)
    enter_stack(frame);
  generation++;
}

void sanitize_call_ends(void) { leave_stack(); }
