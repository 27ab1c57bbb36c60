// CUDA's integer dot products, __dp4a and __dp2a. Sums wrap on overflow.

#ifndef WAVELIFT_DOT_H
#define WAVELIFT_DOT_H

#include "fallback.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {
namespace detail {

/// Element `index` of a word, extended by the word's own signedness.
template <int Bits, class Word> WAVELIFT_DEVICE unsigned element(Word word, int index) {
  return Word(unsigned(word) << (32 - Bits * (index + 1))) >> (32 - Bits);
}

/// Four bytes by four bytes. A and B are each int or unsigned.
template <class A, class B> WAVELIFT_DEVICE unsigned dot4(A a, B b, unsigned c) {
#if WAVELIFT_HAS_AMDGCN(sudot4)
  return __builtin_amdgcn_sudot4(std::is_signed<A>::value, a, std::is_signed<B>::value, b, c,
                                 false);
#else
#if WAVELIFT_HAS_AMDGCN(sdot4) && WAVELIFT_HAS_AMDGCN(udot4)
  if (std::is_same<A, B>::value)
    return std::is_signed<A>::value ? __builtin_amdgcn_sdot4(a, b, c, false)
                                    : __builtin_amdgcn_udot4(a, b, c, false);
#endif
  for (int i = 0; i < 4; ++i)
    c += element<8>(a, i) * element<8>(b, i);
  return c;
#endif
}

/// Two halfwords by the two bytes that start at `first`.
template <class A, class B> WAVELIFT_DEVICE unsigned dot2(A a, B b, unsigned c, int first) {
  return c + element<16>(a, 0) * element<8>(b, first) +
         element<16>(a, 1) * element<8>(b, first + 1);
}

} // namespace detail
} // namespace wavelift

#if defined(__HIP__)

#define WAVELIFT_DOT(T, Bytes, Halves)                                                             \
  WAVELIFT_FALLBACK T __dp4a(T a, T b, T c) { return wavelift::detail::dot4(a, b, c); }            \
  WAVELIFT_FALLBACK T __dp2a_lo(T a, T b, T c) { return wavelift::detail::dot2(a, b, c, 0); }      \
  WAVELIFT_FALLBACK T __dp2a_hi(T a, T b, T c) { return wavelift::detail::dot2(a, b, c, 2); }      \
  WAVELIFT_FALLBACK T __dp4a(Bytes a, Bytes b, T c) {                                              \
    return __dp4a(wavelift::bit_cast<T>(a), wavelift::bit_cast<T>(b), c);                          \
  }                                                                                                \
  WAVELIFT_FALLBACK T __dp2a_lo(Halves a, Bytes b, T c) {                                          \
    return __dp2a_lo(wavelift::bit_cast<T>(a), wavelift::bit_cast<T>(b), c);                       \
  }                                                                                                \
  WAVELIFT_FALLBACK T __dp2a_hi(Halves a, Bytes b, T c) {                                          \
    return __dp2a_hi(wavelift::bit_cast<T>(a), wavelift::bit_cast<T>(b), c);                       \
  }

WAVELIFT_DOT(int, char4, short2)
WAVELIFT_DOT(unsigned, uchar4, ushort2)
#undef WAVELIFT_DOT

#endif
#endif
#endif
