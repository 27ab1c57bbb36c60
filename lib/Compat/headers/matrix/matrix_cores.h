// 16x16x16 products on AMD's matrix cores, for a warp of 32 lanes.
//
// Each lane has eight sums of one column. They never move between lanes, and the factors are
// loaded from memory straight into the places that the instructions want.

#ifndef WAVELIFT_MATRIX_CORES_H
#define WAVELIFT_MATRIX_CORES_H

#include "products.h"

#if defined(__cplusplus) && defined(__HIP__)

#if defined(__GFX11__) && WAVELIFT_HAS_AMDGCN(wmma_f32_16x16x16_f16_w32)
#define WAVELIFT_WMMA(name) __builtin_amdgcn_wmma_##name##_w32
#elif (defined(__gfx1200__) || defined(__gfx1201__) || defined(__gfx12_generic__)) &&              \
    WAVELIFT_HAS_AMDGCN(wmma_f32_16x16x16_f16_w32_gfx12)
#define WAVELIFT_WMMA(name) __builtin_amdgcn_wmma_##name##_w32_gfx12
#elif WAVELIFT_HAS_AMDGCN(mfma_f32_4x4x4bf16_1k)
#define WAVELIFT_MFMA(name) __builtin_amdgcn_mfma_##name
#endif

#if defined(WAVELIFT_WMMA) || defined(WAVELIFT_MFMA)
#define WAVELIFT_HAS_MATRIX_CORES

namespace wavelift {
namespace cores {

template <class T, int Count> using many = T __attribute__((ext_vector_type(Count)));

/// The elements of a factor that one lane has: `count`, from `start` on, of one row of A or one
/// column of B.
template <bool IsA> struct factor_part {
#if defined(WAVELIFT_MFMA)
  // Each group of four lanes has four rows of A, and lends them to the sixteen lanes around it.
  enum { count = IsA ? 8 : 16 };
  static WAVELIFT_DEVICE int line(int lane) { return IsA ? lane / 16 * 8 + lane % 8 : lane % 16; }
  static WAVELIFT_DEVICE int start(int lane) { return IsA ? lane & 8 : 0; }
#else
#if defined(__GFX11__)
  // The upper sixteen lanes must repeat the lower.
  enum { count = 16 };
#else
  enum { count = 8 };
#endif
  static WAVELIFT_DEVICE int line(int lane) { return lane % 16; }
  static WAVELIFT_DEVICE int start(int lane) { return lane / 16 * count % 16; }
#endif
};

WAVELIFT_DEVICE int row_of_sum(int lane, int i) {
#if defined(__GFX11__)
  return 2 * i + lane / 16;
#else
  return lane / 16 * 8 + i;
#endif
}

template <class To> WAVELIFT_DEVICE To read(const void *from) {
  To to;
  __builtin_memcpy(&to, from, sizeof to);
  return to;
}

#if defined(WAVELIFT_WMMA)

WAVELIFT_DEVICE many<float, 8> multiply(format::f16, const void *a, const void *b,
                                        many<float, 8> c) {
  typedef many<_Float16, factor_part<true>::count> part;
  return WAVELIFT_WMMA(f32_16x16x16_f16)(read<part>(a), read<part>(b), c);
}
WAVELIFT_DEVICE many<float, 8> multiply(format::bf16, const void *a, const void *b,
                                        many<float, 8> c) {
  typedef many<short, factor_part<true>::count> part;
  return WAVELIFT_WMMA(f32_16x16x16_bf16)(read<part>(a), read<part>(b), c);
}
template <class Word>
WAVELIFT_DEVICE many<int, 8> multiply(format::integer<8, Word>, const void *a, const void *b,
                                      many<int, 8> c) {
  typedef many<int, factor_part<true>::count / 4> part;
  const bool is_signed = std::is_signed<Word>::value;
  return WAVELIFT_WMMA(i32_16x16x16_iu8)(is_signed, read<part>(a), is_signed, read<part>(b), c,
                                         false);
}

#else

// The 16x16 instructions spread one product over both warps of a wavefront. The 4x4 ones keep
// each group of four lanes to itself. Each `step` adds four terms to four sums, with the rows of A
// that group `Lender` of the sixteen lanes has.

/// In floats, which hold each product exactly. gfx90a needs that, since its 16-bit instructions
/// take subnormal numbers for zero.
template <int Lender, class Format>
WAVELIFT_DEVICE many<float, 4> step(Format, const unsigned *a, const unsigned *b,
                                    many<float, 4> c) {
  const int count = Format::count;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    c = WAVELIFT_MFMA(f32_4x4x1f32)(Format::at(a[k / count], k % count),
                                    Format::at(b[k / count], k % count), c, 2, Lender, 0);
  return c;
}
#if !defined(__gfx90a__)
template <int Lender>
WAVELIFT_DEVICE many<float, 4> step(format::f16, const unsigned *a, const unsigned *b,
                                    many<float, 4> c) {
  typedef many<_Float16, 4> part;
  return WAVELIFT_MFMA(f32_4x4x4f16)(read<part>(a), read<part>(b), c, 2, Lender, 0);
}
template <int Lender>
WAVELIFT_DEVICE many<float, 4> step(format::bf16, const unsigned *a, const unsigned *b,
                                    many<float, 4> c) {
  typedef many<short, 4> part;
  return WAVELIFT_MFMA(f32_4x4x4bf16_1k)(read<part>(a), read<part>(b), c, 2, Lender, 0);
}
#endif
template <int Lender>
WAVELIFT_DEVICE many<int, 4> step(format::s8, const unsigned *a, const unsigned *b,
                                  many<int, 4> c) {
  return WAVELIFT_MFMA(i32_4x4x4i8)(*a, *b, c, 2, Lender, 0);
}
template <int Lender>
WAVELIFT_DEVICE many<int, 4> step(format::u8 type, const unsigned *a, const unsigned *b,
                                  many<int, 4> c) {
  const many<float, 4> terms = step<Lender>(type, a, b, many<float, 4>(0));
  return many<int, 4>(many<unsigned, 4>(c) + __builtin_convertvector(terms, many<unsigned, 4>));
}

/// The same on shuffles, for a warp that is alone in its wavefront. The matrix instructions ignore
/// the execution mask, and would overwrite the other warp's registers.
template <class Format, class Sum>
WAVELIFT_DEVICE many<Sum, 8> multiply_alone(const unsigned *a, const unsigned *b, many<Sum, 8> c) {
  const int words = 8 / Format::count;
  // The loop stays rolled, to keep this rare path short: each trip finishes the first sum.
#pragma nounroll
  for (int row = 0; row < 8; ++row) {
    Sum sum = c[0];
#pragma unroll
    for (int k = 0; k < 2 * words; ++k)
      sum = detail::dot(Format(), shfl_sync(~0u, a[k % words], row + k / words * 8, 16), Format(),
                        b[k], sum);
    c = c.s12345670;
    c[7] = sum;
  }
  return c;
}

template <class Format, class Sum>
WAVELIFT_DEVICE many<Sum, 8> multiply(Format type, const void *from_a, const void *from_b,
                                      many<Sum, 8> c) {
  const int words = 8 / Format::count;
  unsigned a[words], b[2 * words];
  __builtin_memcpy(a, from_a, sizeof a);
  __builtin_memcpy(b, from_b, sizeof b);
  if (__builtin_expect(__builtin_amdgcn_ballot_w64(true) != ~0ull, 0))
    return multiply_alone<Format, Sum>(a, b, c);
#pragma unroll
  for (int k = 0; k < words; k += words / 2) {
    c.lo = step<0>(type, a + k, b + k, c.lo);
    c.hi = step<1>(type, a + k, b + k, c.hi);
    c.lo = step<2>(type, a + k, b + words + k, c.lo);
    c.hi = step<3>(type, a + k, b + words + k, c.hi);
  }
  return c;
}

#endif

} // namespace cores
} // namespace wavelift

#endif
#undef WAVELIFT_WMMA
#undef WAVELIFT_MFMA

#endif
#endif
