// The locks by which launches on parts of one object take turns, and teams at the end of a reduction.

#include "../abi.h"
#include "device.h"

#include <pthread.h>

enum { LOCK_COUNT = 64, BYTES_PER_LOCK = 64 };

// All modules of a program share them. A mutex that is all zeros is ready for use.
__attribute__((weak)) pthread_mutex_t object_locks[LOCK_COUNT] OFFLOAD_SYMBOL(object_locks);

static pthread_mutex_t *lock_of(const char *object) {
  return &object_locks[(uintptr_t)object / BYTES_PER_LOCK % LOCK_COUNT];
}

void lock_object(const char *object) {
  if (object)
    pthread_mutex_lock(lock_of(object));
}

void unlock_object(const char *object) {
  if (object)
    pthread_mutex_unlock(lock_of(object));
}

// It is apart from the others, one of which the launcher may hold.
__attribute__((weak)) pthread_mutex_t reduction_lock OFFLOAD_SYMBOL(reduction_lock);

void lock_reductions(void) { pthread_mutex_lock(&reduction_lock); }
void unlock_reductions(void) { pthread_mutex_unlock(&reduction_lock); }

// Behind the lock, no other thread's launch makes the object seem resident.
bool is_resident(bool condition, int64_t device, char *object, int64_t size, bool takes_lock) {
  if (!condition)
    return object;
  lock_object(takes_lock ? object : NULL);
  int number = device_of(condition, device);
  bool answer = has(number, object) && (size == 1 || has(number, object + size - 1));
  unlock_object(takes_lock ? object : NULL);
  return answer;
}
