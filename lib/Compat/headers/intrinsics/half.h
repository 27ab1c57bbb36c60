// CUDA's arithmetic and comparisons on half, bfloat16 and their pairs, where
// HIP lacks them or treats NaN, infinity or the sign of zero differently.

#ifndef WAVELIFT_HALF_H
#define WAVELIFT_HALF_H

#include "narrow_float.h"

#if defined(__HIP__)

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define __hne wavelift_hne
#define __hne2 wavelift_hne2
#define __hgt2 wavelift_hgt2
#define __hbne2 wavelift_hbne2
#define __hbequ2 wavelift_hbequ2
#define __hbneu2 wavelift_hbneu2
#define __hbleu2 wavelift_hbleu2
#define __hbgeu2 wavelift_hbgeu2
#define __hbltu2 wavelift_hbltu2
#define __hbgtu2 wavelift_hbgtu2
#define __hisinf wavelift_hisinf
#define __hisnan2 wavelift_hisnan2
#define __hmax wavelift_hmax
#define __hmin wavelift_hmin
#define __hmax2 wavelift_hmax2
#define __hmin2 wavelift_hmin2
#define __hmax_nan wavelift_hmax_nan
#define __hmin_nan wavelift_hmin_nan
#define __hadd_sat wavelift_hadd_sat
#define __hadd2_sat wavelift_hadd2_sat
#define __hsub_sat wavelift_hsub_sat
#define __hsub2_sat wavelift_hsub2_sat
#define __hmul_sat wavelift_hmul_sat
#define __hmul2_sat wavelift_hmul2_sat
#define __hfma_sat wavelift_hfma_sat
#define __hfma2_sat wavelift_hfma2_sat

namespace wavelift {
namespace detail {

template <class H> WAVELIFT_HOST_DEVICE H from_bits(unsigned bits) {
  return bit_cast<H>(static_cast<unsigned short>(bits));
}

template <bool Largest, bool KeepNan, class Format, class H>
WAVELIFT_HOST_DEVICE H extreme(H a, H b) {
  return from_bits<H>(Format::template extreme<Largest, KeepNan>(bit_cast<unsigned short>(a),
                                                                 bit_cast<unsigned short>(b)));
}

template <class Format, class H> WAVELIFT_HOST_DEVICE H saturate(H x) {
  return from_bits<H>(Format::saturate(bit_cast<unsigned short>(x)));
}

template <class Format, class H> WAVELIFT_HOST_DEVICE H relu(H x) {
  return from_bits<H>(Format::relu(bit_cast<unsigned short>(x)));
}

WAVELIFT_DEVICE __half fused(__half a, __half b, __half c) { return __hfma(a, b, c); }

// HIP's __hfma goes through float, and so rounds twice.
WAVELIFT_DEVICE __hip_bfloat16 fused(__hip_bfloat16 a, __hip_bfloat16 b, __hip_bfloat16 c) {
  return from_bits<__hip_bfloat16>(
      bfloat16_format::fma(__bfloat162float(a), __bfloat162float(b), __bfloat162float(c)));
}

WAVELIFT_DEVICE __half2 fused(__half2 a, __half2 b, __half2 c) { return __hfma2(a, b, c); }

WAVELIFT_DEVICE __hip_bfloat162 fused(__hip_bfloat162 a, __hip_bfloat162 b, __hip_bfloat162 c) {
  return __hip_bfloat162(fused(a.x, b.x, c.x), fused(a.y, b.y, c.y));
}

} // namespace detail
} // namespace wavelift

#define __hfma wavelift_hfma
#define __hfma2 wavelift_hfma2

// Below, H is the scalar type, H2 its pair and F its wavelift::narrow_format.

#define WAVELIFT_HALF_PAIRWISE(H2, pair, scalar)                                                   \
  WAVELIFT_HOST_FALLBACK H2 pair(H2 a, H2 b) { return H2(scalar(a.x, b.x), scalar(a.y, b.y)); }

#define WAVELIFT_HALF_COMPARE(H, H2, op)                                                           \
  WAVELIFT_HOST_FALLBACK H2 __h##op##2(H2 a, H2 b) {                                               \
    return H2(H(float(__h##op(a.x, b.x))), H(float(__h##op(a.y, b.y))));                           \
  }                                                                                                \
  WAVELIFT_HOST_FALLBACK bool __hb##op##2(H2 a, H2 b) {                                            \
    return __h##op(a.x, b.x) && __h##op(a.y, b.y);                                                 \
  }                                                                                                \
  WAVELIFT_HOST_FALLBACK unsigned __h##op##2_mask(H2 a, H2 b) {                                    \
    return (__h##op(a.x, b.x) ? 0xffffu : 0) | (__h##op(a.y, b.y) ? 0xffff0000u : 0);              \
  }

#define WAVELIFT_HALF_COMPARISONS(H, H2)                                                           \
  WAVELIFT_HOST_FALLBACK bool __hne(H a, H b) { return !__hequ(a, b); }                            \
  WAVELIFT_HALF_COMPARE(H, H2, eq)                                                                 \
  WAVELIFT_HALF_COMPARE(H, H2, ne)                                                                 \
  WAVELIFT_HALF_COMPARE(H, H2, le)                                                                 \
  WAVELIFT_HALF_COMPARE(H, H2, ge)                                                                 \
  WAVELIFT_HALF_COMPARE(H, H2, lt)                                                                 \
  WAVELIFT_HALF_COMPARE(H, H2, gt)                                                                 \
  WAVELIFT_HALF_COMPARE(H, H2, equ)                                                                \
  WAVELIFT_HALF_COMPARE(H, H2, neu)                                                                \
  WAVELIFT_HALF_COMPARE(H, H2, leu)                                                                \
  WAVELIFT_HALF_COMPARE(H, H2, geu)                                                                \
  WAVELIFT_HALF_COMPARE(H, H2, ltu)                                                                \
  WAVELIFT_HALF_COMPARE(H, H2, gtu)                                                                \
  WAVELIFT_HOST_FALLBACK int __hisinf(H a) { return __builtin_isinf_sign(float(a)); }              \
  WAVELIFT_HOST_FALLBACK H2 __hisnan2(H2 a) { return __hneu2(a, a); }

#define WAVELIFT_HALF_EXTREME(H, H2, F, scalar, pair, largest, keep_nan)                           \
  WAVELIFT_HOST_FALLBACK H scalar(H a, H b) {                                                      \
    return wavelift::detail::extreme<largest, keep_nan, F>(a, b);                                  \
  }                                                                                                \
  WAVELIFT_HALF_PAIRWISE(H2, pair, scalar)

#define WAVELIFT_HALF_SATURATING(H, H2, F, op)                                                     \
  WAVELIFT_HOST_FALLBACK H __h##op##_sat(H a, H b) {                                               \
    return wavelift::detail::saturate<F>(__h##op##_rn(a, b));                                      \
  }                                                                                                \
  WAVELIFT_HALF_PAIRWISE(H2, __h##op##2_sat, __h##op##_sat)

#define WAVELIFT_HALF_FUSED(H, H2, F, suffix, clamp)                                               \
  WAVELIFT_FALLBACK H __hfma_##suffix(H a, H b, H c) {                                             \
    return wavelift::detail::clamp<F>(wavelift::detail::fused(a, b, c));                           \
  }                                                                                                \
  WAVELIFT_FALLBACK H2 __hfma2_##suffix(H2 a, H2 b, H2 c) {                                        \
    return H2(__hfma_##suffix(a.x, b.x, c.x), __hfma_##suffix(a.y, b.y, c.y));                     \
  }

#define WAVELIFT_HALF_TANH(H, H2, scalar, pair)                                                    \
  WAVELIFT_FALLBACK H scalar(H a) { return H(tanhf(float(a))); }                                   \
  WAVELIFT_FALLBACK H2 pair(H2 a) { return H2(scalar(a.x), scalar(a.y)); }

#define WAVELIFT_HALF(H, H2, F)                                                                    \
  WAVELIFT_HALF_COMPARISONS(H, H2)                                                                 \
  WAVELIFT_HALF_EXTREME(H, H2, F, __hmax, __hmax2, true, false)                                    \
  WAVELIFT_HALF_EXTREME(H, H2, F, __hmin, __hmin2, false, false)                                   \
  WAVELIFT_HALF_EXTREME(H, H2, F, __hmax_nan, __hmax2_nan, true, true)                             \
  WAVELIFT_HALF_EXTREME(H, H2, F, __hmin_nan, __hmin2_nan, false, true)                            \
  WAVELIFT_HALF_SATURATING(H, H2, F, add)                                                          \
  WAVELIFT_HALF_SATURATING(H, H2, F, sub)                                                          \
  WAVELIFT_HALF_SATURATING(H, H2, F, mul)                                                          \
  WAVELIFT_HALF_FUSED(H, H2, F, sat, saturate)                                                     \
  WAVELIFT_HALF_FUSED(H, H2, F, relu, relu)                                                        \
  WAVELIFT_HALF_TANH(H, H2, htanh, h2tanh)                                                         \
  WAVELIFT_HALF_TANH(H, H2, htanh_approx, h2tanh_approx)                                           \
  WAVELIFT_FALLBACK H __hfma(H a, H b, H c) { return wavelift::detail::fused(a, b, c); }           \
  WAVELIFT_FALLBACK H2 __hfma2(H2 a, H2 b, H2 c) { return wavelift::detail::fused(a, b, c); }      \
  WAVELIFT_FALLBACK H2 __hcmadd(H2 a, H2 b, H2 c) {                                                \
    using wavelift::detail::fused;                                                                 \
    return H2(fused(__hneg(a.y), b.y, fused(a.x, b.x, c.x)),                                       \
              fused(a.y, b.x, fused(a.x, b.y, c.y)));                                              \
  }

WAVELIFT_HALF(__half, __half2, wavelift::half_format)
WAVELIFT_HALF(__hip_bfloat16, __hip_bfloat162, wavelift::bfloat16_format)

#undef WAVELIFT_HALF
#undef WAVELIFT_HALF_PAIRWISE
#undef WAVELIFT_HALF_COMPARE
#undef WAVELIFT_HALF_COMPARISONS
#undef WAVELIFT_HALF_EXTREME
#undef WAVELIFT_HALF_SATURATING
#undef WAVELIFT_HALF_FUSED
#undef WAVELIFT_HALF_TANH

#endif
#endif
