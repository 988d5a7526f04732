// `sum` and its kin, of a whole array or along a dimension.
//
// A reducer has an `Element` type, takes each through `add`, and gives its `result`.
#pragma once

#include "reals.h"

template <typename T> struct Sum {
  using Element = T;
  T result = 0;
  INLINE void add(T value) { result = result + value; }
};

// As on the host, a real product that has come to zero stays so, whatever follows.
template <typename T> struct Product {
  using Element = T;
  T result = 1;
  INLINE void add(T value) { result = __is_floating_point(T) && result == T(0) ? result : result * value; }
};

template <typename T> struct IAll {
  using Element = T;
  T result = -1;
  INLINE void add(T value) { result &= value; }
};

template <typename T> struct IAny {
  using Element = T;
  T result = 0;
  INLINE void add(T value) { result |= value; }
};

template <typename T> struct IParity {
  using Element = T;
  T result = 0;
  INLINE void add(T value) { result ^= value; }
};

// A NaN counts only if there is nothing else.
template <typename T, bool is_maximum> struct Extreme {
  using Element = T;
  T result = !is_maximum ? huge<T> : is_real<T> ? -huge<T> : -huge<T> - 1;
  bool has_any = false;

  INLINE void add(T value) {
    if (!has_any || real::is_nan(result) || (is_maximum ? value > result : value < result))
      result = value;
    has_any = true;
  }
};

template <typename T> using Maxval = Extreme<T, true>;
template <typename T> using Minval = Extreme<T, false>;

// Small and large squares are summed apart, each scaled into range, after Blue. That needs no division.
template <typename T> struct Norm2 {
  using Element = T;
  double small = 0, medium = 0, large = 0;

  INLINE void add(T value) {
    double x = real::abs(value);
    if (sizeof(T) == 8 && x > 0x1p480)
      large += (x * 0x1p-560) * (x * 0x1p-560);
    else if (sizeof(T) == 8 && x < 0x1p-480)
      small += (x * 0x1p600) * (x * 0x1p600);
    else
      medium += x * x;
  }
};

template <typename Reducer> INLINE auto result_of(const Reducer &reducer) { return reducer.result; }

template <typename T> INLINE T result_of(const Norm2<T> &norm) {
  if (norm.large > 0)
    return real::sqrt(norm.large + norm.medium * 0x1p-560 * 0x1p-560) * 0x1p560;
  if (norm.small > 0 && norm.medium < 0x1p-800)
    return real::sqrt(norm.small + norm.medium * 0x1p600 * 0x1p600) * 0x1p-600;
  return real::sqrt(norm.medium);
}

template <typename Reducer>
INLINE void add_line(Reducer &reducer, const Descriptor &array, const Descriptor *mask, int along, int64_t number) {
  Line values = line(array, along, number);
  Mask selected(mask, along, number);
  for (int64_t index = 0, length = extent(array, along); index < length; index++)
    if (selected[index])
      reducer.add(as<typename Reducer::Element>(values[index]));
}

template <typename Reducer> INLINE auto reduce(const Descriptor &array, const Descriptor *mask, Source source) {
  require_conforming(array, mask, source);
  Reducer reducer;
  for (int64_t number = 0, lines = line_count(array, 0); number < lines; number++)
    add_line(reducer, array, mask, 0, number);
  return result_of(reducer);
}

template <typename Reducer>
SHARED void reduce_along(Descriptor &result, const Descriptor &array, int along, const Descriptor *mask,
                         Source source) {
  require_conforming(array, mask, source);
  place_without_axis(result, array, along);
  for (int64_t number = 0, lines = line_count(array, along); number < lines; number++) {
    Reducer reducer;
    add_line(reducer, array, mask, along, number);
    ((typename Reducer::Element *)result.base)[number] = result_of(reducer);
  }
}

#define WHOLE(name, Reducer, T)                                                                                        \
  ENTRY(T, name)(const Descriptor &array, const char *file, int line, int, const Descriptor *mask) {                   \
    return reduce<Reducer<T>>(array, mask, {file, line});                                                              \
  }

#define OF_ORDERED(Kind, T)                                                                                            \
  WHOLE(Sum##Kind, Sum, T)                                                                                             \
  WHOLE(Product##Kind, Product, T) WHOLE(Maxval##Kind, Maxval, T) WHOLE(Minval##Kind, Minval, T)

#define OF_BITS(kind, T) WHOLE(IAll##kind, IAll, T) WHOLE(IAny##kind, IAny, T) WHOLE(IParity##kind, IParity, T)

#define OF_COMPLEX(Kind, T)                                                                                            \
  ENTRY(void, CppSum##Kind)(T & result, const Descriptor &array, const char *file, int line, int,                      \
                            const Descriptor *mask) {                                                                  \
    result = reduce<Sum<T>>(array, mask, {file, line});                                                                \
  }                                                                                                                    \
  ENTRY(void, CppProduct##Kind)(T & result, const Descriptor &array, const char *file, int line, int,                  \
                                const Descriptor *mask) {                                                              \
    result = reduce<Product<T>>(array, mask, {file, line});                                                            \
  }

EACH_INTEGER(OF_ORDERED)
EACH_REAL(OF_ORDERED)
EACH_COMPLEX(OF_COMPLEX)
OF_BITS(1, int8_t)
OF_BITS(2, int16_t)
OF_BITS(4, int32_t)
OF_BITS(8, int64_t)

#define ALONG(Reducer, with_type)                                                                                      \
  INLINE_ENTRY(void, Reducer##Dim)(Descriptor & result, const Descriptor &array, int dim, const char *file, int line,  \
                                   const Descriptor *mask) {                                                           \
    Source source{file, line};                                                                                         \
    int along = axis_of(array, dim, source);                                                                           \
    auto run = [&](auto zero) { reduce_along<Reducer<decltype(zero)>>(result, array, along, mask, source); };          \
    source.require(with_type(array, run), UNUSUAL_KIND);                                                               \
  }

ALONG(Sum, with_numeric_type)
ALONG(Product, with_numeric_type)
ALONG(Maxval, with_ordered_type)
ALONG(Minval, with_ordered_type)
ALONG(IAll, with_integer_type)
ALONG(IAny, with_integer_type)
ALONG(IParity, with_integer_type)

ENTRY(float, Norm2_4)(const Descriptor &array, const char *, int, int) {
  return reduce<Norm2<float>>(array, nullptr, {});
}

ENTRY(double, Norm2_8)(const Descriptor &array, const char *, int, int) {
  return reduce<Norm2<double>>(array, nullptr, {});
}

INLINE_ENTRY(void, Norm2Dim)(Descriptor &result, const Descriptor &array, int dim, const char *file, int line) {
  Source source{file, line};
  int along = axis_of(array, dim, source);
  auto run = [&](auto zero) { reduce_along<Norm2<decltype(zero)>>(result, array, along, nullptr, source); };
  source.require(with_real_type(array, run), UNUSUAL_KIND);
}

// All that logical arrays reduce to follows from how many of their elements are true.
INLINE int64_t count_line(const Descriptor &mask, int along, int64_t number) {
  Mask flags(&mask, along, number);
  int64_t count = 0;
  for (int64_t index = 0; index < extent(mask, along); index++)
    count += flags[index];
  return count;
}

inline int64_t count_true(const Descriptor &mask) {
  int64_t count = 0;
  for (int64_t number = 0, lines = line_count(mask, 0); number < lines; number++)
    count += count_line(mask, 0, number);
  return count;
}

// `answer` gets the count of a line, and its length.
template <typename Answer>
INLINE void count_along(Descriptor &result, const Descriptor &mask, int dim, Source source, Answer answer) {
  int along = axis_of(mask, dim, source);
  place_without_axis(result, mask, along);
  for (int64_t number = 0, lines = line_count(mask, along); number < lines; number++)
    store_integer(result.base + number * result.element_size, result.element_size,
                  answer(count_line(mask, along, number), extent(mask, along)));
}

ENTRY(int64_t, Count)(const Descriptor &mask, const char *, int, int) { return count_true(mask); }
ENTRY(bool, All)(const Descriptor &mask, const char *, int, int) { return count_true(mask) == size(mask); }
ENTRY(bool, Any)(const Descriptor &mask, const char *, int, int) { return count_true(mask) > 0; }
ENTRY(bool, Parity)(const Descriptor &mask, const char *, int, int) { return count_true(mask) % 2; }

ENTRY(void, CountDim)(Descriptor &result, const Descriptor &mask, int dim, int, const char *file, int line) {
  count_along(result, mask, dim, {file, line}, [](int64_t count, int64_t) { return count; });
}

ENTRY(void, AllDim)(Descriptor &result, const Descriptor &mask, int dim, const char *file, int line) {
  count_along(result, mask, dim, {file, line}, [](int64_t count, int64_t length) { return count == length; });
}

ENTRY(void, AnyDim)(Descriptor &result, const Descriptor &mask, int dim, const char *file, int line) {
  count_along(result, mask, dim, {file, line}, [](int64_t count, int64_t) { return count > 0; });
}

ENTRY(void, ParityDim)(Descriptor &result, const Descriptor &mask, int dim, const char *file, int line) {
  count_along(result, mask, dim, {file, line}, [](int64_t count, int64_t) { return count % 2; });
}
