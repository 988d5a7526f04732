// The locks of `critical`, and the turns that the threads of a warp take at them. See `native/fixes/gpu_critical.h`.

#include <stdbool.h>
#include <stdint.h>

#define TOGETHER __attribute__((always_inline, convergent))

#ifdef __NVPTX__
static TOGETHER uint32_t own_lane(void) { return __nvvm_read_ptx_sreg_laneid(); }
static TOGETHER uint64_t active_lanes(void) { return __nvvm_activemask(); }
static TOGETHER void meet(uint64_t lanes) { __nvvm_bar_warp_sync(lanes); }
static TOGETHER void fence(void) { __nvvm_membar_gl(); }
#else
static TOGETHER uint32_t own_lane(void) { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
static TOGETHER uint64_t active_lanes(void) { return __builtin_amdgcn_read_exec(); }
static TOGETHER void meet(uint64_t lanes) { __builtin_amdgcn_wave_barrier(); }
static TOGETHER void fence(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
#endif

// A bit for each thread of the warp that makes this call together with ours.
TOGETHER uint64_t offload_opt_gpu_lanes(void) { return active_lanes(); }

TOGETHER int32_t offload_opt_gpu_has_turn(uint64_t waiting) { return __builtin_ctzll(waiting) == own_lane(); }

// Returns the lanes that still wait.
TOGETHER uint64_t offload_opt_gpu_pass_turn(uint64_t lanes, uint64_t waiting) {
  meet(lanes);
  return waiting & (waiting - 1);
}

// Only a thread that has the turn may wait for a lock.
TOGETHER void offload_opt_gpu_lock(int32_t *lock) {
  while (__atomic_exchange_n(lock, 1, __ATOMIC_RELAXED))
    ;
  fence();
}

TOGETHER void offload_opt_gpu_unlock(int32_t *lock) {
  fence();
  __atomic_exchange_n(lock, 0, __ATOMIC_RELAXED);
}

// The atomic library, which LLVM calls for complex numbers, where a warp runs in step. `library.c` has the other.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 700
static int32_t atomics_lock;

// Copies `object` to `seen`, and then `desired` to `object`. Either may be null. With `compares`, the second copy is
// made only if the first has changed nothing. Returns whether that was so.
static __attribute__((convergent)) bool access_in_turn(uint64_t bytes, volatile char *object, char *seen,
                                                       const char *desired, bool compares) {
  bool is_same = true;
  uint64_t lanes = offload_opt_gpu_lanes();
  for (uint64_t waiting = lanes; waiting; waiting = offload_opt_gpu_pass_turn(lanes, waiting)) {
    if (!offload_opt_gpu_has_turn(waiting))
      continue;
    offload_opt_gpu_lock(&atomics_lock);
    for (uint64_t byte = 0; seen && byte < bytes; byte++) {
      char now = object[byte];
      is_same &= !compares || now == seen[byte];
      seen[byte] = now;
    }
    for (uint64_t byte = 0; desired && is_same && byte < bytes; byte++)
      object[byte] = desired[byte];
    offload_opt_gpu_unlock(&atomics_lock);
  }
  return is_same;
}

void load_in_turn(uint64_t bytes, char *object, char *value, int32_t order) __asm__("__atomic_load");
void load_in_turn(uint64_t bytes, char *object, char *value, int32_t order) {
  access_in_turn(bytes, object, value, 0, false);
}

void store_in_turn(uint64_t bytes, char *object, char *value, int32_t order) __asm__("__atomic_store");
void store_in_turn(uint64_t bytes, char *object, char *value, int32_t order) {
  access_in_turn(bytes, object, 0, value, false);
}

bool exchange_in_turn(uint64_t bytes, char *object, char *expected, char *desired, int32_t success,
                      int32_t failure) __asm__("__atomic_compare_exchange");
bool exchange_in_turn(uint64_t bytes, char *object, char *expected, char *desired, int32_t success, int32_t failure) {
  return access_in_turn(bytes, object, expected, desired, true);
}
#endif
