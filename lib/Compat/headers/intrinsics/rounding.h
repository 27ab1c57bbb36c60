// CUDA's arithmetic with a named rounding mode: __fadd_rd, __dmul_rz and kin.
//
// AMD GPUs take the mode from a register that the compiler assumes is never
// changed. So each operation is done to nearest, the sign of its error is found
// exactly, and the result moves one step if that was the wrong way.

#ifndef WAVELIFT_ROUNDING_H
#define WAVELIFT_ROUNDING_H

#include "fallback.h"

#if defined(__HIP__)

namespace wavelift {
namespace directed {

/// Rounds in mode R, given the nearest value and one with the sign of what it
/// lacks. An overflow is a nearest value of infinity with the opposite error.
template <rounding R, class T> WAVELIFT_DEVICE T adjust(T near, double error) {
  using Bits = typename std::conditional<sizeof(T) == 4, int, long long>::type;
  const Bits bits = bit_cast<Bits>(near);
  const bool up = R == rounding::ru || (R == rounding::rz && bits < 0);
  if (R == rounding::rn || !(up ? error > 0 : error < 0)) return detail::canonical(near);
  return bit_cast<T>(bits + (up == (bits >= 0) ? 1 : -1));
}

/// What `sum`, the nearest value to a + b, lacks.
WAVELIFT_DEVICE double sum_error(double a, double b, double sum) {
  WAVELIFT_EXACT_ARITHMETIC
  return __builtin_fabs(a) >= __builtin_fabs(b) ? b - (sum - a) : a - (sum - b);
}

/// Doubles hold a float operation's result closely enough that `error` matters
/// only where `wide` is a float itself.
template <rounding R> WAVELIFT_DEVICE float narrow(double wide, double error) {
  WAVELIFT_EXACT_ARITHMETIC
  const float near = static_cast<float>(wide);
  return adjust<R>(near, wide != near ? wide - near : error);
}

WAVELIFT_DEVICE bool ordinary(double x) { return x != 0 && __builtin_isfinite(x); }

/// What `near`, the nearest value to a * b + c, lacks. Scaling the product to
/// about 1 keeps every step clear of underflow. The last steps are Boldo and
/// Muller's exact error of a fused multiply-add.
WAVELIFT_DEVICE double fma_error(double a, double b, double c, double near) {
  WAVELIFT_EXACT_ARITHMETIC
  if (!ordinary(a) || !ordinary(b) || !__builtin_isfinite(c)) return 0;
  int ea, eb, ec;
  a = __builtin_frexp(a, &ea);
  b = __builtin_frexp(b, &eb);
  c = __builtin_frexp(c, &ec);
  const int gap = ec - ea - eb;
  if (c != 0 && gap > 60) return a * b;
  c = __builtin_ldexp(c, gap < -200 ? -200 : gap);
  near = __builtin_ldexp(near, -ea - eb);
  const double fused = __builtin_fma(a, b, c);
  if (fused != near) return fused - near;
  const double high = a * b, low = __builtin_fma(a, b, -high);
  const double tail = c + low, total = high + tail;
  return ((total - near) + sum_error(high, tail, total)) + sum_error(c, low, tail);
}

// An exact zero sum is negative only when rounding down, so that mode is the
// mirror image of rounding up.

template <rounding R> WAVELIFT_DEVICE float fma(float a, float b, float c) {
  WAVELIFT_EXACT_ARITHMETIC
  const double product = double(a) * b;
  const double sum = R == rounding::rd ? -(-product - c) : product + c;
  return narrow<R>(sum, sum_error(product, c, sum));
}

template <rounding R> WAVELIFT_DEVICE double fma(double a, double b, double c) {
  WAVELIFT_EXACT_ARITHMETIC
  const double near = R == rounding::rd ? -__builtin_fma(-a, b, -c) : __builtin_fma(a, b, c);
  return adjust<R>(near, fma_error(a, b, c, near));
}

template <rounding R, class T> WAVELIFT_DEVICE T add(T a, T b) {
  WAVELIFT_EXACT_ARITHMETIC
  const T near = R == rounding::rd ? -(-a - b) : a + b;
  const T error = (a < 0 ? -a : a) >= (b < 0 ? -b : b) ? b - (near - a) : a - (near - b);
  return adjust<R>(near, error);
}

template <rounding R> WAVELIFT_DEVICE float mul(float a, float b) {
  WAVELIFT_EXACT_ARITHMETIC
  return narrow<R>(double(a) * b, 0);
}

template <rounding R> WAVELIFT_DEVICE double mul(double a, double b) {
  WAVELIFT_EXACT_ARITHMETIC
  return adjust<R>(a * b, fma_error(a, b, 0, a * b));
}

template <rounding R> WAVELIFT_DEVICE float div(float a, float b) {
  WAVELIFT_EXACT_ARITHMETIC
  return narrow<R>(double(a) / b, 0);
}

template <rounding R> WAVELIFT_DEVICE double div(double a, double b) {
  WAVELIFT_EXACT_ARITHMETIC
  const double near = a / b;
  if (!ordinary(a) || !ordinary(b)) return near;
  int ea, eb;
  a = __builtin_frexp(a, &ea);
  b = __builtin_frexp(b, &eb);
  return adjust<R>(near, __builtin_fma(-__builtin_ldexp(near, eb - ea), b, a) * b);
}

template <rounding R> WAVELIFT_DEVICE float sqrt(float a) {
  WAVELIFT_EXACT_ARITHMETIC
  return narrow<R>(__builtin_sqrt(double(a)), 0);
}

template <rounding R> WAVELIFT_DEVICE double sqrt(double a) {
  WAVELIFT_EXACT_ARITHMETIC
  const double near = __builtin_sqrt(a);
  const bool tiny = a < 1e-200;
  const double root = __builtin_ldexp(near, tiny ? 300 : 0);
  return adjust<R>(near, __builtin_fma(-root, root, __builtin_ldexp(a, tiny ? 600 : 0)));
}

} // namespace directed
} // namespace wavelift

#define WAVELIFT_DIRECTED(T, letter, fused, mode)                                                  \
  WAVELIFT_FALLBACK T __##letter##add_##mode(T a, T b) {                                           \
    return wavelift::directed::add<wavelift::rounding::mode>(a, b);                                \
  }                                                                                                \
  WAVELIFT_FALLBACK T __##letter##sub_##mode(T a, T b) {                                           \
    return wavelift::directed::add<wavelift::rounding::mode>(a, -b);                               \
  }                                                                                                \
  WAVELIFT_FALLBACK T __##letter##mul_##mode(T a, T b) {                                           \
    return wavelift::directed::mul<wavelift::rounding::mode>(a, b);                                \
  }                                                                                                \
  WAVELIFT_FALLBACK T __##letter##div_##mode(T a, T b) {                                           \
    return wavelift::directed::div<wavelift::rounding::mode>(a, b);                                \
  }                                                                                                \
  WAVELIFT_FALLBACK T __##letter##rcp_##mode(T a) {                                                \
    return wavelift::directed::div<wavelift::rounding::mode>(T(1), a);                             \
  }                                                                                                \
  WAVELIFT_FALLBACK T __##letter##sqrt_##mode(T a) {                                               \
    return wavelift::directed::sqrt<wavelift::rounding::mode>(a);                                  \
  }                                                                                                \
  WAVELIFT_FALLBACK T __##fused##_##mode(T a, T b, T c) {                                          \
    return wavelift::directed::fma<wavelift::rounding::mode>(a, b, c);                             \
  }

#define WAVELIFT_DIRECTED_MODE(mode)                                                               \
  WAVELIFT_DIRECTED(float, f, fmaf, mode)                                                          \
  WAVELIFT_DIRECTED(double, d, fma, mode)                                                          \
  WAVELIFT_FALLBACK float __fmaf_ieee_##mode(float a, float b, float c) {                          \
    return __fmaf_##mode(a, b, c);                                                                 \
  }

WAVELIFT_DIRECTED_MODE(rz)
WAVELIFT_DIRECTED_MODE(rd)
WAVELIFT_DIRECTED_MODE(ru)

WAVELIFT_FALLBACK float __fmaf_ieee_rn(float a, float b, float c) {
  return wavelift::detail::canonical(__builtin_fmaf(a, b, c));
}

// CUDA never merges these into a fused multiply-add, which is why programs use
// them. HIP's are plain operators, and do get merged.
#define __fadd_rn wavelift_fadd_rn
#define __fsub_rn wavelift_fsub_rn
#define __fmul_rn wavelift_fmul_rn
#define __dadd_rn wavelift_dadd_rn
#define __dsub_rn wavelift_dsub_rn
#define __dmul_rn wavelift_dmul_rn

#define WAVELIFT_UNFUSED(T, name, op)                                                              \
  WAVELIFT_FALLBACK T name(T a, T b) { WAVELIFT_EXACT_ARITHMETIC return a op b; }

WAVELIFT_UNFUSED(float, __fadd_rn, +)
WAVELIFT_UNFUSED(float, __fsub_rn, -)
WAVELIFT_UNFUSED(float, __fmul_rn, *)
WAVELIFT_UNFUSED(double, __dadd_rn, +)
WAVELIFT_UNFUSED(double, __dsub_rn, -)
WAVELIFT_UNFUSED(double, __dmul_rn, *)

// HIP's are approximations.
#define __fsqrt_rn wavelift_fsqrt_rn
#define __frsqrt_rn wavelift_frsqrt_rn

WAVELIFT_FALLBACK float __fsqrt_rn(float a) {
  return wavelift::detail::canonical(__builtin_sqrtf(a));
}
WAVELIFT_FALLBACK float __frsqrt_rn(float a) {
  WAVELIFT_EXACT_ARITHMETIC
  return wavelift::detail::canonical(float(1 / __builtin_sqrt(double(a))));
}

#undef WAVELIFT_DIRECTED
#undef WAVELIFT_DIRECTED_MODE
#undef WAVELIFT_UNFUSED

#endif
#endif
