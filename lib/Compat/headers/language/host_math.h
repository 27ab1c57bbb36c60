// The functions beyond <math.h> that nvcc offers to host code too. HIP has them
// on the device only, and there computes a float argument in double.

#ifndef WAVELIFT_HOST_MATH_H
#define WAVELIFT_HOST_MATH_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>
#include <math.h>
#include <type_traits>

// Templates, so that they yield to those of a newer C library.
#define WAVELIFT_HOST_MATH(name, ...)                                                              \
  template <class = void> inline double name(double x) { return __VA_ARGS__; }                     \
  template <class = void> inline float name##f(float x) { return float(name(double(x))); }         \
  template <class T, typename std::enable_if<std::is_same<T, float>::value, int>::type = 0>        \
  inline float name(T x) {                                                                         \
    return name##f(x);                                                                             \
  }

namespace wavelift {
namespace host_math {

/// sin(pi * (x + quarters / 2)), exact at multiples of a half.
inline double sine_of_turns(double x, int quarters) {
  int turns = 0;
  const double angle = ::remquo(x, 0.5, &turns) * 3.14159265358979323846;
  turns = (turns + quarters) & 3;
  const double value = turns & 1 ? ::cos(angle) : ::sin(angle);
  return turns & 2 ? 0 - value : value;
}

/// Inverts `f`, which is monotonic on [0, 30], by bisection on the bits.
inline double invert(double (*f)(double), double y, bool rising) {
  unsigned long long low = 0, high = 0x403e000000000000;
  double x = 0;
  while (low < high) {
    const unsigned long long middle = low + (high - low) / 2;
    __builtin_memcpy(&x, &middle, sizeof x);
    if (rising ? f(x) < y : f(x) > y)
      low = middle + 1;
    else
      high = middle;
  }
  __builtin_memcpy(&x, &low, sizeof x);
  return x;
}

inline double inverse_erfc(double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
  if (y > 1) return -inverse_erfc(2 - y);
  return y > 0.5 ? invert(::erf, 1 - y, true) : invert(::erfc, y, false);
}

inline double inverse_erf(double y) {
  const double size = ::fabs(y);
  return ::copysign(size < 0.5 ? invert(::erf, size, true) : inverse_erfc(1 - size), y);
}

/// exp(x * x) * erfc(x), by its continued fraction where the factors overflow.
inline double scaled_erfc(double x) {
  if (!(x > 4)) return ::exp(x * x) * ::erfc(x);
  double fraction = x;
  for (int term = 40; term > 0; --term)
    fraction = x + 0.5 * term / fraction;
  return 0.56418958354775628695 / fraction;
}

} // namespace host_math
} // namespace wavelift

WAVELIFT_HOST_MATH(rsqrt, 1 / ::sqrt(x))
WAVELIFT_HOST_MATH(rcbrt, 1 / ::cbrt(x))
WAVELIFT_HOST_MATH(sinpi, wavelift::host_math::sine_of_turns(x, 0))
WAVELIFT_HOST_MATH(cospi, wavelift::host_math::sine_of_turns(x, 1))
WAVELIFT_HOST_MATH(erfinv, wavelift::host_math::inverse_erf(x))
WAVELIFT_HOST_MATH(erfcinv, wavelift::host_math::inverse_erfc(x))
WAVELIFT_HOST_MATH(erfcx, wavelift::host_math::scaled_erfc(x))
WAVELIFT_HOST_MATH(normcdf, 0.5 * ::erfc(x * -0.70710678118654752440))
WAVELIFT_HOST_MATH(normcdfinv, -1.41421356237309504880 * erfcinv(2 * x))
#undef WAVELIFT_HOST_MATH

template <class T> inline void sincospi(double x, T *sine, T *cosine) {
  *sine = T(sinpi(x));
  *cosine = T(cospi(x));
}
template <class = void> inline void sincospif(float x, float *sine, float *cosine) {
  sincospi(double(x), sine, cosine);
}

// These overloads for float are missing on the device too.
#define WAVELIFT_FLOAT_FORM(name)                                                                  \
  template <class T, typename std::enable_if<std::is_same<T, float>::value, int>::type = 0>        \
  __device__ inline float name(T x) {                                                              \
    return name##f(x);                                                                             \
  }
WAVELIFT_FLOAT_FORM(rsqrt)
WAVELIFT_FLOAT_FORM(rcbrt)
WAVELIFT_FLOAT_FORM(sinpi)
WAVELIFT_FLOAT_FORM(cospi)
WAVELIFT_FLOAT_FORM(exp10)
WAVELIFT_FLOAT_FORM(erfinv)
WAVELIFT_FLOAT_FORM(erfcinv)
WAVELIFT_FLOAT_FORM(erfcx)
WAVELIFT_FLOAT_FORM(normcdf)
WAVELIFT_FLOAT_FORM(normcdfinv)
WAVELIFT_FLOAT_FORM(j0)
WAVELIFT_FLOAT_FORM(j1)
WAVELIFT_FLOAT_FORM(y0)
WAVELIFT_FLOAT_FORM(y1)
WAVELIFT_FLOAT_FORM(cyl_bessel_i0)
WAVELIFT_FLOAT_FORM(cyl_bessel_i1)
#undef WAVELIFT_FLOAT_FORM

template <class = void>
__host__ __device__ inline void sincos(float x, float *sine, float *cosine) {
  sincosf(x, sine, cosine);
}
template <class = void> __device__ inline void sincospi(float x, float *sine, float *cosine) {
  sincospif(x, sine, cosine);
}

#endif
#endif
