// The dynamic types of polymorphic variables. `native/fixes/dynamic_types.h` makes the records, and calls these.

#include <stdbool.h>
#include <stdint.h>

#ifndef API
#define API
#endif

struct type_record {
  const void *bindings;
  const struct type_record *parent;
  // The rest is the CPU device's. Several files may define a record, and this is the one that the link has chosen.
  const struct type_record *chosen;
  uintptr_t key, unused[4];
};

// A type's table. One of the host's has the key of its record, which is odd, in place of the address.
struct type_table {
  const void *bindings;
  int64_t rest_of_bindings[5];
  const struct type_record *record;
  int64_t unused[22];
  // The type that it extends is that of the first.
  const struct {
    int64_t unused[7];
    const struct type_table *type;
  } *components;
  char more_unused[188];
  bool has_parent;
};

struct typed_descriptor {
  void *data;
  int64_t element_size;
  int32_t version;
  uint8_t rank;
  int8_t type_code;
  uint8_t attribute, extra;
  // Three for each dimension, and then the table.
  void *words[];
};

enum { CODE_OF_NO_TYPE = -1, CODE_OF_DERIVED_TYPE = 42, NAMES_TABLE = 1 };

#ifdef TABLES
// The link defines that and TABLE_COUNT, as it does for `host.c`, which fills the list in the order of addresses.
__attribute__((used, visibility("protected"))) struct host_table {
  uintptr_t address, position;
} offload_opt_host_tables[TABLE_COUNT];

#define DECLARE(table) extern const struct type_record offload_opt_type$##table##$;
#define RECORD(table) &offload_opt_type$##table##$,
TABLES(DECLARE)
static const struct type_record *const records[] = {TABLES(RECORD)};

// Null unless the table is the host's.
static const struct type_record *record_of_host(const void *table) {
  uint32_t low = 0, high = TABLE_COUNT;
  while (high - low > 1) {
    uint32_t middle = (low + high) / 2;
    *(offload_opt_host_tables[middle].address <= (uintptr_t)table ? &low : &high) = middle;
  }
  const struct host_table *nearest = &offload_opt_host_tables[low];
  return nearest->address == (uintptr_t)table ? records[nearest->position] : 0;
}
#else
static const struct type_record *record_of_host(const void *table) {
  (void)table;
  return 0;
}
#endif

#if defined(__NVPTX__) || defined(__AMDGPU__)
static const struct type_record *record_in(const struct type_table *table) {
  // The link has taken the table from an object of stock flang's. The CPU device still has flang's test then.
  if (!table->record || (uintptr_t)table->record & 1)
    __builtin_trap();
  return table->record;
}
#else
extern __attribute__((weak, visibility("hidden"))) const struct type_record __start_offload_opt_records[],
    __stop_offload_opt_records[];

// The CPU device can read a table of the host's that no list has, as one of a shared library.
static const struct type_record *record_in(const struct type_table *table) {
  uintptr_t key = (uintptr_t)table->record;
  if (!(key & 1))
    return table->record;
  for (const struct type_record *record = __start_offload_opt_records; record < __stop_offload_opt_records; record++)
    if (record->key == key)
      return record->chosen;
  return 0;
}
#endif

// The result starts with the address of the bindings, as both a table and a record do.
API const void *offload_opt_dynamic_type_bindings(const void *table) { return record_of_host(table) ?: table; }

API const struct type_record *offload_opt_dynamic_type_record(const struct type_table *table) {
  return table ? record_of_host(table) ?: record_in(table) : 0;
}

static bool has_intrinsic_type(const struct typed_descriptor *variable) {
  return variable->type_code != CODE_OF_DERIVED_TYPE && variable->type_code != CODE_OF_NO_TYPE;
}

// Null unless it has a derived type.
static const struct type_table *table_of(const struct typed_descriptor *variable) {
  return !has_intrinsic_type(variable) && variable->extra & NAMES_TABLE ? variable->words[3 * variable->rank] : 0;
}

static const struct type_record *record_of(const struct typed_descriptor *variable) {
  return offload_opt_dynamic_type_record(table_of(variable));
}

API bool offload_opt_dynamic_type_is_of_class(const struct typed_descriptor *variable,
                                              const struct type_record *ancestor) {
  // The CPU device can read the table of an extension that only another link knows.
  const struct type_table *table = table_of(variable);
  const struct type_record *type;
  while (!(type = offload_opt_dynamic_type_record(table)) && table && table->has_parent)
    table = table->components->type;
  while (type && type != ancestor)
    type = type->parent;
  return type;
}

API bool offload_opt_dynamic_type_is_same(const struct typed_descriptor *one, const struct typed_descriptor *other) {
  if (has_intrinsic_type(one) || has_intrinsic_type(other))
    return one->type_code == other->type_code;
  const struct type_record *type = record_of(one);
  return type && type == record_of(other);
}

// All extend an unlimited polymorphic mold that has no type.
API bool offload_opt_dynamic_type_extends(const struct typed_descriptor *variable,
                                          const struct typed_descriptor *mold) {
  if (has_intrinsic_type(mold))
    return variable->type_code == mold->type_code;
  return !table_of(mold) || offload_opt_dynamic_type_is_of_class(variable, record_of(mold));
}
