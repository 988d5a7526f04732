// The heap of Fortran's code on a GPU, for the whole of one image: the driver's on NVIDIA's, and our own on AMD's.

#include "../abi.h"
#include "pause.h"

#ifdef __NVPTX__

void *malloc(size_t size);
void free(void *block);

#define ADVICE "set LIBOMPTARGET_HEAP_SIZE to more bytes"

void *gpu_try_allocate(uint64_t bytes) { return malloc(bytes ? bytes : 1); }

// flang puts a private allocatable on the stack, though the kernel may deallocate it.
void gpu_free(void *block) {
  if (block && !__nvvm_isspacep_local(block) && !__nvvm_isspacep_shared(block))
    free(block);
}

#else

#include "pages.h"

#define ADVICE "it holds 64 MiB, so use fewer teams or threads"

static struct pages heap;
static _Alignas(16) char storage[PAGE_COUNT * PAGE_BYTES] __attribute__((loader_uninitialized));

void *gpu_try_allocate(uint64_t bytes) { return take_block(&heap, storage, bytes); }

// A block from elsewhere is of the OpenMP runtime's heap, which never frees.
void gpu_free(void *block) {
  if ((uintptr_t)block - (uintptr_t)storage < sizeof storage)
    give_block(&heap, storage, block);
}

#endif

// A GPU runs more threads at once than the heap may hold arrays for. Those that have one will end, and free it.
__attribute__((noinline)) void *gpu_allocate(uint64_t bytes) {
  enum { TRIES = 4096 };
  void *block = NULL;
  for (int tries = 0; !block && tries < TRIES; tries++) {
    block = gpu_try_allocate(bytes);
    pause_unless(block);
  }
  if (!block)
    gpu_fail("the GPU's heap has no room for an array of a kernel; " ADVICE, NULL, 0);
  return block;
}
