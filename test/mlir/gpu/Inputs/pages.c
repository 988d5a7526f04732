// Threads take and give blocks of AMD's heap at random. No two may share a byte, and all the room must come back.

#include "pages.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct pages heap;
static _Alignas(16) char storage[PAGE_COUNT * PAGE_BYTES];

static void *work(void *own) {
  unsigned seed = (uintptr_t)own;
  struct {
    char *block;
    size_t bytes;
  } held[32] = {0};
  for (int step = 0; step < 20000 + 32; step++) {
    int place = step < 20000 ? rand_r(&seed) % 32 : step - 20000;
    for (size_t byte = 0; held[place].block && byte < held[place].bytes; byte += 13)
      assert(held[place].block[byte] == (char)((uintptr_t)own * 32 + place));
    if (held[place].block)
      give_block(&heap, storage, held[place].block);
    if (step >= 20000)
      continue;
    held[place].bytes = rand_r(&seed) % (rand_r(&seed) % 20 ? 2000 : 150000);
    held[place].block = take_block(&heap, storage, held[place].bytes);
    assert(held[place].block && (uintptr_t)held[place].block % 16 == 0);
    memset(held[place].block, (uintptr_t)own * 32 + place, held[place].bytes);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[8];
  for (uintptr_t number = 0; number < 8; number++)
    pthread_create(&threads[number], NULL, work, (void *)number);
  for (int number = 0; number < 8; number++)
    pthread_join(threads[number], NULL);
  assert(!take_block(&heap, storage, sizeof storage));
  assert(take_block(&heap, storage, sizeof storage - HEADER_BYTES));
  assert(!take_block(&heap, storage, 0));
}
