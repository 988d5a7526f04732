#pragma once

#include <stdbool.h>

// Lets other threads run, for up to a millisecond.
static inline void pause_unless(bool is_done) {
  if (is_done)
    return;
#ifdef __AMDGPU__
  for (int turn = 0; turn < 64; turn++)
    __builtin_amdgcn_s_sleep(127);
#elif __CUDA_ARCH__ >= 700
  __asm__ volatile("nanosleep.u32 1000000;");
#else
  __asm__ volatile("");
#endif
}
