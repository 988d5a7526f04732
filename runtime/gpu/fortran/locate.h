// `maxloc`, `minloc` and `findloc`.
//
// A judge gets an element, and the one that has been found so far or null. It says whether to take the new one.
#pragma once

#include "reals.h"
#include "strings.h"

struct Found {
  const char *element = nullptr;
  // From 0.
  int64_t line = 0, index = 0;
};

template <typename Judge>
INLINE void search_line(Found &found, const Descriptor &array, const Descriptor *mask, int along, int64_t number,
                        Judge judge) {
  Line values = line(array, along, number);
  Mask selected(mask, along, number);
  for (int64_t index = 0, length = extent(array, along); index < length; index++)
    if (selected[index] && judge(values[index], found.element))
      found = {values[index], number, index};
}

// `along` may be NO_AXIS.
template <typename Judge>
SHARED void locate(Descriptor &result, const Descriptor &array, int along, const Descriptor *mask, Judge judge,
                   Source source) {
  require_conforming(array, mask, source);
  int64_t kind = result.element_size;
  if (along != NO_AXIS) {
    place_without_axis(result, array, along);
    for (int64_t number = 0, lines = line_count(array, along); number < lines; number++) {
      Found found;
      search_line(found, array, mask, along, number, judge);
      store_integer(result.base + number * kind, kind, found.element ? found.index + 1 : 0);
    }
    return;
  }
  Found found;
  for (int64_t number = 0, lines = line_count(array, 0); number < lines; number++)
    search_line(found, array, mask, 0, number, judge);
  place_vector(result, array.rank);
  store_integer(result.base, kind, found.element ? found.index + 1 : 0);
  for (int axis = 1; axis < array.rank; axis++) {
    store_integer(result.base + axis * kind, kind, found.element ? found.line % extent(array, axis) + 1 : 0);
    found.line = found.element ? found.line / extent(array, axis) : 0;
  }
}

// Stands for the type of strings of any length.
struct String {};

// A NaN counts only if there is nothing else.
template <typename T, bool is_maximum> struct IsExtreme {
  bool is_back;
  int64_t bytes;

  INLINE bool operator()(const char *element, const char *best) const {
    if (!best)
      return true;
    if constexpr (__is_same(T, String))
      return beats(compare_strings(element, best, bytes, bytes), 0);
    else
      return real::is_nan(as<T>(best)) ? is_back || !real::is_nan(as<T>(element)) : beats(as<T>(element), as<T>(best));
  }

  template <typename Key> INLINE bool beats(Key key, Key old) const {
    return key == old ? is_back : is_maximum ? key > old : key < old;
  }
};

template <bool is_maximum>
INLINE void locate_extreme(Descriptor &result, const Descriptor &array, int along, const Descriptor *mask, bool is_back,
                           Source source) {
  auto run = [&](auto zero) {
    locate(result, array, along, mask, IsExtreme<decltype(zero), is_maximum>{is_back, array.element_size}, source);
  };
  if (array.type == CHARACTER_1)
    return run(String());
  source.require(with_ordered_type(array, run), UNUSUAL_KIND);
}

#define EXTREME(name, T, is_maximum)                                                                                   \
  ENTRY(void, name)(Descriptor & result, const Descriptor &array, int, const char *file, int line,                     \
                    const Descriptor *mask, bool is_back) {                                                            \
    locate(result, array, NO_AXIS, mask, IsExtreme<T, is_maximum>{is_back, array.element_size}, {file, line});         \
  }

#define EXTREMES(Kind, T) EXTREME(Maxloc##Kind, T, true) EXTREME(Minloc##Kind, T, false)

EACH_INTEGER(EXTREMES)
EACH_REAL(EXTREMES)
EXTREMES(Character, String)

INLINE_ENTRY(void, MaxlocDim)(Descriptor &result, const Descriptor &array, int, int dim, const char *file, int line,
                              const Descriptor *mask, bool is_back) {
  locate_extreme<true>(result, array, axis_of(array, dim, {file, line}), mask, is_back, {file, line});
}

INLINE_ENTRY(void, MinlocDim)(Descriptor &result, const Descriptor &array, int, int dim, const char *file, int line,
                              const Descriptor *mask, bool is_back) {
  locate_extreme<false>(result, array, axis_of(array, dim, {file, line}), mask, is_back, {file, line});
}

template <typename T, typename Compared> struct IsEqual {
  Compared wanted;
  bool is_back;

  INLINE bool operator()(const char *element, const char *found) const {
    return (is_back || !found) && Compared(as<T>(element)) == wanted;
  }
};

INLINE void find(Descriptor &result, const Descriptor &array, const Descriptor &value, int along,
                 const Descriptor *mask, bool is_back, Source source) {
  const char *wanted = value.base;
  int64_t bytes = array.element_size, wanted_bytes = value.element_size;
  if (array.type == CHARACTER_1)
    return locate(
        result, array, along, mask,
        [=](const char *element, const char *found) {
          return (is_back || !found) && compare_strings(element, wanted, bytes, wanted_bytes) == 0;
        },
        source);
  if (is_logical(array))
    return locate(
        result, array, along, mask,
        [=](const char *element, const char *found) {
          return (is_back || !found) && !load_integer(element, bytes) == !load_integer(wanted, wanted_bytes);
        },
        source);
  bool is_known = false;
  with_numeric_type(array, [&](auto zero) {
    is_known = with_numeric_type(value, [&](auto other) {
      using Compared = typename Joint<decltype(zero), decltype(other)>::Type;
      locate(result, array, along, mask,
             IsEqual<decltype(zero), Compared>{Compared(as<decltype(other)>(wanted)), is_back}, source);
    });
  });
  source.require(is_known, UNUSUAL_KIND);
}

INLINE_ENTRY(void, Findloc)(Descriptor &result, const Descriptor &array, const Descriptor &value, int, const char *file,
                            int line, const Descriptor *mask, bool is_back) {
  find(result, array, value, NO_AXIS, mask, is_back, {file, line});
}

INLINE_ENTRY(void, FindlocDim)(Descriptor &result, const Descriptor &array, const Descriptor &value, int, int dim,
                               const char *file, int line, const Descriptor *mask, bool is_back) {
  find(result, array, value, axis_of(array, dim, {file, line}), mask, is_back, {file, line});
}
