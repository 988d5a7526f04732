// The timeline. Each function does nothing unless OFFLOAD_TRACE names a file.
#pragma once

#include "../watch/types.h"

// Each tells of something that this thread has done.
static void trace_construct(const struct construct *construct, double began, double ended);
static void trace_kernel(const struct construct *construct, struct period period);
static void trace_copy(const struct variable *variable, struct copy copy);

static void finish_trace(void);
