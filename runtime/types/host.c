// Tells each device where the host has its tables of derived types, before the first launch there. `device.c` reads the
// list. The link defines TABLES, which applies a macro to the symbol of each table, and TABLE_COUNT.
//
// libomptarget has such a list for indirect calls, but frees it while its copies are still under way.

struct host_table {
  unsigned long address, position;
};

void *dlsym(void *library, const char *symbol);
void qsort(void *first, unsigned long count, unsigned long size, int (*compare)(const void *, const void *));
typedef void Update(void *location, long device, int count, void **bases, void **begins, long *sizes, long *types,
                    void **names, void **mappers);

// The host lacks a table that none of its code names.
#define DECLARE(table) extern const char table[] __attribute__((weak, visibility("default")));
#define ADDRESS(table) table,
TABLES(DECLARE)
static const char *const addresses[] = {TABLES(ADDRESS)};

static struct host_table sorted[TABLE_COUNT];
// That of libomptarget itself, past the wrapper of our profile.
static Update *update;

// It makes `sorted` a `declare target` variable.
enum { ENTRY_VERSION = 1, OF_OPENMP = 1 };
__attribute__((used, retain, section("llvm_offload_entries"), aligned(8))) static struct {
  unsigned long reserved;
  unsigned short version, language;
  unsigned flags;
  void *address;
  const char *symbol;
  unsigned long size, unused[2];
} entry = {0, ENTRY_VERSION, OF_OPENMP, 0, sorted, "offload_opt_host_tables", sizeof sorted, {0}};

static int by_address(const void *left, const void *right) {
  const struct host_table *one = left, *other = right;
  return (one->address > other->address) - (one->address < other->address);
}

// It runs before any constructor of the program's could launch a kernel.
__attribute__((constructor(101))) static void prepare(void) {
  update = (Update *)dlsym(0, "__tgt_target_data_update_mapper");
  for (unsigned long position = 0; position < TABLE_COUNT; position++)
    sorted[position] = (struct host_table){(unsigned long)addresses[position], position};
  qsort(sorted, TABLE_COUNT, sizeof *sorted, by_address);
}

// `launches.c` calls it before each launch. Threads that come at once each send the same bytes.
__attribute__((weak)) void offload_opt_tell_of_types(void *location, int device) {
  enum { MAP_TO = 1, NOTED_DEVICES = 256 };
  static char is_told[NOTED_DEVICES];
  if (device < NOTED_DEVICES && __atomic_load_n(&is_told[device], __ATOMIC_ACQUIRE))
    return;
  void *list = sorted;
  long size = sizeof sorted, type = MAP_TO;
  update(location, device, 1, &list, &list, &size, &type, 0, 0);
  if (device < NOTED_DEVICES)
    __atomic_store_n(&is_told[device], 1, __ATOMIC_RELEASE);
}
