// The overloads of min and max that nvcc declares. With HIP's alone, host code
// converts every argument to int, and device code computes mixed integer types
// in double.

#ifndef WAVELIFT_MINMAX_H
#define WAVELIFT_MINMAX_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>
#include <type_traits>

// The names are in parentheses because some projects have macros of these names.
#define WAVELIFT_MIN_MAX(where, R, A, B)                                                           \
  where inline R(min)(A a, B b) { return (R)a < (R)b ? a : b; }                                    \
  where inline R(max)(A a, B b) { return (R)a > (R)b ? a : b; }

#define WAVELIFT_MIXED_SIGNS(where, T)                                                             \
  WAVELIFT_MIN_MAX(where, unsigned T, T, unsigned T)                                               \
  WAVELIFT_MIN_MAX(where, unsigned T, unsigned T, T)

#define WAVELIFT_FLOATING(R, A, B, suffix)                                                         \
  inline R(min)(A a, B b) { return __builtin_fmin##suffix(a, b); }                                 \
  inline R(max)(A a, B b) { return __builtin_fmax##suffix(a, b); }

#if !__HIP_DEFINE_EXTENDED_HOST_MIN_MAX__
WAVELIFT_MIN_MAX(__host__, unsigned, unsigned, unsigned)
WAVELIFT_MIN_MAX(__host__, long, long, long)
WAVELIFT_MIN_MAX(__host__, unsigned long, unsigned long, unsigned long)
WAVELIFT_MIN_MAX(__host__, long long, long long, long long)
WAVELIFT_MIN_MAX(__host__, unsigned long long, unsigned long long, unsigned long long)
WAVELIFT_FLOATING(float, float, float, f)
WAVELIFT_FLOATING(double, double, double, )
WAVELIFT_FLOATING(double, float, double, )
WAVELIFT_FLOATING(double, double, float, )
#endif

#if !__HIP_DEFINE_MIXED_HOST_MIN_MAX__
WAVELIFT_MIXED_SIGNS(__host__, int)
WAVELIFT_MIXED_SIGNS(__host__, long)
WAVELIFT_MIXED_SIGNS(__host__, long long)
#endif

WAVELIFT_MIXED_SIGNS(__device__, int)
WAVELIFT_MIXED_SIGNS(__device__, long)
WAVELIFT_MIXED_SIGNS(__device__, long long)

// A narrow integer is promoted to int. These templates are more specialised
// than HIP's, and leave calls with two such arguments to it.
#define WAVELIFT_NARROW                                                                            \
  template <class T,                                                                               \
            typename std::enable_if<std::is_integral<T>::value && (sizeof(T) < 4), int>::type = 0> \
  __device__

WAVELIFT_MIN_MAX(WAVELIFT_NARROW, int, T, int)
WAVELIFT_MIN_MAX(WAVELIFT_NARROW, int, int, T)
WAVELIFT_MIN_MAX(WAVELIFT_NARROW, unsigned, T, unsigned)
WAVELIFT_MIN_MAX(WAVELIFT_NARROW, unsigned, unsigned, T)

#undef WAVELIFT_MIN_MAX
#undef WAVELIFT_MIXED_SIGNS
#undef WAVELIFT_FLOATING
#undef WAVELIFT_NARROW

#endif
#endif
