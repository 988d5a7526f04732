// What our repairs call in a GPU's kernels. It serves any OpenMP device runtime.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE __attribute__((always_inline))

int32_t omp_get_level(void);
int32_t omp_get_num_threads(void);
int32_t omp_get_thread_num(void);
uint32_t __kmpc_get_hardware_num_threads_in_block(void);
uint32_t __kmpc_get_warp_size(void);
void __kmpc_barrier(void *location, int32_t thread);

// The runtime keeps a generic kernel's last warp for the main thread, and miscounts if that is the only one.
INLINE int32_t offload_opt_gpu_threads(int32_t wanted) {
  return __kmpc_get_hardware_num_threads_in_block() <= __kmpc_get_warp_size() ? 1 : wanted;
}

// The runtime's barrier waits for a whole warp, even in a region of one thread.
INLINE void offload_opt_gpu_barrier(void *location, int32_t thread) {
  if (omp_get_level() == 0 || omp_get_num_threads() > 1)
    __kmpc_barrier(location, thread);
}

enum { BROADCAST_BYTES = 128 };
static __attribute__((address_space(3), loader_uninitialized)) char broadcast_bytes[BROADCAST_BYTES];

// Gives each thread of a region the bytes of the first, which is the one that runs a `single`.
INLINE void offload_opt_gpu_broadcast(char *data, uint64_t bytes) {
  if (omp_get_num_threads() == 1)
    return;
  bool is_source = omp_get_thread_num() == 0;
  for (uint64_t start = 0; start < bytes; start += BROADCAST_BYTES) {
    uint64_t count = bytes - start < BROADCAST_BYTES ? bytes - start : BROADCAST_BYTES;
    for (uint64_t byte = 0; is_source && byte < count; byte++)
      broadcast_bytes[byte] = data[start + byte];
    __kmpc_barrier(NULL, 0);
    for (uint64_t byte = 0; !is_source && byte < count; byte++)
      data[start + byte] = broadcast_bytes[byte];
    __kmpc_barrier(NULL, 0);
  }
}

// The atomic library, which LLVM calls for complex numbers. A thread may wait for a lock only where the others of its
// warp can go on meanwhile.
#if __CUDA_ARCH__ >= 700
static int32_t atomics_lock;

static void lock_atomics(void) {
  while (__atomic_exchange_n(&atomics_lock, 1, __ATOMIC_RELAXED))
    ;
  __nvvm_membar_gl();
}

static void unlock_atomics(void) {
  __nvvm_membar_gl();
  __atomic_exchange_n(&atomics_lock, 0, __ATOMIC_RELAXED);
}

static void copy_bytes(volatile char *to, const volatile char *from, uint64_t bytes) {
  for (uint64_t byte = 0; byte < bytes; byte++)
    to[byte] = from[byte];
}

void load_atomically(uint64_t bytes, char *object, char *value, int32_t order) __asm__("__atomic_load");
void load_atomically(uint64_t bytes, char *object, char *value, int32_t order) {
  lock_atomics();
  copy_bytes(value, object, bytes);
  unlock_atomics();
}

void store_atomically(uint64_t bytes, char *object, char *value, int32_t order) __asm__("__atomic_store");
void store_atomically(uint64_t bytes, char *object, char *value, int32_t order) {
  lock_atomics();
  copy_bytes(object, value, bytes);
  unlock_atomics();
}

bool exchange_atomically(uint64_t bytes, volatile char *object, char *expected, char *desired, int32_t success,
                         int32_t failure) __asm__("__atomic_compare_exchange");
bool exchange_atomically(uint64_t bytes, volatile char *object, char *expected, char *desired, int32_t success,
                         int32_t failure) {
  lock_atomics();
  bool is_expected = true;
  for (uint64_t byte = 0; byte < bytes; byte++)
    is_expected &= object[byte] == expected[byte];
  if (is_expected)
    copy_bytes(object, desired, bytes);
  else
    copy_bytes(expected, object, bytes);
  unlock_atomics();
  return is_expected;
}
#endif
