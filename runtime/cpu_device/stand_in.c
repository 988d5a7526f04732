// Threads that begin a parallel region for a thread which must not.
//
// libomp gives a new deferred target to the team that one of its helper threads is in at that moment, and
// crashes if the helper is in a parallel region of a kernel. Nothing tells a helper from any other thread
// in a region of the host's, so all of those wait while a stand-in, which is in no region, does the work.
// A stand-in never ends, as libomp would then shut its helper threads down.

#include "state.h"

#include <string.h>

struct stand_in {
  // Null while there is none.
  void (*work)(void *);
  void *argument;
  pthread_cond_t has_changed;
  struct stand_in *next_idle;
};

static pthread_mutex_t stand_ins_lock = PTHREAD_MUTEX_INITIALIZER;
// The last one to work comes first, as libomp still holds a team ready for it.
static struct stand_in *idle_stand_ins;

static void *serve(void *argument) {
  struct stand_in *self = argument;
  pthread_mutex_lock(&stand_ins_lock);
  for (;;) {
    while (!self->work)
      pthread_cond_wait(&self->has_changed, &stand_ins_lock);
    pthread_mutex_unlock(&stand_ins_lock);
    self->work(self->argument);
    pthread_mutex_lock(&stand_ins_lock);
    self->work = NULL;
    pthread_cond_signal(&self->has_changed);
  }
  return NULL;
}

static struct stand_in *start_stand_in(void) {
  struct stand_in *stand_in = allocate(sizeof *stand_in);
  pthread_cond_init(&stand_in->has_changed, NULL);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kmp_get_stacksize_s());
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, serve, stand_in);
  if (error) {
    fprintf(stderr, "offload-flang: error: the CPU device cannot start a thread: %s\n", strerror(error));
    abort();
  }
  pthread_attr_destroy(&attributes);
  return stand_in;
}

static void run_on_stand_in(void (*work)(void *), void *argument) {
  pthread_mutex_lock(&stand_ins_lock);
  struct stand_in *stand_in = idle_stand_ins ? idle_stand_ins : start_stand_in();
  idle_stand_ins = stand_in->next_idle;
  stand_in->work = work;
  stand_in->argument = argument;
  pthread_cond_signal(&stand_in->has_changed);
  while (stand_in->work)
    pthread_cond_wait(&stand_in->has_changed, &stand_ins_lock);
  stand_in->next_idle = idle_stand_ins;
  idle_stand_ins = stand_in;
  pthread_mutex_unlock(&stand_ins_lock);
}
