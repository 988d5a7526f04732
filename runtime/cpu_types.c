// Dynamic types for a link of the CPU device that is not ours, and so has no list of the host's tables. That of our own
// link takes its place.

#define API __attribute__((weak, visibility("hidden")))
#include "types/device.c"
