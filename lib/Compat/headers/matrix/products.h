// Matrix products on shuffles and dot products, within 32 lanes and in NVIDIA's layout.
//
// NVIDIA's shapes are all made of 8x8 tiles. Lane 4g+t has one register for each tile of an
// operand, with the t-th quarter of row g of A or of column g of B. Of a tile of the sum it has
// row g, columns 2t and 2t+1. No lane outside the warp is involved, so this works on every target
// and beside a warp that is idle.

#ifndef WAVELIFT_PRODUCTS_H
#define WAVELIFT_PRODUCTS_H

#include "ptx_float.h"
#include "warp.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {

/// What a register of a factor holds: `count` elements, whose products add up in a `sum`.
namespace format {

template <int Count, class Sum, class Word = unsigned> struct packing {
  enum { count = Count };
  typedef Sum sum;
  typedef Word word;
};

struct f16 : packing<2, float> {
  static WAVELIFT_DEVICE float at(unsigned x, int i) { return ptx::f16::value(x >> 16 * i); }
};
struct bf16 : packing<2, float> {
  static WAVELIFT_DEVICE float at(unsigned x, int i) { return ptx::bf16::value(x >> 16 * i); }
};
struct tf32 : packing<1, float> {
  static WAVELIFT_DEVICE float at(unsigned x, int) { return bit_cast<float>(x & 0xffffe000); }
};
struct f64 : packing<1, double, double> {
  static WAVELIFT_DEVICE double at(double x, int) { return x; }
};
struct e5m2 : packing<4, float> {
  static WAVELIFT_DEVICE float at(unsigned x, int i) { return f16::at(x >> 8 * i << 8, 0); }
};
struct e4m3 : packing<4, float> {
  static WAVELIFT_DEVICE float at(unsigned x, int i) {
    const unsigned sign = x >> 8 * i & 0x80, rest = x >> 8 * i & 0x7f;
    return 256 * f16::at(rest == 0x7f ? 0x7fff : sign << 8 | rest << 7, 0);
  }
};
template <int Bits, class Word> struct integer : packing<32 / Bits, int> {
  static WAVELIFT_DEVICE int at(unsigned x, int i) { return detail::element<Bits, Word>(x, i); }
};
typedef integer<8, int> s8;
typedef integer<8, unsigned> u8;
typedef integer<4, int> s4;
typedef integer<4, unsigned> u4;

} // namespace format

namespace detail {

// Contracted, two of these would become a dot instruction. On gfx90a that takes subnormal halves
// for zero.
template <class Real> WAVELIFT_DEVICE Real add_product(Real a, Real b, Real c) {
  WAVELIFT_EXACT_ARITHMETIC
  return sizeof(Real) == 4 ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c);
}
WAVELIFT_DEVICE int add_product(int a, int b, int c) { return ptx::add_int(a * b, c); }

/// c plus the products of two registers' elements.
template <class A, class B, class Word, class Sum>
WAVELIFT_DEVICE Sum dot(A, Word a, B, Word b, Sum c) {
#pragma unroll
  for (int i = 0; i < A::count; ++i)
    c = add_product(A::at(a, i), B::at(b, i), c);
  return c;
}
template <class A, class B>
WAVELIFT_DEVICE int dot(format::integer<8, A>, unsigned a, format::integer<8, B>, unsigned b,
                        int c) {
  return dot4<A, B>(a, b, c);
}
#if WAVELIFT_HAS_AMDGCN(fdot2) &&                                                                  \
    (defined(__gfx942__) || defined(__gfx950__) || defined(__GFX11__) || defined(__GFX12__))
WAVELIFT_DEVICE float dot(format::f16, unsigned a, format::f16, unsigned b, float c) {
  typedef _Float16 pair __attribute__((ext_vector_type(2)));
  return __builtin_amdgcn_fdot2(bit_cast<pair>(a), bit_cast<pair>(b), c, false);
}
#endif

/// What lane `index` of the caller's group of four has.
template <class Word> WAVELIFT_DEVICE Word from_quad(Word x, int index) {
  return shfl_sync(~0u, x, index, 4);
}
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
WAVELIFT_DEVICE unsigned from_quad(unsigned x, int index) {
  return index == 0   ? __builtin_amdgcn_mov_dpp(x, 0x00, 15, 15, true)
         : index == 1 ? __builtin_amdgcn_mov_dpp(x, 0x55, 15, 15, true)
         : index == 2 ? __builtin_amdgcn_mov_dpp(x, 0xaa, 15, 15, true)
                      : __builtin_amdgcn_mov_dpp(x, 0xff, 15, 15, true);
}
#endif

/// c += a b. The sizes count tiles. The registers of `a` go by pairs of rows, those of `b` along
/// its columns, and the sums down their columns.
template <class A, class B, int Rows, int Columns, int Depth, class Word, class Sum>
WAVELIFT_DEVICE void multiply_tiles(const Word *a, const Word *b, Sum *c) {
  const int first_column = lane_id() % 4 * 2;
#pragma unroll
  for (int step = 0; step < 4 * Depth; ++step) {
    const int tile = step / 4, quarter = step % 4;
    Word rows[Rows];
#pragma unroll
    for (int r = 0; r < Rows; ++r)
      rows[r] = from_quad(a[Rows == 1 ? tile : r % 2 + 2 * (tile + r / 2 * Depth)], quarter);
#pragma unroll
    for (int n = 0; n < 2 * Columns; ++n) {
      const Word column =
          shfl_sync(~0u, b[tile + n / 2 * Depth], 4 * (first_column + n % 2) + quarter);
#pragma unroll
      for (int r = 0; r < Rows; ++r) {
        Sum &sum = c[n % 2 + 2 * (r + n / 2 * Rows)];
        sum = dot(A(), rows[r], B(), column, sum);
      }
    }
  }
}

WAVELIFT_DEVICE int add_saturated(int a, int b) { return ptx::saturate<int>((long long)a + b); }

} // namespace detail
} // namespace wavelift

#endif
#endif
