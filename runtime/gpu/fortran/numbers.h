// The elemental intrinsics of reals that flang does not expand.
#pragma once

#include "reals.h"

namespace real {

// The sign of a zero remainder is the host's, which has another rule for whole numbers.
template <typename T> INLINE bool is_whole(T x) { return abs(x) < T(0x1p63) && x == T(int64_t(x)); }

template <typename T> INLINE T mod(T x, T period, Source source) {
  source.require(period != 0, "the second argument of mod or modulo is zero");
  T rest = fmod(x, period);
  return rest == 0 && x == 0 && is_whole(period) ? -T(0) : rest;
}

template <typename T> INLINE T modulo(T x, T period, Source source) {
  T rest = mod(x, period, source);
  if (is_infinite(period))
    return not_a_number<T>;
  if (rest == 0 && is_whole(x) && is_whole(period))
    return with_sign(rest, period);
  return (x < 0) == (period < 0) ? rest : rest == 0 ? -rest : rest + period;
}

// Of a finite number other than zero: the power of two by which it is between a half and one.
template <typename T> INLINE int binary_exponent(T x) {
  bool is_subnormal = abs(x) < tiny<double>;
  uint64_t bits = __builtin_bit_cast(uint64_t, is_subnormal ? double(x) * 0x1p64 : double(x));
  return int(bits >> 52 & 0x7ff) - 1022 - (is_subnormal ? 64 : 0);
}

template <typename Result, typename T> INLINE Result exponent(T x) {
  return !is_finite(x) ? huge<Result> : x == 0 ? 0 : binary_exponent(x);
}

template <typename T> INLINE T scale(T x, int64_t power) {
  constexpr int64_t beyond_range = 1 << 14;
  return ldexp(x, greater(lesser(power, beyond_range), -beyond_range));
}

template <typename T> INLINE T fraction(T x) {
  return !is_finite(x) ? not_a_number<T> : x == 0 ? x : scale(x, -binary_exponent(x));
}

template <typename T> INLINE T spacing(T x) {
  if (!is_finite(x))
    return not_a_number<T>;
  return x == 0 ? tiny<T> : greater(scale(T(1), binary_exponent(x) - digits<T>), tiny<T>);
}

// From 20 on, where `erfc` nears underflow, eight terms of the asymptotic series are exact to the last bit.
inline double erfc_scaled(double x) {
  if (!(x >= 20)) {
    double square = x * x;
    return is_finite(square) ? exp(square) * (1 + __builtin_fma(x, x, -square)) * erfc(x) : square;
  }
  constexpr double inverse_root_of_pi = 0.5641895835477563;
  double term = 1, sum = 1;
  for (int order = 1; order <= 8; order++)
    sum += term *= -(order - 0.5) / x / x;
  return sum * inverse_root_of_pi / x;
}

} // namespace real

// By repeated squaring.
template <typename T> INLINE T natural_power(T base, uint64_t power) {
  T result = 1;
  for (bool is_first = true; power; power >>= 1) {
    if (power & 1)
      result = is_first ? base : result * base, is_first = false;
    if (power > 1)
      base = base * base;
  }
  return result;
}

INLINE uint64_t magnitude(int64_t power) { return power < 0 ? -uint64_t(power) : power; }

#define OF_KIND(kind, T)                                                                                               \
  ENTRY(T, ModReal##kind)(T x, T period, const char *file, int line) { return real::mod(x, period, {file, line}); }    \
  ENTRY(T, ModuloReal##kind)(T x, T period, const char *file, int line) {                                              \
    return real::modulo(x, period, {file, line});                                                                      \
  }                                                                                                                    \
  ENTRY(int32_t, Exponent##kind##_4)(T x) { return real::exponent<int32_t>(x); }                                       \
  ENTRY(int64_t, Exponent##kind##_8)(T x) { return real::exponent<int64_t>(x); }                                       \
  ENTRY(T, Fraction##kind)(T x) { return real::fraction(x); }                                                          \
  ENTRY(T, Scale##kind)(T x, int64_t power) { return real::scale(x, power); }                                          \
  ENTRY(T, SetExponent##kind)(T x, int64_t power) { return real::scale(real::fraction(x), power); }                    \
  ENTRY(T, Spacing##kind)(T x) { return real::spacing(x); }                                                            \
  ENTRY(T, RRSpacing##kind)(T x) { return real::scale(real::abs(real::fraction(x)), real::digits<T>); }                \
  ENTRY(T, ErfcScaled##kind)(T x) { return real::erfc_scaled(x); }                                                     \
  ENTRY(T, FPow##kind##k)(T x, int64_t power) {                                                                        \
    T product = natural_power(x, magnitude(power));                                                                    \
    return power < 0 ? 1 / product : product;                                                                          \
  }

OF_KIND(4, float)
OF_KIND(8, double)

// flang signals exceptions beside `nearest` and some functions of `ieee_arithmetic`. A GPU keeps no flags, and a
// kernel that asks for them does not compile.
ENTRY(uint32_t, MapException)(uint32_t exceptions) { return exceptions; }
ENTRY(void, feraiseexcept)(uint32_t) {}
