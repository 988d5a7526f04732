// Works out which variable a mistake is about, and says what to add.

#define _GNU_SOURCE
#include "messages.h"

#include "../watch/allocations.h"

#include <stdarg.h>
#include <unistd.h>

// Descriptors and objects of derived types are searched for a stray pointer, and larger blocks are not.
enum { LARGEST_SEARCHED = 1 << 16 };

// The thread that stops the program keeps it.
static pthread_mutex_t message_lock = PTHREAD_MUTEX_INITIALIZER;

static __attribute__((format(printf, 2, 3))) void say(const char *prefix, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs(prefix, stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}

static void begin_message(const struct site *site) {
  pthread_mutex_lock(&message_lock);
  fprintf(stderr, "%s:%d: ", site->file, site->line);
}

static const char *name_of(const struct variable *variable) { return variable ? variable->name : "VARIABLE"; }

struct subject {
  char text[256];
};

static struct subject subject_of(const struct variable *variable) {
  struct subject subject = {"a variable"};
  if (variable)
    snprintf(subject.text, sizeof subject.text, "'%s'", variable->name);
  return subject;
}

static void note_map(const struct variable *variable) {
  const struct construct *construct = variable ? variable->construct : NULL;
  if (construct && construct->line)
    say("  note: ", "it is mapped by the %s at %s:%d", construct->directive, construct->file, construct->line);
}

static bool goes_on;

__attribute__((constructor)) static void read_setting(void) {
  const char *setting = getenv("OFFLOAD_SANITIZE");
  goes_on = setting && !strcmp(setting, "continue");
  if (setting && *setting && !goes_on && strcmp(setting, "stop")) {
    fprintf(stderr, "offload-flang: error: OFFLOAD_SANITIZE is '%s', and must be 'stop' or 'continue'\n", setting);
    _exit(EXIT_FAILURE);
  }
}

// Each line tells of each of these once.
enum finding { OLD_VALUE = 1, STRAY = 2, UNWRITTEN_VALUE = 4 };

static bool is_new(struct site *site, enum finding finding) {
  return !(__atomic_fetch_or(&site->has_warned, finding, __ATOMIC_SEQ_CST) & finding);
}

// It takes no unit's lock, so a kernel may run inside an output statement. `_FortranAFlush` calls it too, but would
// bring in extensions such as `flush` and `getarg`, which the program may define itself. A handler of errors starts as
// zeros.
void flush_units(void *handler) __asm__("_ZN7Fortran7runtime2io16ExternalFileUnit8FlushAllERNS1_14IoErrorHandlerE");

// False if the line has had its message, and the program goes on.
static bool begin_error(struct site *site, enum finding finding, bool stops) {
  if (!stops && !is_new(site, finding))
    return false;
  pthread_mutex_lock(&message_lock);
  if (stops) {
    flush_units((int64_t[16]){0});
    fflush(NULL);
  }
  fprintf(stderr, "%s:%d: ", site->file, site->line);
  return true;
}

// Other threads are still in the kernel, so nothing may be cleaned up.
static void end_error(bool stops) {
  if (stops)
    _exit(EXIT_FAILURE);
  pthread_mutex_unlock(&message_lock);
}

static bool starts_at(const struct allocation *allocation, const void *base) {
  return allocation->is_written && (allocation->base == base || holds(allocation->range, base));
}

static bool is_copy_at(const struct allocation *allocation, const void *address) {
  char *host = allocation->host;
  return host && holds((struct range){host, host + length(allocation->range)}, address);
}

static bool holds_pointer(const struct allocation *allocation, const void *pointer) {
  size_t size = length(allocation->range);
  return allocation->variable && size <= LARGEST_SEARCHED &&
         memmem(allocation->range.begin, size, &pointer, sizeof pointer);
}

INTERNAL void report_stray(struct access access, const struct allocation *nearby) {
  const char *verb = access.is_write ? "writes" : "reads";
  // An access through a null pointer would only crash.
  bool stops = !goes_on || !access.base;
  if (!begin_error(access.site, STRAY, stops))
    return;
  pthread_rwlock_rdlock(&allocations_lock);
  const struct allocation *found = nearby ? nearby : find_allocation(starts_at, access.base);
  if (!access.base) {
    say("error: ", "the kernel %s an array or a pointer that has no data on the device", verb);
    say("  help: ", "allocate or associate it first, and list it in map(tofrom: VARIABLE) on the target");
  } else if (found) {
    say("error: ", "the kernel %s outside the mapped section of %s, at byte %td of %zu", verb,
        subject_of(found->variable).text, access.range.begin - found->range.begin, length(found->range));
    note_map(found->variable);
    say("  help: ", "check the subscript, or map all that the kernel uses, as with map(tofrom: %s)",
        name_of(found->variable));
  } else if ((found = find_allocation(is_copy_at, access.range.begin))) {
    say("error: ", "the kernel %s the host's copy of %s, through a pointer that is not attached", verb,
        subject_of(found->variable).text);
    note_map(found->variable);
    say("  help: ", "list the pointer too, in map(tofrom: POINTER) on the target");
  } else if ((found = find_allocation(holds_pointer, access.base))) {
    say("error: ", "the kernel %s the host's memory, through a pointer in %s", verb, subject_of(found->variable).text);
    note_map(found->variable);
    say("  help: ", "map what it points to, as with map(tofrom: %s%%COMPONENT) on the target",
        name_of(found->variable));
  } else {
    say("error: ", "the kernel %s the host's memory, or past the end of an array", verb);
    say("  help: ", "check the subscript, or list the data in map(tofrom: VARIABLE) on the target");
  }
  pthread_rwlock_unlock(&allocations_lock);
  end_error(stops);
}

// Returns the variable that should have been sent.
static const struct variable *note_source(const struct variable *variable, const struct variable *source) {
  if (!source || source == variable)
    return variable;
  say("  note: ", "a kernel has copied a part of '%s' to it, which nothing had written", source->name);
  note_map(source);
  return source;
}

INTERNAL void report_unwritten(struct site *site, const struct variable *variable, const struct variable *source) {
  if (!begin_error(site, UNWRITTEN_VALUE, !goes_on))
    return;
  say("error: ", "the kernel reads a part of %s that nothing has written on the device", subject_of(variable).text);
  note_map(variable);
  const char *name = name_of(note_source(variable, source));
  say("  help: ", "send it with map(to: %s) or map(tofrom: %s) there, or add target update to(%s)", name, name, name);
  end_error(!goes_on);
}

INTERNAL void warn_of_stale(struct access access, const struct allocation *allocation) {
  if (!is_new(access.site, OLD_VALUE))
    return;
  begin_message(access.site);
  say("warning: ", "the kernel reads %s, which the host has changed since it was copied",
      subject_of(allocation->variable).text);
  note_map(allocation->variable);
  const char *name = name_of(allocation->variable);
  say("  help: ", "add target update to(%s) after the change, or map(always, to: %s) on the target", name, name);
  pthread_mutex_unlock(&message_lock);
}

INTERNAL void warn_of_outdated(struct access access, const struct allocation *allocation) {
  if (!is_new(access.site, OLD_VALUE))
    return;
  const struct variable *dropped_by = allocation->dropped_by;
  const struct construct *construct = dropped_by->construct;
  begin_message(access.site);
  say("warning: ", "the kernel reads old values of %s, whose results were never copied back",
      subject_of(allocation->variable).text);
  say("  note: ", "they were in the map of '%s' by the %s at %s:%d", dropped_by->name, construct->directive,
      construct->file, construct->line);
  say("  help: ", "bring them back with map(tofrom: %s), or with map(from: %s) on the exit", dropped_by->name,
      dropped_by->name);
  pthread_mutex_unlock(&message_lock);
}

// False if the map has had its warning, or has no line.
static bool begin_message_on_map(struct variable *variable) {
  pthread_mutex_lock(&message_lock);
  if (!variable || !variable->construct->line || variable->has_warned) {
    pthread_mutex_unlock(&message_lock);
    return false;
  }
  variable->has_warned = true;
  fprintf(stderr, "%s:%d: ", variable->construct->file, variable->construct->line);
  return true;
}

INTERNAL void warn_of_overwriting(const struct allocation *allocation) {
  if (!begin_message_on_map(allocation->variable))
    return;
  const char *name = name_of(allocation->variable);
  say("warning: ", "a part of '%s' that nothing has written on the device is copied back over the host's", name);
  const struct variable *unsent = note_source(allocation->variable, allocation->unwritten_source);
  say("  help: ", "send it with map(to: %s) or map(tofrom: %s) %s, or map only what is written", unsent->name,
      unsent->name, unsent == allocation->variable ? "here" : "there");
  pthread_mutex_unlock(&message_lock);
}

INTERNAL void warn_of_undoing(const struct allocation *allocation) {
  if (!begin_message_on_map(allocation->variable))
    return;
  const char *name = name_of(allocation->variable);
  say("warning: ", "a copy back undoes a change that the host has made to '%s' while it was mapped here", name);
  say("  help: ", "add target update to(%s) after the change", name);
  pthread_mutex_unlock(&message_lock);
}
