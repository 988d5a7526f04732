// `dot_product` and `matmul`.
#pragma once

#include "reals.h"

// An element of any numeric type that converts to a `T` without loss of a part.
template <typename T> INLINE T load_as(const Descriptor &array, const char *element, Source source) {
  T value = 0;
  auto convert = [&](auto zero) __attribute__((always_inline)) {
    if constexpr (__is_constructible(T, decltype(zero)))
      value = T(as<decltype(zero)>(element));
  };
  source.require(with_numeric_type(array, convert), UNUSUAL_KIND);
  return value;
}

INLINE void require_equal(int64_t extent, int64_t other, Source source) {
  source.require(extent == other, "the arguments of dot_product or matmul do not fit each other");
}

template <typename T> INLINE T dot_product(const Descriptor &x, const Descriptor &y, Source source) {
  require_equal(extent(x, 0), extent(y, 0), source);
  T sum = 0;
  for (int64_t index = 0; index < extent(x, 0); index++)
    sum = sum + conjugate(load_as<T>(x, element(x, index), source)) * load_as<T>(y, element(y, index), source);
  return sum;
}

#define DOT_PRODUCT(Kind, T)                                                                                           \
  ENTRY(T, DotProduct##Kind)(const Descriptor &x, const Descriptor &y, const char *file, int line) {                   \
    return dot_product<T>(x, y, {file, line});                                                                         \
  }

#define COMPLEX_DOT_PRODUCT(Kind, T)                                                                                   \
  ENTRY(void, CppDotProduct##Kind)(T & result, const Descriptor &x, const Descriptor &y, const char *file, int line) { \
    result = dot_product<T>(x, y, {file, line});                                                                       \
  }

EACH_INTEGER(DOT_PRODUCT)
EACH_REAL(DOT_PRODUCT)
EACH_COMPLEX(COMPLEX_DOT_PRODUCT)

// A logical of some kind, whose sum is `.or.` and whose product is `.and.`.
template <typename Bits> struct Logical {
  Bits bits;

  INLINE Logical(bool value) : bits(value) {}
  template <typename Other> INLINE Logical(Logical<Other> other) : bits(other.bits != 0) {}
  friend INLINE Logical operator+(Logical x, Logical y) { return x.bits || y.bits; }
  friend INLINE Logical operator*(Logical x, Logical y) { return x.bits && y.bits; }
};

ENTRY(bool, DotProductLogical)(const Descriptor &x, const Descriptor &y, const char *file, int line) {
  require_equal(extent(x, 0), extent(y, 0), {file, line});
  bool is_any = false;
  for (int64_t index = 0; index < extent(x, 0); index++)
    is_any |= integer_at(x, index) && integer_at(y, index);
  return is_any;
}

template <typename Result, typename X, typename Y>
SHARED void multiply(Descriptor &result, const Descriptor &x, const Descriptor &y, Source source) {
  int along = x.rank - 1;
  int64_t rows = line_count(x, along), columns = line_count(y, 0), length = extent(y, 0);
  require_equal(extent(x, along), length, source);
  set_dimension(result, 0, 1, x.rank == 2 ? rows : columns);
  if (x.rank == 2 && y.rank == 2)
    set_dimension(result, 1, 1, columns);
  place_temporary(result);
  Result *next = (Result *)result.base;
  for (int64_t column = 0; column < columns; column++) {
    for (int64_t row = 0; row < rows; row++) {
      Line left = line(x, along, row), right = line(y, 0, column);
      Result sum = 0;
      for (int64_t index = 0; index < length; index++)
        sum = sum + Result(as<X>(left[index])) * Result(as<Y>(right[index]));
      *next++ = sum;
    }
  }
}

#define MATMUL(Left, X, Right, Y, ...)                                                                                 \
  ENTRY(void, Matmul##Left##Right)(Descriptor & result, const Descriptor &x, const Descriptor &y, const char *file,    \
                                   int line) {                                                                         \
    multiply<__VA_ARGS__, X, Y>(result, x, y, {file, line});                                                           \
  }

#define NUMERIC_MATMUL(Left, X, Right, Y) MATMUL(Left, X, Right, Y, Joint<X, Y>::Type)
#define MATMULS(Left, X)                                                                                               \
  NUMERIC_MATMUL(Left, X, Integer4, int32_t)                                                                           \
  NUMERIC_MATMUL(Left, X, Integer8, int64_t)                                                                           \
  NUMERIC_MATMUL(Left, X, Real4, float)                                                                                \
  NUMERIC_MATMUL(Left, X, Real8, double)                                                                               \
  NUMERIC_MATMUL(Left, X, Complex4, Complex<float>)                                                                    \
  NUMERIC_MATMUL(Left, X, Complex8, Complex<double>)

MATMULS(Integer4, int32_t)
MATMULS(Integer8, int64_t)
EACH_REAL(MATMULS)
EACH_COMPLEX(MATMULS)
NUMERIC_MATMUL(Integer1, int8_t, Integer1, int8_t)
NUMERIC_MATMUL(Integer2, int16_t, Integer2, int16_t)
MATMUL(Logical1, Logical<int8_t>, Logical1, Logical<int8_t>, Logical<int8_t>)
MATMUL(Logical4, Logical<int32_t>, Logical4, Logical<int32_t>, Logical<int32_t>)
