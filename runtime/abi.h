// The interface between the code that we compile and our runtimes. It is stated only here.
//
// The runtimes and LLVM's plugins include this file. Rust gets its constants and layouts from bindgen, and its
// functions, with their signatures, from the bitcode of `helpers/`. `docs/developers/runtime.md` is the overview.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Every symbol starts so. Raise the number whenever a layout, a signature or a meaning here changes: a link then
// refuses the objects that have another.
#define OFFLOAD_PREFIX "offload_opt_v3_"
#define OFFLOAD_SYMBOL(name) __asm__(OFFLOAD_PREFIX #name)

// ---- What libomptarget and flang define ----

enum map_bits {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_ALWAYS = 0x4,
  MAP_DELETE = 0x8,
  MAP_POINTER_AND_OBJECT = 0x10,
  MAP_PARAMETER = 0x20,
  MAP_PRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
  MAP_CLOSE = 0x400,
  MAP_PRESENT = 0x1000,
  MAP_HOLD = 0x2000,
  MAP_ATTACH = 0x4000,
};
// The entry has a table of strides in place of an address, and the table's length in place of a size.
static const uint64_t MAP_STRIDED = 1ull << 44;
// The entry is part of the first of its list, which holds the reference.
static const uint64_t MAP_MEMBER = 1ull << 48;
static const int64_t MAP_ANY_MEMBER = -(1ll << 48);

struct dimension {
  // The stride is in bytes.
  int64_t lower, extent, stride;
};

// That of a derived type goes on with the address of the type's table.
struct descriptor {
  char *base;
  int64_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  struct dimension dimensions[];
};

// ---- Helpers: linked into each module that calls them ----

// Stops the program if the block is null.
void check_allocation(void *block) OFFLOAD_SYMBOL(check_allocation);
// Copies the elements of an array to a fresh, contiguous one of its shape.
void copy_elements(const struct descriptor *to, const struct descriptor *from, int64_t rank)
    OFFLOAD_SYMBOL(copy_elements);

// The default device.
int32_t current_device(void) OFFLOAD_SYMBOL(current_device);

// The next helpers act for a construct. Each starts with the values of its `if` and `device` clauses.
static const int64_t DEFAULT_DEVICE = -1;

// The address of the value that a kernel must see of a scalar: a copy of the device's if it is `declare target`.
const char *read_declared(bool condition, int64_t device, bool is_declared, const char *variable, char *spare,
                          int64_t size) OFFLOAD_SYMBOL(read_declared);

void update_one(bool condition, int64_t device, void *base, void *begin, int64_t size, int64_t type)
    OFFLOAD_SYMBOL(update_one);
void exit_one(bool condition, int64_t device, void *base, void *begin, int64_t size, int64_t type)
    OFFLOAD_SYMBOL(exit_one);
// What stands for `base` on the device, going by the byte at `offset`. It is `base` if that byte is not mapped.
char *device_address(bool condition, int64_t device, char *base, int64_t offset) OFFLOAD_SYMBOL(device_address);
// Makes it the default device, and returns the last.
int32_t choose_device(bool condition, int64_t device) OFFLOAD_SYMBOL(choose_device);
// The bytes to map of a polymorphic scalar: those of its dynamic type, unless only the declared part is resident.
int64_t dynamic_size(bool condition, int64_t device, const struct descriptor *object, int64_t declared_size)
    OFFLOAD_SYMBOL(dynamic_size);
// Comes after an exit that lists a component, whose data is at `base`; see `helpers/provisional.h`.
void release_component(bool condition, int64_t device, char *descriptor, char *base, int64_t offset, int64_t size,
                       bool copies_back) OFFLOAD_SYMBOL(release_component);
// With `takes_lock`, it asks behind the object's lock.
bool is_resident(bool condition, int64_t device, char *object, int64_t size, bool takes_lock)
    OFFLOAD_SYMBOL(is_resident);

// The address chooses one of a few locks. Null chooses none.
void lock_object(const char *object) OFFLOAD_SYMBOL(lock_object);
void unlock_object(const char *object) OFFLOAD_SYMBOL(unlock_object);
// A team adds its partial result between these two.
void lock_reductions(void) OFFLOAD_SYMBOL(lock_reductions);
void unlock_reductions(void) OFFLOAD_SYMBOL(unlock_reductions);

// The directions that an entry must take over from a later one that a clause lists, if the two map the same bytes.
static inline int64_t lacking_direction(int64_t first, int64_t later) {
  bool are_in_place = (first & MAP_ANY_MEMBER && !(first & MAP_POINTER_AND_OBJECT)) ||
                      (later & MAP_ANY_MEMBER && !(later & MAP_POINTER_AND_OBJECT));
  bool is_special = (first | later) & (MAP_ALWAYS | MAP_PRIVATE | MAP_LITERAL | MAP_ATTACH);
  return are_in_place || is_special || later & MAP_IMPLICIT ? 0 : later & ~first & (MAP_TO | MAP_FROM);
}

// Takes a construct's arrays, and gives each entry those directions.
void join_directions(int64_t count, char *const *begins, const int64_t *sizes, int64_t *types)
    OFFLOAD_SYMBOL(join_directions);

// Starts a league on the host, even inside a parallel region. A clause that is not given is 0.
void start_teams(void *location, void *region, void *captured, int32_t fewest, int32_t most, int32_t thread_limit)
    OFFLOAD_SYMBOL(start_teams);

// The `thread_limit` of a target on the host, as its teams take it.
int32_t team_thread_limit(int64_t limit) OFFLOAD_SYMBOL(team_thread_limit);
// The same, for the parallel regions that start between these two calls.
void *begin_thread_limit(int64_t limit) OFFLOAD_SYMBOL(begin_thread_limit);
void end_thread_limit(void *task) OFFLOAD_SYMBOL(end_thread_limit);

// ---- Helpers: the components of structures. Most start with a construct's `if` and `device` too ----

// Whether the byte at `listed` is on the device, and not all of the object around it.
bool is_partly_resident(bool condition, int64_t device, char *object, int64_t size, char *listed, bool takes_lock)
    OFFLOAD_SYMBOL(is_partly_resident);

struct field {
  int64_t offset, size;
};
// Sends each of the fields that is on the device, unless all of the object is.
void send_fields(bool condition, int64_t device, char *object, int64_t size, const struct field *fields, int64_t count)
    OFFLOAD_SYMBOL(send_fields);

struct repeat {
  int64_t count, stride;
};
// Updates each run of `length` bytes through the mapper. `array` is null unless the mapper expects that descriptor.
void update_runs(bool condition, int64_t device, const struct descriptor *array, char *start, int64_t length,
                 int64_t unit, const struct repeat *repeats, int64_t rank, int64_t type, void *mapper)
    OFFLOAD_SYMBOL(update_runs);

// Comes before an entry that lists the component; see `helpers/references.c`.
void count_reference(bool condition, int64_t device, char *descriptor) OFFLOAD_SYMBOL(count_reference);
// Forgets up to `most` of those entries, and returns how many.
int64_t take_references(bool condition, int64_t device, char *descriptor, int64_t most) OFFLOAD_SYMBOL(take_references);
// Comes before an exit that drops one reference to the descriptor's block, and makes that `count` in all.
void settle_references(bool condition, int64_t device, char *descriptor, int64_t count, char *object, int64_t size)
    OFFLOAD_SYMBOL(settle_references);

struct derived_type;
struct saved_descriptors;
enum save_flags {
  // Those in the data of their allocatable components count too.
  SAVE_IS_DEEP = 1,
  // They are read only if they are on the device.
  SAVE_MAY_BE_FREED = 2,
  // The directive copies them back, and not just some plain components.
  SAVE_IS_COPIED = 4,
};
// Comes before a data directive that maps or unmaps the data of the component.
void note_attached(bool condition, int64_t device, char *descriptor) OFFLOAD_SYMBOL(note_attached);
// Adds the descriptors in these structures to `saved`, which starts as null.
struct saved_descriptors *save_descriptors(bool condition, int64_t device, struct saved_descriptors *saved,
                                           const struct derived_type *type, char *base, int64_t first, int64_t count,
                                           int64_t flags) OFFLOAD_SYMBOL(save_descriptors);
// Puts them back, and frees the list.
void restore_descriptors(struct saved_descriptors *saved) OFFLOAD_SYMBOL(restore_descriptors);

// ---- Helpers: the mapper of a derived type ----
//
// A table of words describes the type. It starts with a `struct mapper`. A `node`, `element`, `parts` or `extensions`
// is the position of a word in the table, and a `symbol` that of an address in a second list. Either may be NONE.
static const int64_t NONE = -1;

// The kind of entry that names the mapper.
enum mapper_site { SITE_PLAIN, SITE_DESCRIBED, SITE_PARENT, SITE_MEMBER, SITE_MEMBER_OF_DESCRIBED };
enum mapper_occasion { OCCASION_ENTRY, OCCASION_PROVISIONAL_ENTRY, OCCASION_EXIT, OCCASION_UPDATE };
enum part_kind { PART_INNER, PART_LEFT, PART_REFRESHED, PART_ALLOCATABLE, PART_POINTER };

struct mapper {
  // Of the declared type. An update leaves the padding out.
  int64_t size, padding;
  int64_t site, occasion;
  // For a parent, the flags that LLVM drops. For a member, those of its parent.
  int64_t flags;
  // The rank of the descriptor that names the dynamic type, or NONE.
  int64_t rank;
  int64_t element;
  // The occasion for the components of a dynamic type that the table does not know, or NONE to leave them.
  int64_t foreign_occasion;
  // If it stands for a mapper of the user's, the bytes of one structure that this needs. Otherwise both are NONE.
  int64_t room_start, room_end;
};

// What to do for each element of some data.
struct mapper_element {
  int64_t node, extensions, extension_count;
};

struct mapper_extension {
  // The table of a dynamic type.
  int64_t symbol, node;
};

struct mapper_node {
  int64_t size;
  // A `UserMapper`, which then does all the work.
  int64_t symbol;
  // In the order of their offsets.
  int64_t parts, part_count;
};

// A descriptor, or PART_INNER: `count` components of a derived type, in place.
struct mapper_part {
  int64_t kind, offset, size, element;
  int64_t count, rank, names_type;
};

// What libomptarget calls for a mapper, with the table and the list of addresses first.
void map_derived(const int64_t *table, void *const *symbols, void *list, char *base, char *begin, int64_t size,
                 int64_t flags, void *label) OFFLOAD_SYMBOL(map_derived);

struct walk;
// Runs the code of a `declare mapper`, and calls the next three for its maps.
typedef void UserMapper(const struct walk *walk, char *object, int64_t flags);
// `own_flags` are those of the map. This copies bytes of the object, unless they have moved with what holds it.
void map_bytes(const struct walk *walk, int64_t flags, int64_t own_flags, int64_t offset, int64_t size, char *base)
    OFFLOAD_SYMBOL(map_bytes);
// The map's elements lie in the object, or behind the descriptor.
void map_in_place(const struct walk *walk, int64_t flags, int64_t own_flags, int64_t element, int64_t offset,
                  int64_t size, int64_t stride, char *base) OFFLOAD_SYMBOL(map_in_place);
void map_pointee(const struct walk *walk, int64_t flags, int64_t own_flags, int64_t element, int64_t offset,
                 int64_t size, int64_t stride, char *descriptor, int64_t descriptor_size) OFFLOAD_SYMBOL(map_pointee);

// ---- Residency: `residency/`, which `native/plugins/residency.cpp` puts in each object that launches ----

// Bits of our own in a map type, which libomptarget passes over. The first says that the data holds no descriptor.
static const int64_t MAP_MAY_STAY = 1ll << 41;
static const int64_t MAP_ONLY_READ = 1ll << 42;
// The kernel never reads it, and `residency_overwrites` has told where it stores.
static const int64_t MAP_ONLY_WRITTEN = 1ll << 43;
// It is one number, and so is present wholly or not at all.
static const int64_t MAP_IS_NUMBER = 1ll << 38;
// The entry's mapper is ours, and so takes a `struct map_listing`.
static const int64_t MAP_OWN_MAPPER = 1ll << 39;

// Its address plus 1 stands for libomptarget's list, when the runtime asks a mapper what it would map.
struct map_listing {
  void (*add)(struct map_listing *listing, const void *base, const void *begin, int64_t size, int64_t type,
              const void *label);
};

// What `__tgt_target_kernel` takes, as far as we read it.
struct launch_arguments {
  uint32_t version, count;
  void **bases, **begins;
  int64_t *sizes, *types;
  void **names, **mappers;
};
typedef int32_t KernelLaunch(void *location, int64_t device, int32_t teams, int32_t threads, void *kernel,
                             struct launch_arguments *arguments);

struct store_loop {
  int64_t stride, trips;
};

// Says that the next launch stores `size` bytes at `first`, and again for each iteration of these loops. The calls
// for one launch are numbered from 0. Its definition does nothing: the plugin makes a step of each call.
void residency_overwrites(int64_t number, char *first, int64_t size, const struct store_loop *loops, int64_t count)
    OFFLOAD_SYMBOL(residency_overwrites);

// What the host is about to do. Each takes the words that its comment lists.
enum step_kind {
  STEP_END,
  // An address, a size unless the step has it, and for each loop a stride and how often it repeats. A write may leave
  // bytes as they are. An overwrite does not, or else it ends their life.
  STEP_READ,
  STEP_WRITE,
  STEP_OVERWRITE,
  // A descriptor or null, whose data Fortran's runtime gets.
  STEP_READ_ARRAY,
  STEP_WRITE_ARRAY,
  STEP_FREE_ARRAY,
  // A block of `malloc`'s, or null.
  STEP_FREE,
  // The address below which the stack is dead.
  STEP_POP,
  // The address of the code that runs next.
  STEP_CALL,
  STEP_RETURN,
  // Nothing. The host may touch anything, or let another thread.
  STEP_ANYTHING,
  // An address about which the program asks libomptarget, and the device. The runtime makes it null if it is kept
  // there.
  STEP_ASK,
  // The rest are told even while nothing is kept. The arguments of a data directive's call, from the device on.
  // The step's size is 1 if the directive may allocate.
  STEP_DIRECTIVE,
  // Those of `residency_overwrites`.
  STEP_KERNEL_STORES,
  // Nothing. They come before a target is deferred, after a `taskwait`, and at either end of a `taskgroup`.
  STEP_DEFER,
  STEP_WAITED,
  STEP_GROUP_BEGINS,
  STEP_GROUP_ENDED,
  // The procedure, a `struct mpi_queries`, and the call's arguments, whose number is the step's size.
  STEP_BEFORE_MPI,
  STEP_AFTER_MPI,
};

// A list of steps ends with STEP_END, and then has two strings: the procedure that is called or left, and the source
// file. Either may be empty.
struct step {
  uint8_t kind, loops;
  uint16_t size;
  int32_t line;
};

// MPI's Fortran procedures of these names. One that the link lacks is null.
struct mpi_queries {
  void (*type_get_extent)(const int32_t *type, int64_t *start, int64_t *extent, int64_t *error);
  void (*type_get_true_extent)(const int32_t *type, int64_t *start, int64_t *extent, int64_t *error);
  void (*comm_size)(const int32_t *communicator, int64_t *size, int64_t *error);
  void (*comm_rank)(const int32_t *communicator, int64_t *rank, int64_t *error);
  void (*comm_test_inter)(const int32_t *communicator, int64_t *is_inter, int64_t *error);
};

struct residency {
  void (*tell)(const struct step *steps, int64_t *words);
  // Takes the place of `launch`, whose arguments come first. `takes_part` is that of the caller.
  int32_t (*launch)(void *location, int64_t device, int32_t teams, int32_t threads, void *kernel,
                    struct launch_arguments *arguments, KernelLaunch *launch, int32_t takes_part);
};

// A program or a shared library. The routines that take part are those between the two addresses.
struct residency_image {
  // Its code tests this before it tells of a step.
  uint8_t is_keeping;
  // Null until it has joined, and for good if the process has no launch of ours.
  const struct residency *runtime;
  const char *text_begin, *text_end;
};
extern struct residency_image residency_image OFFLOAD_SYMBOL(residency_image);

// The runtime's one export, so that an image cannot bind to parts of two. `is_loaded` is 0 as the image goes.
void residency_join(struct residency_image *image, int32_t is_loaded) OFFLOAD_SYMBOL(residency_join);

// ---- The profile and the sanitizer: `tools/` ----

// Labels the next call of libomptarget on this thread, which has no map with a name. It too has a weak definition.
void label_next(const char *label) OFFLOAD_SYMBOL(label_next);

// One more of libomptarget's map bits: the kernel gets a copy of its own. `<sys/mman.h>` has taken MAP_PRIVATE.
static const int64_t MAP_KERNEL_PRIVATE = 0x80;

// libomp's `ident_t`. The source is `;FILE;FUNCTION;LINE;COLUMN;;`.
struct location {
  int32_t reserved, flags, reserved_too, length;
  const char *source;
};
enum location_flags { LOCATION_IS_KMPC = 2 };

// The source of each call by which a helper enters or exits data for no construct.
#define OFFLOAD_HELPER_SOURCE ";unknown;offload_opt_helper;0;0;;"
// The first word of the location of each call by the residency runtime. Its source is then `;FILE;@CAUSE;LINE;0;;`, and
// its maps have the names of the launch that last had the data.
enum { LOCATION_HAS_CAUSE = 0x6b657074 };

// The program and each of its libraries add 1 as they start and -1 as they end. The last one reports.
void count_profiles(int32_t change) OFFLOAD_SYMBOL(count_profiles);

// A line of a kernel.
struct site {
  const char *file;
  int32_t line;
  // It starts as 0, and is changed atomically.
  int32_t has_warned;
};

// Each comes just before an access by a kernel. `base` is the pointer from which the address was computed.
void sanitize_read(struct site *site, char *address, char *base, size_t size) OFFLOAD_SYMBOL(sanitize_read);
void sanitize_write(struct site *site, char *address, char *base, size_t size) OFFLOAD_SYMBOL(sanitize_write);
void sanitize_read_4(struct site *site, char *address, char *base) OFFLOAD_SYMBOL(sanitize_read_4);
void sanitize_write_4(struct site *site, char *address, char *base) OFFLOAD_SYMBOL(sanitize_write_4);
void sanitize_read_8(struct site *site, char *address, char *base) OFFLOAD_SYMBOL(sanitize_read_8);
void sanitize_write_8(struct site *site, char *address, char *base) OFFLOAD_SYMBOL(sanitize_write_8);
// A read whose value the kernel only stores elsewhere. After each such store comes `sanitize_stored_copy`.
void sanitize_read_to_copy(struct site *site, char *address, char *base, size_t size)
    OFFLOAD_SYMBOL(sanitize_read_to_copy);
void sanitize_stored_copy(char *address, size_t size) OFFLOAD_SYMBOL(sanitize_stored_copy);
// The same two, around an assignment by Fortran's runtime.
void sanitize_read_array_to_copy(struct site *site, const struct descriptor *array)
    OFFLOAD_SYMBOL(sanitize_read_array_to_copy);
void sanitize_stored_array_copy(const struct descriptor *array) OFFLOAD_SYMBOL(sanitize_stored_array_copy);
// Each comes just before a kernel hands the array to Fortran's runtime.
void sanitize_read_array(struct site *site, const struct descriptor *array) OFFLOAD_SYMBOL(sanitize_read_array);
void sanitize_write_array(struct site *site, const struct descriptor *array) OFFLOAD_SYMBOL(sanitize_write_array);
// A thread calls this before others can learn an address in its frame.
void sanitize_share_stack(void) OFFLOAD_SYMBOL(sanitize_share_stack);

// The program and each of its libraries give their list of offload entries as they start, and take it back as they end.
void sanitize_add_entries(const void *begin, const void *end) OFFLOAD_SYMBOL(sanitize_add_entries);
void sanitize_remove_entries(const void *begin) OFFLOAD_SYMBOL(sanitize_remove_entries);

// The device's image calls these for each block of its heap.
void sanitize_heap_allocated(char *block, size_t size) OFFLOAD_SYMBOL(sanitize_heap_allocated);
void sanitize_heap_freeing(char *block) OFFLOAD_SYMBOL(sanitize_heap_freeing);
// Sanitized code names this, so that a link without the option fails.
extern const char sanitize_must_be_linked OFFLOAD_SYMBOL(sanitize_must_be_linked);

// ---- The CPU device: `cpu_device/` ----

enum cpu_schedule { SCHEDULE_STATIC, SCHEDULE_DYNAMIC, SCHEDULE_GUIDED, SCHEDULE_RUNTIME };
enum cpu_loop_flags { LOOP_IS_ORDERED = 1, LOOP_SKIPS_BARRIER = 2 };

// Each comes just before the construct that has these clauses. A clause that is not given is 0.
void cpu_limit_threads(int64_t limit) OFFLOAD_SYMBOL(cpu_limit_threads);
void cpu_loop_clauses(int64_t schedule, int64_t chunk, int64_t team_chunk, int64_t flags)
    OFFLOAD_SYMBOL(cpu_loop_clauses);
// It has no definition: the plugin joins it to its region.
void cpu_teams_clauses(int64_t teams, int64_t thread_limit, int64_t is_spread) OFFLOAD_SYMBOL(cpu_teams_clauses);

// The body of a parallel or teams region. flang gathers all that it captures into one structure.
typedef void Region(int32_t *thread, int32_t *thread_in_team, void *captured);

// A clause that is not given is 0. `is_spread` says that the region hands iterations to teams alone.
void cpu_teams(Region *region, void *captured, int64_t teams, int64_t thread_limit, int64_t is_spread)
    OFFLOAD_SYMBOL(cpu_teams);
// Takes what `__kmpc_parallel_60` does.
void cpu_parallel(const struct location *where, int32_t thread, int32_t condition, int32_t asked, int32_t binding,
                  Region *region, void *wrapper, void **arguments, size_t count, int32_t is_strict)
    OFFLOAD_SYMBOL(cpu_parallel);

// Each thread combines its values with the originals between these two. flang adds the barrier.
void cpu_reduce(void) OFFLOAD_SYMBOL(cpu_reduce);
void cpu_end_reduce(void) OFFLOAD_SYMBOL(cpu_end_reduce);

enum cpu_sharers { AMONG_TEAMS = 1, AMONG_THREADS = 2 };

// What a kernel sets aside for the state of a loop. Only the runtime looks inside.
struct cpu_loop {
  uint64_t room[16];
};

struct span {
  uint64_t begin, end;
};

// Shares out the iterations from 0 to before `count`.
void cpu_loop_begin(struct cpu_loop *loop, int32_t sharers, uint64_t count) OFFLOAD_SYMBOL(cpu_loop_begin);
// This thread's next iterations. An empty span ends the loop.
struct span cpu_loop_next(struct cpu_loop *loop) OFFLOAD_SYMBOL(cpu_loop_next);

// ---- A GPU's console: `gpu/console.c` sends, and `gpu/console_host.c` hands the statements to the host's runtime ----

enum item_kind {
  // More bytes of the item before it.
  ITEM_CONTINUED,
  // These start a statement, and hold its source line and its unit, as a `struct statement_start`.
  ITEM_LIST_OUTPUT,
  ITEM_FORMATTED_OUTPUT,
  ITEM_FLUSH,
  ITEM_STOP,
  ITEM_FAILURE,
  // These hold text.
  ITEM_FILE,
  ITEM_TEXT,
  ITEM_ADVANCE,
  // One element of an output list.
  ITEM_VALUE,
  ITEM_END,
};

struct statement_start {
  // A `stop` has its code in place of a unit.
  int32_t line, unit;
  bool is_error, is_quiet, has_text;
};

enum { SLOT_BYTES = 48, SLOT_COUNT = 1 << 14 };

struct console_slot {
  // How many slots have been filled, with this one. It is stored last.
  uint64_t sequence;
  uint32_t statement;
  // The type is that of a descriptor.
  uint8_t kind, type, size;
  uint64_t words[SLOT_BYTES / sizeof(uint64_t)];
};

// A ring in host memory that the GPU can reach. Each word has one writer, so no atomic update crosses the bus.
struct console {
  uint64_t emptied;
  struct console_slot slots[SLOT_COUNT];
};

// A number that no other unfinished statement has. It is never 0.
uint32_t gpu_new_statement(void) OFFLOAD_SYMBOL(gpu_new_statement);
void gpu_send(uint32_t statement, enum item_kind kind, uint8_t type, const void *bytes, int64_t size)
    OFFLOAD_SYMBOL(gpu_send);
// Waits for the host to end the program, once a statement has asked for that.
__attribute__((noreturn)) void gpu_halt(void) OFFLOAD_SYMBOL(gpu_halt);
// Ends the program with a message. The file may be null.
__attribute__((noreturn, cold)) void gpu_fail(const char *message, const char *file, int32_t line)
    OFFLOAD_SYMBOL(gpu_fail);

// ---- A GPU's heap: `gpu/heap.c` ----

// Null if there is no room now.
void *gpu_try_allocate(uint64_t bytes) OFFLOAD_SYMBOL(gpu_try_allocate);
// Waits a while for other threads to make room, and then stops the program.
void *gpu_allocate(uint64_t bytes) OFFLOAD_SYMBOL(gpu_allocate);
void gpu_free(void *block) OFFLOAD_SYMBOL(gpu_free);

// The frame that calls for a temporary array offers it this many bytes, at the base address of its descriptor.
enum { OFFERED_BYTES = 128 };
