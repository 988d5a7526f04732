// What the parts of the sanitizer share.
#pragma once

#include "../../abi.h"
#include "../watch/types.h"

// For what one part offers to the others. The unit that joins the parts makes it `static`.
#ifndef INTERNAL
#define INTERNAL
#endif

struct access {
  struct site *site;
  struct range range;
  // The pointer from which the address was computed.
  char *base;
  bool is_write;
};

// A stretch of memory that a kernel may use.
struct area {
  struct range range;
  // These three are null unless it is mapped data.
  struct allocation *allocation;
  unsigned char *is_written, *host_then;
  // Null unless the host's copy is known, and can be read.
  const unsigned char *host;
  bool is_read_only;
};

// New device memory is filled with this. A byte that holds another has been written, even if by code that we
// cannot see, such as Fortran's runtime.
enum { UNWRITTEN = 0xa7 };

// How a byte of mapped data has been written, if it has. The last is a copy of the host's value, where a kernel
// had computed another.
enum { COPIED = 1, RESULT, OUTDATED };
