// Checks the arrays that a kernel hands to Fortran's runtime, whose own accesses we cannot see.

#include "../../abi.h"
#include "types.h"

typedef void Check(struct site *, char *address, char *base, size_t size);

static void check_elements(Check *check, struct site *site, const struct descriptor *array, int rank, char *first) {
  if (!rank)
    return check(site, first, array->base, array->element_size);
  const struct dimension *dimension = &array->dimensions[rank - 1];
  for (int64_t index = 0; index < dimension->extent; index++)
    check_elements(check, site, array, rank - 1, first + index * dimension->stride);
}

static void check_array(Check *check, struct site *site, const struct descriptor *array) {
  sanitize_read(site, (char *)array, (char *)array, sizeof *array);
  if (array->base)
    check_elements(check, site, array, array->rank, array->base);
}

EXPORTED void sanitize_read_array(struct site *site, const struct descriptor *array) {
  check_array(sanitize_read, site, array);
}

EXPORTED void sanitize_write_array(struct site *site, const struct descriptor *array) {
  check_array(sanitize_write, site, array);
}

EXPORTED void sanitize_read_array_to_copy(struct site *site, const struct descriptor *array) {
  check_array(sanitize_read_to_copy, site, array);
}

static void note_stored(struct site *site UNUSED, char *address, char *base UNUSED, size_t size) {
  sanitize_stored_copy(address, size);
}

EXPORTED void sanitize_stored_array_copy(const struct descriptor *array) {
  if (array->base)
    check_elements(note_stored, NULL, array, array->rank, array->base);
}
