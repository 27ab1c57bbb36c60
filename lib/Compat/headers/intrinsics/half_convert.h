// CUDA's conversions to and from half and bfloat16. HIP lacks most of them for
// bfloat16, and for half it ignores the rounding mode and does not saturate.

#ifndef WAVELIFT_HALF_CONVERT_H
#define WAVELIFT_HALF_CONVERT_H

#include "convert.h"
#include "narrow_float.h"

#if defined(__HIP__)

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define __half2short_rn wavelift_half2short_rn
#define __half2short_rz wavelift_half2short_rz
#define __half2short_rd wavelift_half2short_rd
#define __half2short_ru wavelift_half2short_ru
#define __half2ushort_rn wavelift_half2ushort_rn
#define __half2ushort_rz wavelift_half2ushort_rz
#define __half2ushort_rd wavelift_half2ushort_rd
#define __half2ushort_ru wavelift_half2ushort_ru
#define __half2int_rn wavelift_half2int_rn
#define __half2int_rz wavelift_half2int_rz
#define __half2int_rd wavelift_half2int_rd
#define __half2int_ru wavelift_half2int_ru
#define __half2uint_rn wavelift_half2uint_rn
#define __half2uint_rz wavelift_half2uint_rz
#define __half2uint_rd wavelift_half2uint_rd
#define __half2uint_ru wavelift_half2uint_ru
#define __half2ll_rn wavelift_half2ll_rn
#define __half2ll_rz wavelift_half2ll_rz
#define __half2ll_rd wavelift_half2ll_rd
#define __half2ll_ru wavelift_half2ll_ru
#define __half2ull_rn wavelift_half2ull_rn
#define __half2ull_rz wavelift_half2ull_rz
#define __half2ull_rd wavelift_half2ull_rd
#define __half2ull_ru wavelift_half2ull_ru
#define __short2half_rz wavelift_short2half_rz
#define __short2half_rd wavelift_short2half_rd
#define __short2half_ru wavelift_short2half_ru
#define __ushort2half_rz wavelift_ushort2half_rz
#define __ushort2half_rd wavelift_ushort2half_rd
#define __ushort2half_ru wavelift_ushort2half_ru
#define __int2half_rz wavelift_int2half_rz
#define __int2half_rd wavelift_int2half_rd
#define __int2half_ru wavelift_int2half_ru
#define __uint2half_rz wavelift_uint2half_rz
#define __uint2half_rd wavelift_uint2half_rd
#define __uint2half_ru wavelift_uint2half_ru
#define __ll2half_rz wavelift_ll2half_rz
#define __ll2half_rd wavelift_ll2half_rd
#define __ll2half_ru wavelift_ll2half_ru
#define __ull2half_rz wavelift_ull2half_rz
#define __ull2half_rd wavelift_ull2half_rd
#define __ull2half_ru wavelift_ull2half_ru
#define __float2half_rz wavelift_float2half_rz
#define __float2half_rd wavelift_float2half_rd
#define __float2half_ru wavelift_float2half_ru
#define __int2bfloat16_rn wavelift_int2bfloat16_rn

// `kind` is half or bfloat16, as in the functions' names, and H is its type.
#define WAVELIFT_TO_NARROW(kind, H, name, From, mode)                                              \
  WAVELIFT_HOST_FALLBACK H __##name##2##kind##_##mode(From x) {                                    \
    using Format = wavelift::kind##_format;                                                        \
    return __ushort_as_##kind(Format::encode<wavelift::rounding::mode>(x));                        \
  }

#define WAVELIFT_FROM_NARROW(kind, H, name, To, mode)                                              \
  WAVELIFT_HOST_FALLBACK To __##kind##2##name##_##mode(H x) {                                      \
    return wavelift::detail::to_integer<To, wavelift::rounding::mode>(__##kind##2float(x));        \
  }

#define WAVELIFT_EACH_INTEGER(DEFINE, kind, H, mode)                                               \
  DEFINE(kind, H, short, short, mode)                                                              \
  DEFINE(kind, H, ushort, unsigned short, mode)                                                    \
  DEFINE(kind, H, int, int, mode)                                                                  \
  DEFINE(kind, H, uint, unsigned, mode)                                                            \
  DEFINE(kind, H, ll, long long, mode)                                                             \
  DEFINE(kind, H, ull, unsigned long long, mode)

#define WAVELIFT_DIRECTED_NARROW(kind, H, mode)                                                    \
  WAVELIFT_EACH_INTEGER(WAVELIFT_FROM_NARROW, kind, H, mode)                                       \
  WAVELIFT_EACH_INTEGER(WAVELIFT_TO_NARROW, kind, H, mode)                                         \
  WAVELIFT_TO_NARROW(kind, H, float, float, mode)

#define WAVELIFT_NARROW(kind, H)                                                                   \
  WAVELIFT_DIRECTED_NARROW(kind, H, rz)                                                            \
  WAVELIFT_DIRECTED_NARROW(kind, H, rd)                                                            \
  WAVELIFT_DIRECTED_NARROW(kind, H, ru)                                                            \
  WAVELIFT_EACH_INTEGER(WAVELIFT_FROM_NARROW, kind, H, rn)                                         \
  WAVELIFT_FROM_NARROW(kind, H, char, signed char, rz)                                             \
  WAVELIFT_FROM_NARROW(kind, H, uchar, unsigned char, rz)

WAVELIFT_NARROW(half, __half)
WAVELIFT_NARROW(bfloat16, __hip_bfloat16)
WAVELIFT_EACH_INTEGER(WAVELIFT_TO_NARROW, bfloat16, __hip_bfloat16, rn)

#undef WAVELIFT_TO_NARROW
#undef WAVELIFT_FROM_NARROW
#undef WAVELIFT_EACH_INTEGER
#undef WAVELIFT_DIRECTED_NARROW
#undef WAVELIFT_NARROW

WAVELIFT_HOST_FALLBACK __half __double2half(double x) {
  return __ushort_as_half(wavelift::half_format::encode<wavelift::rounding::rn>(x));
}

WAVELIFT_HOST_FALLBACK __hip_bfloat16 __float2bfloat16_rn(float x) {
  return x != x ? __ushort_as_bfloat16(0x7fff) : __float2bfloat16(x);
}

WAVELIFT_HOST_FALLBACK __hip_bfloat162 make_bfloat162(__hip_bfloat16 low, __hip_bfloat16 high) {
  return __halves2bfloat162(low, high);
}

WAVELIFT_HOST_FALLBACK __hip_bfloat162 __floats2bfloat162_rn(float low, float high) {
  return make_bfloat162(__float2bfloat16_rn(low), __float2bfloat16_rn(high));
}

WAVELIFT_HOST_FALLBACK __hip_bfloat162 __float2bfloat162_rn(float x) {
  return __floats2bfloat162_rn(x, x);
}

#endif
#endif
