// The arrays that `omp-repair-gpu-stack` moves from a frame to the heap.
#pragma once

#include "arrays.h"

// Those of one call of a function are a list, with the newest first. The elements follow.
struct alignas(16) HeapArray {
  HeapArray *older;
};

// `on_stack` is where the array goes if it `fits`.
extern "C" __attribute__((always_inline)) void *offload_opt_gpu_take_array(HeapArray **newest, uint64_t bytes,
                                                                           bool fits, void *on_stack) {
  if (fits)
    return on_stack;
  HeapArray *array = (HeapArray *)gpu_allocate(sizeof(HeapArray) + bytes);
  array->older = *newest;
  *newest = array;
  return array + 1;
}

// Frees the arrays that are newer than `kept`.
extern "C" __attribute__((always_inline)) void offload_opt_gpu_free_arrays(HeapArray **newest, HeapArray *kept) {
  while (*newest != kept) {
    HeapArray *array = *newest;
    *newest = array->older;
    gpu_free(array);
  }
}
