// Decides which construct and variable pay for an event.
//
// The residency runtime moves data outside any construct. What it sends early is charged to the launch that follows,
// and what it brings back late to that same launch.

#include "../watch/allocations.h"
#include "../watch/callbacks.h"
#include "../watch/calls.h"
#include "../watch/labels.h"
#include "trace.h"

// The residency runtime holds no more than this.
enum { MOST_EARLY = 64 };

static _Thread_local struct {
  double started;
  // Who pays for the current call, if it is late.
  struct construct *payer;
  // What this thread has mapped for its next launch.
  struct early {
    char *host;
    struct copy copy;
    double seconds;
  } early[MOST_EARLY];
  int early_count;
} thread;

static struct construct *payer_of(const struct call *call) {
  return call && call->construct ? call->construct : unknown_construct();
}

static void charge_copy(struct variable *variable, struct copy copy) {
  pthread_mutex_lock(&labels_lock);
  variable->traffic.copies++;
  *(copy.is_to_device ? &variable->traffic.bytes_to : &variable->traffic.bytes_from) += copy.size;
  pthread_mutex_unlock(&labels_lock);
  trace_copy(variable, copy);
}

static void charge(struct construct *construct, int launches, double seconds) {
  pthread_mutex_lock(&labels_lock);
  construct->launches += launches;
  construct->seconds += seconds;
  pthread_mutex_unlock(&labels_lock);
}

static struct variable *variable_for(const struct call *call, char *host, const struct allocation *allocation) {
  struct variable *listed = call ? variable_at(call, map_holding(call, host)) : NULL;
  if (listed)
    return listed;
  struct variable *owner = allocation ? allocation->variable : NULL;
  if (!owner && call)
    owner = call->mapping;
  if (owner && call && call->is_late)
    return owner;
  return variable_of(payer_of(call), owner ? owner->name : "(other)");
}

static bool is_copy_of(const struct allocation *allocation, const void *host) {
  return allocation->host == host && !allocation->variable;
}

static void settle(const struct call *launch, struct early early) {
  struct variable *variable = variable_for(launch, early.host, NULL);
  pthread_rwlock_wrlock(&allocations_lock);
  struct allocation *allocation =
      early.copy.size ? allocation_at(early.copy.device) : find_allocation(is_copy_of, early.host);
  if (allocation)
    allocation->variable = variable;
  pthread_rwlock_unlock(&allocations_lock);
  if (early.copy.size)
    charge_copy(variable, early.copy);
  charge(variable->construct, 0, early.seconds);
}

void profile_call_begins(const struct call *call) {
  if (!call->is_late && (!call->is_early || thread.early_count == MOST_EARLY))
    while (thread.early_count)
      settle(call, thread.early[--thread.early_count]);
  if (call->is_early)
    thread.early[thread.early_count++] = (struct early){.host = call->begins[0]};
  thread.payer = NULL;
  thread.started = now();
}

void profile_call_ends(const struct call *call) {
  double seconds = now() - thread.started;
  if (call->construct)
    trace_construct(call->construct, thread.started, thread.started + seconds);
  if (call->is_early)
    thread.early[thread.early_count - 1].seconds = seconds;
  else if (call->construct || thread.payer)
    charge(call->construct ? call->construct : thread.payer, 0, seconds);
  else if (!call->is_late)
    charge(unknown_construct(), 0, seconds);
}

void profile_launch(const struct call *call, struct period period) {
  charge(payer_of(call), 1, 0);
  trace_kernel(payer_of(call), period);
}

void profile_copy(const struct call *call, struct copy copy, struct allocation *allocation) {
  if (call && call->is_early && !thread.early[thread.early_count - 1].copy.size) {
    thread.early[thread.early_count - 1].copy = copy;
    return;
  }
  struct variable *variable = variable_for(call, copy.host, allocation);
  thread.payer = variable->construct;
  charge_copy(variable, copy);
}
