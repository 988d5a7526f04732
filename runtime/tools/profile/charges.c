// Decides which construct and variable pay for an event.
//
// The residency runtime moves data outside any construct, under the names of the launch that last had it. What it
// brings back is also charged to the line of the host's that has needed it.

#include "../watch/allocations.h"
#include "../watch/callbacks.h"
#include "../watch/calls.h"
#include "../watch/labels.h"
#include "causes.h"
#include "trace.h"

static _Thread_local struct {
  double started;
  // Who pays for the current call, if it has no construct.
  struct construct *payer;
} thread;

static struct construct *payer_of(const struct call *call) {
  return call && call->construct ? call->construct : unknown_construct();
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
  if (owner && call && call->is_ours)
    return owner;
  return variable_of(payer_of(call), owner ? owner->name : "(other)");
}

void profile_call_begins(const struct call *call UNUSED) {
  thread.payer = NULL;
  thread.started = now();
}

void profile_call_ends(const struct call *call) {
  double seconds = now() - thread.started;
  if (call->construct && !call->is_ours)
    trace_construct(call->construct, thread.started, thread.started + seconds);
  if (call->construct || thread.payer)
    charge(call->construct ? call->construct : thread.payer, 0, seconds);
  else if (!call->is_ours)
    charge(unknown_construct(), 0, seconds);
}

void profile_launch(const struct call *call, struct period period) {
  charge(payer_of(call), 1, 0);
  trace_kernel(payer_of(call), period);
}

void profile_copy(const struct call *call, struct copy copy, struct allocation *allocation) {
  struct variable *variable = variable_for(call, copy.host, allocation);
  thread.payer = variable->construct;
  pthread_mutex_lock(&labels_lock);
  variable->traffic.copies++;
  *(copy.is_to_device ? &variable->traffic.bytes_to : &variable->traffic.bytes_from) += copy.size;
  if (call && call->cause && !copy.is_to_device)
    charge_cause(call->cause, copy.size);
  pthread_mutex_unlock(&labels_lock);
  trace_copy(variable, copy);
}
