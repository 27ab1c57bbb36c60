// Floating-point formats narrower than float, as bits: rounding into them in
// each mode, and the operations whose edge cases NVIDIA's GPUs define.

#ifndef WAVELIFT_NARROW_FLOAT_H
#define WAVELIFT_NARROW_FLOAT_H

#include "fallback.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {

template <int ExponentBits, int FractionBits> struct narrow_format {
  enum : unsigned {
    sign = 1u << (ExponentBits + FractionBits),
    bias = (1u << (ExponentBits - 1)) - 1,
    one = bias << FractionBits,
    infinity = sign - (1u << FractionBits),
    nan = sign - 1, ///< The only NaN that NVIDIA's GPUs produce.
  };

  static WAVELIFT_HOST_DEVICE bool is_nan(unsigned x) { return (x & nan) > infinity; }

  /// Rounds magnitude * 2^exponent. A result of `limit` or more is an overflow.
  template <rounding R>
  static WAVELIFT_HOST_DEVICE unsigned round(bool negative, unsigned long long magnitude,
                                             int exponent, unsigned limit = infinity) {
    const unsigned minus = negative ? unsigned(sign) : 0;
    if (magnitude == 0) return minus;
    const int zeros = leading_zeros(magnitude);
    magnitude <<= zeros;
    const int biased = exponent + 63 - zeros + int(bias);
    const int dropped = 63 - FractionBits + (biased < 1 ? 1 - biased : 0);
    const unsigned long long rest = dropped < 64    ? magnitude << (64 - dropped)
                                    : dropped == 64 ? magnitude
                                                    : 1;
    unsigned long long bits = dropped < 64 ? magnitude >> dropped : 0;
    if (biased > 1) bits += static_cast<unsigned long long>(biased - 1) << FractionBits;
    const bool away = R == (negative ? rounding::rd : rounding::ru);
    bits += R == rounding::rn ? (rest | (bits & 1)) > 1ull << 63 : away && rest;
    if (bits >= limit) bits = R == rounding::rn || away ? limit : limit - 1;
    return minus | unsigned(bits);
  }

  template <rounding R>
  static WAVELIFT_HOST_DEVICE unsigned encode(double x, unsigned limit = infinity) {
    const unsigned long long bits = bit_cast<unsigned long long>(x);
    const unsigned long long hidden = 1ull << 52, fraction = bits % hidden;
    const int field = int(bits >> 52 & 0x7ff);
    if (field == 0x7ff) return fraction ? unsigned(nan) : (x < 0 ? unsigned(sign) : 0) | limit;
    return round<R>(bits >> 63, field ? fraction | hidden : fraction, (field ? field : 1) - 1075,
                    limit);
  }

  template <rounding R, class Int, detail::only_if<std::is_integral<Int>::value> = 0>
  static WAVELIFT_HOST_DEVICE unsigned encode(Int x) {
    const unsigned long long bits = x;
    const bool negative = std::is_signed<Int>::value && bits >> 63;
    return round<R>(negative, negative ? 0 - bits : bits, 0);
  }

  /// a * b + c with one rounding, for values of this format. The product is
  /// exact, and an inexact sum is made odd so that it cannot pass for a tie.
  static WAVELIFT_HOST_DEVICE unsigned fma(double a, double b, double c) {
    WAVELIFT_EXACT_ARITHMETIC
    const double product = a * b, sum = product + c, part = sum - product;
    const double error = (product - (sum - part)) + (c - part);
    long long bits = bit_cast<long long>(sum);
    if ((error < 0 || error > 0) && !(bits & 1)) bits += (error < 0) == (sum < 0) ? 1 : -1;
    return encode<rounding::rn>(bit_cast<double>(bits));
  }

  /// The minimum or maximum, with -0 below +0.
  template <bool Largest, bool KeepNan>
  static WAVELIFT_HOST_DEVICE unsigned extreme(unsigned a, unsigned b) {
    if (is_nan(a) || is_nan(b))
      return KeepNan || is_nan(a) == is_nan(b) ? unsigned(nan) : is_nan(a) ? b : a;
    return (order(a) > order(b)) == Largest ? a : b;
  }

  /// Clamps to [+0, 1]; a NaN gives +0.
  static WAVELIFT_HOST_DEVICE unsigned saturate(unsigned x) {
    return x > infinity ? 0 : x > one ? unsigned(one) : x;
  }

  static WAVELIFT_HOST_DEVICE unsigned relu(unsigned x) {
    return is_nan(x) ? unsigned(nan) : x & sign ? 0 : x;
  }

private:
  static WAVELIFT_HOST_DEVICE int order(unsigned x) { return x & sign ? ~int(x & nan) : int(x); }

  static WAVELIFT_HOST_DEVICE int leading_zeros(unsigned long long x) {
#if defined(__HIP__)
    return __builtin_clzll(x);
#else
    int zeros = 0;
    for (int step = 32; step; step /= 2)
      zeros += x << zeros >> (64 - step) ? 0 : step;
    return zeros;
#endif
  }
};

using half_format = narrow_format<5, 10>;
using bfloat16_format = narrow_format<8, 7>;

} // namespace wavelift

#endif
#endif
