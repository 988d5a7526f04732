// Revises a construct's map types by what only its addresses show.

#include "../abi.h"

void join_directions(int64_t count, char *const *begins, const int64_t *sizes, int64_t *types) {
  for (int64_t later = 1; later < count; later++)
    for (int64_t first = 0; first < later; first++)
      if (begins[first] == begins[later] && sizes[first] == sizes[later])
        types[first] |= lacking_direction(types[first], types[later]);
}
