// Writes the timeline as it goes, in the JSON of Chrome's trace events, which Perfetto opens.
//
// The format's processes are the host and each device. Each has a lane for each thread of the host that uses it.

#define _GNU_SOURCE
#include "trace.h"

#include "files.h"

#include <inttypes.h>

enum { TRACE_VERSION = 1, HOST = -1, NAMED_PLACES = 64 };

static struct {
  pthread_mutex_t lock;
  pthread_once_t is_opened;
  struct output output;
  int threads;
} trace = {.lock = PTHREAD_MUTEX_INITIALIZER, .is_opened = PTHREAD_ONCE_INIT};

static _Thread_local struct {
  int number;
  // A bit for the host and for each device.
  uint64_t is_named;
} lane;

static int process_of(int device) { return device - HOST + 1; }

static void open_trace(void) {
  trace.output = open_output("OFFLOAD_TRACE", "trace");
  if (!trace.output.file)
    return;
  fprintf(trace.output.file,
          "{\"version\": %d, \"traceEvents\": [\n"
          "{\"ph\": \"M\", \"pid\": %d, \"name\": \"process_name\", \"args\": {\"name\": \"host\"}}",
          TRACE_VERSION, process_of(HOST));
}

// A viewer takes a thread to belong to one process, so each lane has a number of its own.
static void write_lane(FILE *out, const char *phase, int device) {
  fprintf(out, ",\n{\"ph\": \"%s\", \"pid\": %d, \"tid\": %d, ", phase, process_of(device),
          lane.number * 1000 + process_of(device));
}

static void name_lane(FILE *out, int device) {
  uint64_t bit = device - HOST < NAMED_PLACES ? 1ull << (device - HOST) : 0;
  if (lane.is_named & bit)
    return;
  lane.is_named |= bit;
  if (!lane.number)
    lane.number = ++trace.threads;
  write_lane(out, "M", device);
  fprintf(out, "\"name\": \"thread_name\", \"args\": {\"name\": \"thread %d\"}}", lane.number);
  if (device == HOST)
    return;
  write_lane(out, "M", device);
  fprintf(out, "\"name\": \"process_name\", \"args\": {\"name\": \"device %d\"}}", device);
}

// In microseconds. `%f` would follow the program's locale.
static void write_time(FILE *out, const char *key, int64_t nanoseconds) {
  fprintf(out, "\"%s\": %" PRId64 ".%03d, ", key, nanoseconds / 1000, (int)(nanoseconds % 1000));
}

// Writes an event up to the text of its name, and takes the lock. Null if there is no trace.
static FILE *begin_event(const char *category, struct period period) {
  pthread_once(&trace.is_opened, open_trace);
  pthread_mutex_lock(&trace.lock);
  FILE *out = trace.output.file;
  if (!out) {
    pthread_mutex_unlock(&trace.lock);
    return NULL;
  }
  name_lane(out, period.device);
  write_lane(out, "X", period.device);
  int64_t began = period.began * 1e9, ended = period.ended * 1e9;
  write_time(out, "ts", began);
  write_time(out, "dur", ended - began);
  write_string(out, "cat", category);
  fputs("\"name\": \"", out);
  return out;
}

// `bytes` is negative unless it is a copy.
static void end_event(FILE *out, const struct construct *construct, int64_t bytes) {
  fputs("\", \"args\": {", out);
  write_string(out, "file", construct->file);
  if (bytes >= 0)
    fprintf(out, "\"bytes\": %" PRId64 ", ", bytes);
  fprintf(out, "\"line\": %d}}", construct->line);
  pthread_mutex_unlock(&trace.lock);
}

static void trace_line(const char *category, const char *what, const struct construct *construct,
                       struct period period) {
  FILE *out = begin_event(category, period);
  if (!out)
    return;
  write_escaped(out, short_file(construct));
  if (construct->line)
    fprintf(out, ":%d ", construct->line);
  fputs(what, out);
  end_event(out, construct, -1);
}

static void trace_construct(const struct construct *construct, double began, double ended) {
  trace_line("construct", construct->directive, construct, (struct period){began, ended, HOST});
}

static void trace_kernel(const struct construct *construct, struct period period) {
  trace_line("kernel", "kernel", construct, period);
}

static void trace_copy(const struct variable *variable, struct copy copy) {
  FILE *out = begin_event("copy", copy.period);
  if (!out)
    return;
  write_escaped(out, variable->name);
  fputs(copy.is_to_device ? " to device" : " to host", out);
  end_event(out, variable->construct, copy.size);
}

static void finish_trace(void) {
  pthread_once(&trace.is_opened, open_trace);
  pthread_mutex_lock(&trace.lock);
  if (trace.output.file)
    fputs("\n]}\n", trace.output.file);
  close_output(trace.output);
  trace.output = (struct output){0};
  pthread_mutex_unlock(&trace.lock);
}
