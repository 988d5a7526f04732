// Real and complex numbers, and the vendor's functions of them.
#pragma once

#include "arrays.h"

#ifdef __NVPTX__
#define OF_FLOAT(name) __nv_##name##f
#define OF_DOUBLE(name) __nv_##name
#else
#define OF_FLOAT(name) __ocml_##name##_f32
#define OF_DOUBLE(name) __ocml_##name##_f64
#endif

#define UNARY(name)                                                                                                    \
  extern "C" float OF_FLOAT(name)(float);                                                                              \
  extern "C" double OF_DOUBLE(name)(double);                                                                           \
  INLINE float name(float x) { return OF_FLOAT(name)(x); }                                                             \
  INLINE double name(double x) { return OF_DOUBLE(name)(x); }

#define BINARY(name, First, Second)                                                                                    \
  extern "C" float OF_FLOAT(name)(float, First);                                                                       \
  extern "C" double OF_DOUBLE(name)(double, Second);                                                                   \
  INLINE float name(float x, First y) { return OF_FLOAT(name)(x, y); }                                                 \
  INLINE double name(double x, Second y) { return OF_DOUBLE(name)(x, y); }

namespace real {

UNARY(asinh)
UNARY(cos)
UNARY(cosh)
UNARY(erfc)
UNARY(exp)
UNARY(log)
UNARY(log1p)
UNARY(sin)
UNARY(sinh)
UNARY(tanh)
BINARY(atan2, float, double)
BINARY(fmod, float, double)
BINARY(hypot, float, double)
BINARY(ldexp, int, int)

template <typename T> INLINE T abs(T x) { return __builtin_elementwise_abs(x); }
template <typename T> INLINE T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <typename T> INLINE T with_sign(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }
template <typename T> INLINE bool is_nan(T x) { return x != x; }
template <typename T> INLINE bool is_infinite(T x) { return __builtin_isinf(x); }
template <typename T> INLINE bool is_finite(T x) { return __builtin_isfinite(x); }

template <typename T> constexpr T infinity = __builtin_inf();
template <typename T> constexpr T not_a_number = __builtin_nan("");
template <typename T> constexpr int digits = sizeof(T) == 4 ? __FLT_MANT_DIG__ : __DBL_MANT_DIG__;
template <typename T> constexpr T tiny = sizeof(T) == 4 ? __FLT_MIN__ : __DBL_MIN__;

} // namespace real

// Fortran's `huge`.
template <typename T> constexpr T huge = T(~0ull >> (65 - 8 * sizeof(T)));
template <> inline constexpr float huge<float> = __FLT_MAX__;
template <> inline constexpr double huge<double> = __DBL_MAX__;

template <typename T> constexpr bool is_real = T(0.5) != 0;

template <typename T> struct Complex {
  T re, im;

  INLINE Complex(T re = 0, T im = 0) : re(re), im(im) {}
  template <typename Other> INLINE Complex(Complex<Other> other) : re(other.re), im(other.im) {}

  friend INLINE Complex operator+(Complex x, Complex y) { return {x.re + y.re, x.im + y.im}; }
  friend INLINE Complex operator-(Complex x, Complex y) { return {x.re - y.re, x.im - y.im}; }
  friend INLINE bool operator==(Complex x, Complex y) { return x.re == y.re && x.im == y.im; }
  friend INLINE Complex operator*(Complex x, Complex y) {
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
  }
};

// The type in which Fortran compares or multiplies numbers of two types.
template <typename X, typename Y> struct Joint {
  using Type = decltype(true ? X() : Y());
};
template <typename X, typename Y> struct Joint<Complex<X>, Y> {
  using Type = Complex<typename Joint<X, Y>::Type>;
};
template <typename X, typename Y> struct Joint<X, Complex<Y>> : Joint<Complex<X>, Y> {};
template <typename X, typename Y> struct Joint<Complex<X>, Complex<Y>> : Joint<Complex<X>, Y> {};

template <typename T> INLINE T conjugate(T x) { return x; }
template <typename T> INLINE Complex<T> conjugate(Complex<T> z) { return {z.re, -z.im}; }

// These call `visit` with a zero of an array's type, and return false for a type that is not among theirs.
template <typename Visit> INLINE bool with_integer_type(const Descriptor &array, Visit visit) {
  switch (array.type) {
  case INTEGER_1:
    return visit(int8_t()), true;
  case INTEGER_2:
    return visit(int16_t()), true;
  case INTEGER_4:
    return visit(int32_t()), true;
  case INTEGER_8:
    return visit(int64_t()), true;
  default:
    return false;
  }
}

template <typename Visit> INLINE bool with_real_type(const Descriptor &array, Visit visit) {
  return array.type == REAL_4 ? (visit(float()), true) : array.type == REAL_8 && (visit(double()), true);
}

template <typename Visit> INLINE bool with_ordered_type(const Descriptor &array, Visit visit) {
  return with_real_type(array, visit) || with_integer_type(array, visit);
}

template <typename Visit> INLINE bool with_numeric_type(const Descriptor &array, Visit visit) {
  if (array.type == COMPLEX_4)
    return visit(Complex<float>()), true;
  return array.type == COMPLEX_8 ? (visit(Complex<double>()), true) : with_ordered_type(array, visit);
}

constexpr const char *UNUSUAL_KIND = "a GPU's kernel cannot apply this intrinsic to an array of this kind";

// Apply a macro to the name of a kind in flang's entry points, and its type.
#define EACH_INTEGER(APPLY)                                                                                            \
  APPLY(Integer1, int8_t) APPLY(Integer2, int16_t) APPLY(Integer4, int32_t) APPLY(Integer8, int64_t)
#define EACH_REAL(APPLY) APPLY(Real4, float) APPLY(Real8, double)
#define EACH_COMPLEX(APPLY) APPLY(Complex4, Complex<float>) APPLY(Complex8, Complex<double>)
