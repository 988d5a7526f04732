// The host's end of a GPU's console. It gathers each statement that a kernel sends, and runs it in flang's runtime,
// so the text, the units and the status of a `stop` are those of host code.
//
// A launch empties the ring before it returns, which keeps a kernel's lines ahead of what the host prints next.
// A thread does so meanwhile, for a kernel that fills the ring or waits to be stopped.

#define _GNU_SOURCE
#include "../abi.h"
#include "../openmp.h"

#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *_FortranAioBeginExternalListOutput(int unit, const char *file, int line);
void *_FortranAioBeginExternalFormattedOutput(const char *format, size_t length, void *parts, int unit,
                                              const char *file, int line);
void *_FortranAioBeginFlush(int unit, const char *file, int line);
bool _FortranAioSetAdvance(void *cookie, const char *text, size_t length);
bool _FortranAioOutputDescriptor(void *cookie, const struct descriptor *value);
int _FortranAioEndIoStatement(void *cookie);
void _FortranAStopStatement(int code, bool is_error, bool is_quiet);
void _FortranAStopStatementText(const char *text, size_t length, bool is_error, bool is_quiet);
void _FortranAReportFatalUserError(const char *message, const char *file, int line);
void *llvm_omp_target_alloc_host(size_t size, int device);

// ---- Statements ----

struct item {
  struct item *next;
  uint8_t kind, type;
  size_t size;
  // A null follows them.
  char *bytes;
};

struct statement {
  uint32_t number;
  struct item *first, *last;
};

static void *require(void *block) {
  if (!block) {
    fputs("offload-opt: there is no memory for the output of a GPU\n", stderr);
    abort();
  }
  return block;
}

static void append(struct statement *statement, const struct console_slot *slot) {
  if (slot->kind != ITEM_CONTINUED) {
    struct item *item = require(malloc(sizeof *item));
    *item = (struct item){.kind = slot->kind, .type = slot->type};
    statement->last = *(statement->last ? &statement->last->next : &statement->first) = item;
  }
  struct item *item = statement->last;
  item->bytes = require(realloc(item->bytes, item->size + slot->size + 1));
  memcpy(item->bytes + item->size, slot->words, slot->size);
  item->bytes[item->size += slot->size] = 0;
}

// The other handlers would wait for the kernel, which never ends.
static void leave_at_once(int status, void *unused) {
  (void)unused;
  fflush(NULL);
  _exit(status);
}

static void run(const struct item *first) {
  const struct statement_start *start = (const void *)first->bytes;
  const struct item *file = first->next, *text = file->next;
  void *cookie = NULL;
  switch (first->kind) {
  case ITEM_STOP:
    on_exit(leave_at_once, NULL);
    if (start->has_text)
      _FortranAStopStatementText(text->bytes, text->size, start->is_error, start->is_quiet);
    _FortranAStopStatement(start->unit, start->is_error, start->is_quiet);
    break;
  case ITEM_FAILURE:
    _FortranAReportFatalUserError(text->bytes, file->size ? file->bytes : NULL, start->line);
    break;
  case ITEM_FLUSH:
    cookie = _FortranAioBeginFlush(start->unit, file->bytes, start->line);
    break;
  case ITEM_FORMATTED_OUTPUT:
    cookie =
        _FortranAioBeginExternalFormattedOutput(text->bytes, text->size, NULL, start->unit, file->bytes, start->line);
    break;
  default:
    cookie = _FortranAioBeginExternalListOutput(start->unit, file->bytes, start->line);
  }
  for (const struct item *item = file->next; item; item = item->next) {
    struct descriptor value = {.base = item->bytes, .element_size = item->size, .type = item->type};
    if (item->kind == ITEM_ADVANCE)
      _FortranAioSetAdvance(cookie, item->bytes, item->size);
    else if (item->kind == ITEM_VALUE)
      _FortranAioOutputDescriptor(cookie, &value);
  }
  _FortranAioEndIoStatement(cookie);
}

static void release(struct statement *statement) {
  for (struct item *item = statement->first, *next; item; item = next) {
    next = item->next;
    free(item->bytes);
    free(item);
  }
  free(statement);
}

// ---- One ring for each device ----

struct connection {
  struct connection *next;
  int device;
  // Null if the device does not have our image.
  struct console *ring;
  // A tree of the statements that have not ended.
  void *unfinished;
};

// It guards all that follows.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct connection *connections;
static bool has_listener, is_closed;
static pthread_t listener;

static int compare_numbers(const void *one, const void *other) {
  uint32_t left = ((const struct statement *)one)->number, right = ((const struct statement *)other)->number;
  return (left > right) - (left < right);
}

static void receive(struct connection *connection, const struct console_slot *slot) {
  struct statement key = {.number = slot->statement};
  struct statement **found = require(tsearch(&key, &connection->unfinished, compare_numbers));
  if (*found == &key)
    *found = memcpy(require(malloc(sizeof key)), &key, sizeof key);
  struct statement *statement = *found;
  append(statement, slot);
  if (slot->kind == ITEM_END) {
    tdelete(&key, &connection->unfinished, compare_numbers);
    run(statement->first);
    release(statement);
  }
}

// Returns whether there was anything.
static bool empty_rings(void) {
  bool has_any = false;
  for (struct connection *connection = connections; connection && !is_closed; connection = connection->next) {
    for (struct console *ring = connection->ring; ring; has_any = true) {
      const struct console_slot *slot = &ring->slots[ring->emptied % SLOT_COUNT];
      if (__atomic_load_n(&slot->sequence, __ATOMIC_ACQUIRE) != ring->emptied + 1)
        break;
      receive(connection, slot);
      __atomic_store_n(&ring->emptied, ring->emptied + 1, __ATOMIC_RELEASE);
    }
  }
  return has_any;
}

static void *listen_to_rings(void *unused) {
  enum { BUSY_MICROSECONDS = 100, IDLE_MICROSECONDS = 10000 };
  for (bool is_over = false; !is_over;) {
    pthread_mutex_lock(&lock);
    bool has_any = empty_rings();
    is_over = is_closed;
    pthread_mutex_unlock(&lock);
    if (!is_over)
      usleep(has_any ? BUSY_MICROSECONDS : IDLE_MICROSECONDS);
  }
  return unused;
}

static pid_t owner;

// The rings go with their devices, which libomptarget closes after this.
static void close_rings(void) {
  if (getpid() != owner)
    return;
  pthread_mutex_lock(&lock);
  is_closed = true;
  pthread_mutex_unlock(&lock);
  pthread_join(listener, NULL);
}

// The program's signals are for its own threads.
static void start_listener(void) {
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  has_listener = pthread_create(&listener, NULL, listen_to_rings, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  require(has_listener ? &listener : NULL);
  owner = getpid();
  atexit(close_rings);
}

// The entry makes libomptarget pair this with the variable of `console.c`.
static struct console *console;

static const struct {
  uint64_t reserved;
  uint16_t version, kind;
  uint32_t flags;
  void *address;
  const char *name;
  uint64_t size, data;
  void *more;
} entry __attribute__((section("llvm_offload_entries"), used, aligned(8))) = {
    .version = 1, .kind = 1, .address = &console, .name = OFFLOAD_PREFIX "gpu_console", .size = sizeof console};

static void connect_to(int device) {
  for (struct connection *connection = connections; connection; connection = connection->next)
    if (connection->device == device)
      return;
  struct connection *connection = require(malloc(sizeof *connection));
  *connection = (struct connection){.next = connections, .device = device};
  connections = connection;
  void *on_device = omp_get_mapped_ptr(&console, device);
  if (!on_device)
    return;
  struct console *ring = require(llvm_omp_target_alloc_host(sizeof *ring, device));
  connection->ring = memset(ring, 0, sizeof *ring);
  omp_target_memcpy(on_device, &ring, sizeof ring, 0, 0, device, omp_get_num_devices());
  if (!has_listener)
    start_listener();
}

// ---- What `launches.c` calls around each launch ----

__attribute__((weak, visibility("hidden"))) void offload_opt_connect_console(int device) {
  pthread_mutex_lock(&lock);
  connect_to(device);
  pthread_mutex_unlock(&lock);
}

__attribute__((weak, visibility("hidden"))) void offload_opt_empty_consoles(void) {
  pthread_mutex_lock(&lock);
  empty_rings();
  pthread_mutex_unlock(&lock);
}
