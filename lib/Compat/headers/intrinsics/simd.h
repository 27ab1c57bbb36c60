// CUDA's SIMD-in-a-word intrinsics, which treat 32 bits as four bytes or two
// halfwords, and its three-way minimum and maximum (DPX) functions.

#ifndef WAVELIFT_SIMD_H
#define WAVELIFT_SIMD_H

#include "fallback.h"

#if defined(__HIP__)

namespace wavelift {
namespace simd {

// Clang turns operations on these into the packed instructions.
typedef signed char s4 __attribute__((ext_vector_type(4)));
typedef unsigned char u4 __attribute__((ext_vector_type(4)));
typedef short s2 __attribute__((ext_vector_type(2)));
typedef unsigned short u2 __attribute__((ext_vector_type(2)));

template <class V> WAVELIFT_HOST_DEVICE V larger(V a, V b) {
  return __builtin_elementwise_max(a, b);
}
template <class V> WAVELIFT_HOST_DEVICE V smaller(V a, V b) {
  return __builtin_elementwise_min(a, b);
}

/// |a - b| in the unsigned vector U, where it always fits.
template <class U, class V> WAVELIFT_HOST_DEVICE U distance(V a, V b) {
  return bit_cast<U>(larger(a, b)) - bit_cast<U>(smaller(a, b));
}

/// The mean, rounded down, with no intermediate overflow.
template <class V> WAVELIFT_HOST_DEVICE V half_sum(V a, V b) { return (a & b) + ((a ^ b) >> 1); }

/// The mean, with halves rounded away from zero.
template <class V> WAVELIFT_HOST_DEVICE V average(V a, V b) {
  const V low = half_sum(a, b);
  return low + ((a ^ b) & V(1) & bit_cast<V>(low >= V(0)));
}

WAVELIFT_HOST_DEVICE unsigned sum_of_distances(u4 a, u4 b) {
#if WAVELIFT_HAS_AMDGCN(sad_u8)
  return __builtin_amdgcn_sad_u8(bit_cast<unsigned>(a), bit_cast<unsigned>(b), 0);
#else
  const u4 d = distance<u4>(a, b);
  return d.x + d.y + d.z + d.w;
#endif
}

WAVELIFT_HOST_DEVICE unsigned sum_of_distances(u2 a, u2 b) {
#if WAVELIFT_HAS_AMDGCN(sad_u16)
  return __builtin_amdgcn_sad_u16(bit_cast<unsigned>(a), bit_cast<unsigned>(b), 0);
#else
  const u2 d = distance<u2>(a, b);
  return d.x + d.y;
#endif
}

/// Wraps on overflow, as the GPU does.
template <class U, class V> WAVELIFT_HOST_DEVICE V add(V a, V b) {
  return bit_cast<V>(U(bit_cast<U>(a) + bit_cast<U>(b)));
}

} // namespace simd
} // namespace wavelift

// Defines `name` as `result` of the vectors a and b, whose type is V. U is the
// unsigned vector with as many elements.
#define WAVELIFT_SIMD(name, sign, n, result)                                                       \
  WAVELIFT_HOST_FALLBACK unsigned name(unsigned x, unsigned y) {                                   \
    using V = wavelift::simd::sign##n;                                                             \
    using U [[gnu::unused]] = wavelift::simd::u##n;                                                \
    const V a = wavelift::bit_cast<V>(x), b = wavelift::bit_cast<V>(y);                            \
    return wavelift::bit_cast<unsigned>(result);                                                   \
  }

// Each element of __vcmp* is all ones or zero, and of __vset* one or zero.
#define WAVELIFT_SIMD_COMPARE(name, sign, n, op)                                                   \
  WAVELIFT_SIMD(__vcmp##name##n, sign, n, a op b)                                                  \
  WAVELIFT_SIMD(__vset##name##n, sign, n, -(a op b))

#define WAVELIFT_SIMD_WITH_SIGN(sign, n)                                                           \
  WAVELIFT_SIMD(__vadd##sign##s##n, sign, n, __builtin_elementwise_add_sat(a, b))                  \
  WAVELIFT_SIMD(__vsub##sign##s##n, sign, n, __builtin_elementwise_sub_sat(a, b))                  \
  WAVELIFT_SIMD(__vabsdiff##sign##n, sign, n, wavelift::simd::distance<U>(a, b))                   \
  WAVELIFT_SIMD(__vavg##sign##n, sign, n, wavelift::simd::average(a, b))                           \
  WAVELIFT_SIMD(__vmax##sign##n, sign, n, wavelift::simd::larger(a, b))                            \
  WAVELIFT_SIMD(__vmin##sign##n, sign, n, wavelift::simd::smaller(a, b))                           \
  WAVELIFT_SIMD_COMPARE(ge##sign, sign, n, >=)                                                     \
  WAVELIFT_SIMD_COMPARE(gt##sign, sign, n, >)                                                      \
  WAVELIFT_SIMD_COMPARE(le##sign, sign, n, <=)                                                     \
  WAVELIFT_SIMD_COMPARE(lt##sign, sign, n, <)

#define WAVELIFT_SIMD_FAMILY(n, signs)                                                             \
  WAVELIFT_SIMD_WITH_SIGN(s, n)                                                                    \
  WAVELIFT_SIMD_WITH_SIGN(u, n)                                                                    \
  WAVELIFT_SIMD_COMPARE(eq, u, n, ==)                                                              \
  WAVELIFT_SIMD_COMPARE(ne, u, n, !=)                                                              \
  WAVELIFT_SIMD(__vadd##n, u, n, a + b)                                                            \
  WAVELIFT_SIMD(__vsub##n, u, n, a - b)                                                            \
  WAVELIFT_SIMD(__vhaddu##n, u, n, wavelift::simd::half_sum(a, b))                                 \
  WAVELIFT_SIMD(__vsadu##n, u, n, wavelift::simd::sum_of_distances(a, b))                          \
  WAVELIFT_HOST_FALLBACK unsigned __vsads##n(unsigned a, unsigned b) {                             \
    return __vsadu##n(a ^ signs, b ^ signs);                                                       \
  }                                                                                                \
  WAVELIFT_HOST_FALLBACK unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); }                \
  WAVELIFT_HOST_FALLBACK unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); }            \
  WAVELIFT_HOST_FALLBACK unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); }           \
  WAVELIFT_HOST_FALLBACK unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); }

WAVELIFT_SIMD_FAMILY(2, 0x80008000u)
WAVELIFT_SIMD_FAMILY(4, 0x80808080u)

// T is the type of the arguments, V is what they stand for, and U is V without
// a sign. `pick` is simd::larger or simd::smaller.
#define WAVELIFT_DPX(op, pick, suffix, T, V, U)                                                    \
  WAVELIFT_HOST_FALLBACK T __vi##op##3_##suffix(T a, T b, T c) {                                   \
    using wavelift::bit_cast;                                                                      \
    return bit_cast<T>(pick(pick(bit_cast<V>(a), bit_cast<V>(b)), bit_cast<V>(c)));                \
  }                                                                                                \
  WAVELIFT_HOST_FALLBACK T __viadd##op##_##suffix(T a, T b, T c) {                                 \
    using wavelift::bit_cast;                                                                      \
    const V sum = wavelift::simd::add<U>(bit_cast<V>(a), bit_cast<V>(b));                          \
    return bit_cast<T>(pick(sum, bit_cast<V>(c)));                                                 \
  }

#define WAVELIFT_DPX_RELU(op, suffix, T)                                                           \
  WAVELIFT_HOST_FALLBACK T __vi##op##3_##suffix##_relu(T a, T b, T c) {                            \
    return __vimax3_##suffix(__vi##op##3_##suffix(a, b, c), 0, 0);                                 \
  }                                                                                                \
  WAVELIFT_HOST_FALLBACK T __vi##op##_##suffix##_relu(T a, T b) {                                  \
    return __vi##op##3_##suffix##_relu(a, b, b);                                                   \
  }                                                                                                \
  WAVELIFT_HOST_FALLBACK T __viadd##op##_##suffix##_relu(T a, T b, T c) {                          \
    return __vimax3_##suffix(__viadd##op##_##suffix(a, b, c), 0, 0);                               \
  }

// The flags tell whether the first argument was picked.
#define WAVELIFT_DPX_WHICH(op, sign, T)                                                            \
  WAVELIFT_HOST_FALLBACK T __vib##op##_##sign##32(T a, T b, bool *first) {                         \
    const T picked = __vi##op##3_##sign##32(a, b, b);                                              \
    *first = picked == a;                                                                          \
    return picked;                                                                                 \
  }                                                                                                \
  WAVELIFT_HOST_FALLBACK unsigned __vib##op##_##sign##16x2(unsigned a, unsigned b, bool *high,     \
                                                           bool *low) {                            \
    const unsigned picked = __v##op##sign##2(a, b);                                                \
    *high = (picked ^ a) >> 16 == 0;                                                               \
    *low = (picked ^ a) << 16 == 0;                                                                \
    return picked;                                                                                 \
  }

#define WAVELIFT_DPX_FAMILY(op, pick)                                                              \
  WAVELIFT_DPX(op, pick, s32, int, int, unsigned)                                                  \
  WAVELIFT_DPX(op, pick, u32, unsigned, unsigned, unsigned)                                        \
  WAVELIFT_DPX(op, pick, s16x2, unsigned, wavelift::simd::s2, wavelift::simd::u2)                  \
  WAVELIFT_DPX(op, pick, u16x2, unsigned, wavelift::simd::u2, wavelift::simd::u2)                  \
  WAVELIFT_DPX_RELU(op, s32, int)                                                                  \
  WAVELIFT_DPX_RELU(op, s16x2, unsigned)                                                           \
  WAVELIFT_DPX_WHICH(op, s, int)                                                                   \
  WAVELIFT_DPX_WHICH(op, u, unsigned)

WAVELIFT_DPX_FAMILY(max, wavelift::simd::larger)
WAVELIFT_DPX_FAMILY(min, wavelift::simd::smaller)

#undef WAVELIFT_SIMD
#undef WAVELIFT_SIMD_COMPARE
#undef WAVELIFT_SIMD_WITH_SIGN
#undef WAVELIFT_SIMD_FAMILY
#undef WAVELIFT_DPX
#undef WAVELIFT_DPX_RELU
#undef WAVELIFT_DPX_WHICH
#undef WAVELIFT_DPX_FAMILY

#endif
#endif
