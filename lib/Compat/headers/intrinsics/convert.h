// CUDA's conversions from floating point to integers, which saturate. HIP's
// functions of these names are casts, and so undefined out of range.

#ifndef WAVELIFT_CONVERT_H
#define WAVELIFT_CONVERT_H

#include "fallback.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

#include <math.h>

namespace wavelift {
namespace detail {

template <rounding R> WAVELIFT_HOST_DEVICE float integral(float x) {
  return R == rounding::rn   ? ::rintf(x)
         : R == rounding::rz ? ::truncf(x)
         : R == rounding::rd ? ::floorf(x)
                             : ::ceilf(x);
}

template <rounding R> WAVELIFT_HOST_DEVICE double integral(double x) {
  return R == rounding::rn   ? ::rint(x)
         : R == rounding::rz ? ::trunc(x)
         : R == rounding::rd ? ::floor(x)
                             : ::ceil(x);
}

template <class Int> WAVELIFT_HOST_DEVICE constexpr Int highest() {
  return Int(~0ull >> (64 - 8 * sizeof(Int) + std::is_signed<Int>::value));
}
template <class Int> WAVELIFT_HOST_DEVICE constexpr Int lowest() { return Int(~highest<Int>()); }

/// A NaN gives zero, or just the top bit if either type has 64 bits.
template <class Int, rounding R, class Real> WAVELIFT_HOST_DEVICE Int to_integer(Real x) {
  if (x != x)
    return sizeof(Real) == 8 || sizeof(Int) == 8 ? Int(1ull << (8 * sizeof(Int) - 1)) : Int(0);
  x = integral<R>(x);
  return x >= Real(highest<Int>())  ? highest<Int>()
         : x <= Real(lowest<Int>()) ? lowest<Int>()
                                    : Int(x);
}

} // namespace detail
} // namespace wavelift

#if defined(__HIP__)

#define __float2int_rn wavelift_float2int_rn
#define __float2int_rz wavelift_float2int_rz
#define __float2int_rd wavelift_float2int_rd
#define __float2int_ru wavelift_float2int_ru
#define __float2uint_rn wavelift_float2uint_rn
#define __float2uint_rz wavelift_float2uint_rz
#define __float2uint_rd wavelift_float2uint_rd
#define __float2uint_ru wavelift_float2uint_ru
#define __float2ll_rn wavelift_float2ll_rn
#define __float2ll_rz wavelift_float2ll_rz
#define __float2ll_rd wavelift_float2ll_rd
#define __float2ll_ru wavelift_float2ll_ru
#define __float2ull_rn wavelift_float2ull_rn
#define __float2ull_rz wavelift_float2ull_rz
#define __float2ull_rd wavelift_float2ull_rd
#define __float2ull_ru wavelift_float2ull_ru
#define __double2int_rn wavelift_double2int_rn
#define __double2int_rz wavelift_double2int_rz
#define __double2int_rd wavelift_double2int_rd
#define __double2int_ru wavelift_double2int_ru
#define __double2uint_rn wavelift_double2uint_rn
#define __double2uint_rz wavelift_double2uint_rz
#define __double2uint_rd wavelift_double2uint_rd
#define __double2uint_ru wavelift_double2uint_ru
#define __double2ll_rn wavelift_double2ll_rn
#define __double2ll_rz wavelift_double2ll_rz
#define __double2ll_rd wavelift_double2ll_rd
#define __double2ll_ru wavelift_double2ll_ru
#define __double2ull_rn wavelift_double2ull_rn
#define __double2ull_rz wavelift_double2ull_rz
#define __double2ull_rd wavelift_double2ull_rd
#define __double2ull_ru wavelift_double2ull_ru

#define WAVELIFT_CONVERT(From, name, To, mode)                                                     \
  WAVELIFT_FALLBACK To __##From##2##name##_##mode(From x) {                                        \
    return wavelift::detail::to_integer<To, wavelift::rounding::mode>(x);                          \
  }

#define WAVELIFT_CONVERT_MODE(From, mode)                                                          \
  WAVELIFT_CONVERT(From, int, int, mode)                                                           \
  WAVELIFT_CONVERT(From, uint, unsigned, mode)                                                     \
  WAVELIFT_CONVERT(From, ll, long long, mode)                                                      \
  WAVELIFT_CONVERT(From, ull, unsigned long long, mode)

WAVELIFT_CONVERT_MODE(float, rn)
WAVELIFT_CONVERT_MODE(float, rz)
WAVELIFT_CONVERT_MODE(float, rd)
WAVELIFT_CONVERT_MODE(float, ru)
WAVELIFT_CONVERT_MODE(double, rn)
WAVELIFT_CONVERT_MODE(double, rz)
WAVELIFT_CONVERT_MODE(double, rd)
WAVELIFT_CONVERT_MODE(double, ru)

#undef WAVELIFT_CONVERT
#undef WAVELIFT_CONVERT_MODE

// HIP's lets a NaN and a negative zero through.
#define __saturatef wavelift_saturatef
WAVELIFT_FALLBACK float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

#endif
#endif
#endif
