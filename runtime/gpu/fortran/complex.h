// The functions of complex numbers. `omp-gpu-complex` sends calls here, with each number as its two parts.
#pragma once

#include "numbers.h"

namespace complex {

using namespace real;

template <typename T> INLINE Complex<T> times_i(Complex<T> z) { return {-z.im, z.re}; }
template <typename T> INLINE Complex<T> over_i(Complex<T> z) { return {z.im, -z.re}; }

// Smith's method, which overflows only near the ends of the range.
template <typename T> INLINE Complex<T> cdiv(Complex<T> x, Complex<T> y) {
  if (y == T(0))
    return {x.re / y.re, x.im / y.re};
  if (abs(y.re) < abs(y.im))
    x = over_i(x), y = over_i(y);
  T shrink = abs(y.re) > huge<T> / 2 || greater(abs(x.re), abs(x.im)) > huge<T> / 2 ? 0.5 : 1;
  x = {x.re * shrink, x.im * shrink}, y = {y.re * shrink, y.im * shrink};
  T ratio = y.im / y.re, denominator = y.re + y.im * ratio;
  return {(x.re + x.im * ratio) / denominator, (x.im - x.re * ratio) / denominator};
}

template <typename T> INLINE Complex<T> csqrt(Complex<T> z) {
  if (is_infinite(z.im))
    return {infinity<T>, z.im};
  if (z == T(0))
    return {0, z.im};
  T largest = greater(abs(z.re), abs(z.im));
  // The root of the factor is exact.
  T factor = largest > huge<T> / 4 ? 0.25 : largest < tiny<T> * 4 ? 0x1p60 : 1;
  T larger = sqrt((abs(z.re * factor) + hypot(z.re * factor, z.im * factor)) / 2) / sqrt(factor);
  T smaller = abs(z.im) / (2 * larger);
  return z.re >= 0 ? Complex<T>{larger, with_sign(smaller, z.im)} : Complex<T>{smaller, with_sign(larger, z.im)};
}

// A zero part stays zero, whatever the other does.
template <typename T> INLINE T product(T factor, T zero_or_more) {
  return zero_or_more == 0 && !is_finite(factor) ? zero_or_more * with_sign(T(1), factor) : factor * zero_or_more;
}

template <typename T> INLINE Complex<T> cexp(Complex<T> z) {
  T length = exp(z.re);
  if (length == 0 && !is_finite(z.im))
    return {0, 0};
  // The length may overflow though both parts fit.
  T half = is_infinite(length) ? exp(z.re / 2) : 1;
  length = is_infinite(length) ? half : length;
  return {length * cos(z.im) * half, product(half, product(length, sin(z.im)))};
}

template <typename T> INLINE Complex<T> clog(Complex<T> z) {
  T larger = greater(abs(z.re), abs(z.im)), smaller = lesser(abs(z.re), abs(z.im));
  bool is_near_one = larger > T(0.5) && larger < 2;
  T halved = larger > huge<T> / 2 ? 0.5 : 1;
  T length = is_near_one ? log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2
                         : log(hypot(z.re * halved, z.im * halved)) - log(halved);
  return {length, atan2(z.im, z.re)};
}

template <typename T> INLINE Complex<T> cpow(Complex<T> z, Complex<T> power) { return cexp(power * clog(z)); }

template <typename T> INLINE Complex<T> cpowi(Complex<T> z, int64_t power) {
  Complex<T> product = natural_power(z, magnitude(power));
  return power < 0 ? cdiv<T>(1, product) : product;
}

template <typename T> INLINE Complex<T> csinh(Complex<T> z) {
  return {sinh(z.re) * cos(z.im), product(cosh(z.re), sin(z.im))};
}

template <typename T> INLINE Complex<T> ccosh(Complex<T> z) {
  return {cosh(z.re) * cos(z.im), product(sinh(z.re), sin(z.im))};
}

template <typename T> INLINE Complex<T> ctanh(Complex<T> z) {
  T sine = sin(z.im), cosine = cos(z.im);
  if (abs(z.re) > 40)
    return {with_sign(T(1), z.re), 4 * sine * cosine * exp(-2 * abs(z.re))};
  T odd = sinh(z.re), denominator = odd * odd + cosine * cosine;
  return {odd * cosh(z.re) / denominator, sine * cosine / denominator};
}

template <typename T> INLINE Complex<T> csin(Complex<T> z) { return over_i(csinh(times_i(z))); }
template <typename T> INLINE Complex<T> ccos(Complex<T> z) { return ccosh(times_i(z)); }
template <typename T> INLINE Complex<T> ctan(Complex<T> z) { return over_i(ctanh(times_i(z))); }

// The next three follow Kahan, "Branch Cuts for Complex Elementary Functions".
template <typename T> INLINE Complex<T> casin(Complex<T> z) {
  Complex<T> below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
  return {atan2(z.re, (below * above).re), asinh((conjugate(below) * above).im)};
}

template <typename T> INLINE Complex<T> cacos(Complex<T> z) {
  Complex<T> below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
  return {2 * atan2(below.re, above.re), asinh((conjugate(above) * below).im)};
}

template <typename T> INLINE Complex<T> cacosh(Complex<T> z) {
  Complex<T> below = csqrt<T>({z.re - 1, z.im}), above = csqrt<T>({z.re + 1, z.im});
  return {asinh((conjugate(below) * above).re), 2 * atan2(below.im, above.re)};
}

template <typename T> INLINE Complex<T> catanh(Complex<T> z) {
  T x = abs(z.re), distance = hypot(1 - x, z.im);
  T re = log1p(4 * (x / distance) / distance) / 4;
  return {with_sign(re, z.re), atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

template <typename T> INLINE Complex<T> casinh(Complex<T> z) { return times_i(casin(over_i(z))); }
template <typename T> INLINE Complex<T> catan(Complex<T> z) { return over_i(catanh(times_i(z))); }

// Of all that holds two numbers, only a vector is returned alike on both vendors' GPUs.
template <typename T> using Pair __attribute__((ext_vector_type(2))) = T;
template <typename T> INLINE Pair<T> pair(Complex<T> z) { return {z.re, z.im}; }

#define OF_ONE(name, bits, T)                                                                                          \
  extern "C" Pair<T> offload_opt_gpu_##name##_f##bits(T re, T im) { return pair(name<T>({re, im})); }

#define OF_TWO(name, bits, T)                                                                                          \
  extern "C" Pair<T> offload_opt_gpu_##name##_f##bits(T re, T im, T other_re, T other_im) {                            \
    return pair(name<T>({re, im}, {other_re, other_im}));                                                              \
  }

#define OF_WIDTH(bits, T)                                                                                              \
  OF_ONE(csqrt, bits, T)                                                                                               \
  OF_ONE(cexp, bits, T)                                                                                                \
  OF_ONE(clog, bits, T)                                                                                                \
  OF_ONE(csin, bits, T)                                                                                                \
  OF_ONE(ccos, bits, T)                                                                                                \
  OF_ONE(ctan, bits, T)                                                                                                \
  OF_ONE(csinh, bits, T)                                                                                               \
  OF_ONE(ccosh, bits, T)                                                                                               \
  OF_ONE(ctanh, bits, T)                                                                                               \
  OF_ONE(casin, bits, T)                                                                                               \
  OF_ONE(cacos, bits, T)                                                                                               \
  OF_ONE(catan, bits, T)                                                                                               \
  OF_ONE(casinh, bits, T)                                                                                              \
  OF_ONE(cacosh, bits, T)                                                                                              \
  OF_ONE(catanh, bits, T)                                                                                              \
  OF_TWO(cdiv, bits, T)                                                                                                \
  OF_TWO(cpow, bits, T)                                                                                                \
  extern "C" T offload_opt_gpu_cabs_f##bits(T re, T im) { return hypot(re, im); }                                      \
  extern "C" Pair<T> offload_opt_gpu_cpowi_f##bits(T re, T im, int32_t power) {                                        \
    return pair(cpowi<T>({re, im}, power));                                                                            \
  }                                                                                                                    \
  extern "C" Pair<T> offload_opt_gpu_cpowk_f##bits(T re, T im, int64_t power) {                                        \
    return pair(cpowi<T>({re, im}, power));                                                                            \
  }

OF_WIDTH(32, float)
OF_WIDTH(64, double)

} // namespace complex
