// PTX's floating-point instructions as portable functions. The approximate ones
// are at least as accurate as PTX promises; the rest give NVIDIA's results.

#ifndef WAVELIFT_PTX_FLOAT_H
#define WAVELIFT_PTX_FLOAT_H

#include "convert.h"
#include "narrow_float.h"
#include "ptx.h"
#include "rounding.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {
namespace ptx {

using detail::integral;
using detail::to_integer;

template <class T> WAVELIFT_DEVICE T abs_real(T a) { return ::fabs(a); }
template <class T> WAVELIFT_DEVICE T neg_real(T a) { return -a; }
template <class T> WAVELIFT_DEVICE T sat(T a) { return a > 0 ? (a < 1 ? a : 1) : 0; }

template <class T> WAVELIFT_DEVICE bool is_notanumber(T a) { return a != a; }
template <class T> WAVELIFT_DEVICE bool is_number(T a) { return a == a; }
template <class T> WAVELIFT_DEVICE bool is_infinite(T a) { return abs_real(a) == T(INFINITY); }
template <class T> WAVELIFT_DEVICE bool is_finite(T a) { return abs_real(a) < T(INFINITY); }
template <class T> WAVELIFT_DEVICE bool is_subnormal(T a) {
  return a != 0 &&
         abs_real(a) < T(sizeof(T) == 4 ? 1.1754943508222875e-38 : 2.2250738585072014e-308);
}
/// PTX counts zero as normal.
template <class T> WAVELIFT_DEVICE bool is_normal(T a) { return is_finite(a) && !is_subnormal(a); }

/// Flushes a subnormal value to a zero of its sign.
WAVELIFT_DEVICE float ftz(float a) { return is_subnormal(a) ? ::copysignf(0, a) : a; }

/// With .ftz, a result is also flushed if only the coarser steps of subnormal
/// values rounded it up to a normal one. Twice the result shows that.
WAVELIFT_DEVICE float unless_tiny(float result, float doubled) {
  return abs_real(doubled) < 2.3509887e-38f ? ::copysignf(0, result) : result;
}

// -0 is less than +0, which C leaves open.
template <class T> WAVELIFT_DEVICE T min_real(T a, T b) {
  return a == b ? (::copysign(T(1), a) < 0 ? a : b) : ::fmin(a, b);
}
template <class T> WAVELIFT_DEVICE T max_real(T a, T b) {
  return a == b ? (::copysign(T(1), a) < 0 ? b : a) : ::fmax(a, b);
}
WAVELIFT_DEVICE float min_nan(float a, float b) { return is_nan(a, b) ? NAN : min_real(a, b); }
WAVELIFT_DEVICE float max_nan(float a, float b) { return is_nan(a, b) ? NAN : max_real(a, b); }

WAVELIFT_DEVICE float ex2_approx(float a) { return ::exp2f(a); }
WAVELIFT_DEVICE float lg2_approx(float a) { return ::log2f(a); }
WAVELIFT_DEVICE float sin_approx(float a) { return __sinf(a); }
WAVELIFT_DEVICE float cos_approx(float a) { return __cosf(a); }
WAVELIFT_DEVICE float tanh_approx(float a) { return ::tanhf(a); }
WAVELIFT_DEVICE float sqrt_approx(float a) { return ::sqrtf(a); }
WAVELIFT_DEVICE float rsqrt_approx(float a) { return ::rsqrtf(a); }
WAVELIFT_DEVICE double rsqrt_approx(double a) { return ::rsqrt(a); }
template <class T> WAVELIFT_DEVICE T rcp_approx(T a) { return 1 / a; }

template <rounding R, class Int> WAVELIFT_DEVICE float to_float(Int a) {
  return R == rounding::rn ? float(a) : bit_cast<float>(narrow_format<8, 23>::encode<R>(a));
}

/// Keeps ten bits of the fraction, rounding ties away from zero.
WAVELIFT_DEVICE unsigned to_tf32(float a) {
  return (bit_cast<unsigned>(a) + (is_finite(a) ? 0x1000 : 0)) & 0xffffe000;
}

enum class pick { min, max };

/// The instructions for a 16-bit format, on its bits.
template <class Format> struct narrow {
  typedef unsigned short bits;

  static WAVELIFT_DEVICE float value(bits a) {
    if (!std::is_same<Format, half_format>::value) return bit_cast<float>(unsigned(a) << 16);
#if defined(__HIP__)
    return bit_cast<_Float16>(a);
#else
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(a));
    return wide;
#endif
  }
  template <rounding R, class T> static WAVELIFT_DEVICE bits from(T a) {
#if defined(__HIP__)
    if (R == rounding::rn && std::is_same<Format, half_format>::value &&
        std::is_same<T, float>::value)
      return bit_cast<bits>(_Float16(a));
#endif
    return Format::template encode<R>(a);
  }
  static WAVELIFT_DEVICE bits nearest(float a) { return from<rounding::rn>(a); }

  static WAVELIFT_DEVICE bits fma(bits a, bits b, bits c) {
#if defined(__HIP__)
    if (std::is_same<Format, half_format>::value)
      return bit_cast<bits>(
          __builtin_fmaf16(bit_cast<_Float16>(a), bit_cast<_Float16>(b), bit_cast<_Float16>(c)));
#endif
    return Format::fma(value(a), value(b), value(c));
  }
  static WAVELIFT_DEVICE bits neg(bits a) { return a ^ Format::sign; }
  static WAVELIFT_DEVICE bits abs(bits a) { return a & ~Format::sign; }
  static WAVELIFT_DEVICE bits add(bits a, bits b) { return fma(a, Format::one, b); }
  static WAVELIFT_DEVICE bits sub(bits a, bits b) { return add(a, neg(b)); }
  static WAVELIFT_DEVICE bits mul(bits a, bits b) { return fma(a, b, Format::sign); }
  static WAVELIFT_DEVICE bits sat(bits a) { return Format::saturate(a); }
  static WAVELIFT_DEVICE bits relu(bits a) { return Format::relu(a); }
  static WAVELIFT_DEVICE bits ex2(bits a) { return nearest(ex2_approx(value(a))); }
  static WAVELIFT_DEVICE bits tanh(bits a) { return nearest(tanh_approx(value(a))); }
  template <pick Which, bool KeepNan> static WAVELIFT_DEVICE bits extreme(bits a, bits b) {
    return Format::template extreme<Which == pick::max, KeepNan>(a, b);
  }
};

/// The same for two values in one word.
template <class One> struct pair {
#define WAVELIFT_PAIRWISE(name)                                                                    \
  template <class... Words> static WAVELIFT_DEVICE unsigned name(Words... words) {                 \
    return One::name(unsigned(words) & 0xffff ...) |                                               \
           unsigned(One::name(unsigned(words) >> 16 ...)) << 16;                                   \
  }
  WAVELIFT_PAIRWISE(fma)
  WAVELIFT_PAIRWISE(neg)
  WAVELIFT_PAIRWISE(abs)
  WAVELIFT_PAIRWISE(add)
  WAVELIFT_PAIRWISE(sub)
  WAVELIFT_PAIRWISE(mul)
  WAVELIFT_PAIRWISE(sat)
  WAVELIFT_PAIRWISE(relu)
  WAVELIFT_PAIRWISE(ex2)
  WAVELIFT_PAIRWISE(tanh)
#undef WAVELIFT_PAIRWISE

  template <pick Which, bool KeepNan>
  static WAVELIFT_DEVICE unsigned extreme(unsigned a, unsigned b) {
    return One::template extreme<Which, KeepNan>(a, b) |
           unsigned(One::template extreme<Which, KeepNan>(a >> 16, b >> 16)) << 16;
  }
  template <rounding R> static WAVELIFT_DEVICE unsigned from(float high, float low) {
    return One::template from<R>(low) | unsigned(One::template from<R>(high)) << 16;
  }
};

typedef narrow<half_format> f16;
typedef narrow<bfloat16_format> bf16;
typedef pair<f16> f16x2;
typedef pair<bf16> bf16x2;

} // namespace ptx
} // namespace wavelift

#endif
#endif
