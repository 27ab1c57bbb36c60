// PTX's matrix instructions as portable functions. Registers keep NVIDIA's layout.

#ifndef WAVELIFT_PTX_MATRIX_H
#define WAVELIFT_PTX_MATRIX_H

#include "products.h"
#include "ptx_memory.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {
namespace ptx {

/// The registers in one pair of braces.
template <class T, class... Values>
WAVELIFT_DEVICE vector<T, sizeof...(Values)> regs(Values... values) {
  return {{T(values)...}};
}

// Sums of halves lie in pairs, and are rounded once for each instruction.
template <int Count> WAVELIFT_DEVICE vector<float, 2 * Count> widen(vector<unsigned, Count> pairs) {
  vector<float, 2 * Count> wide;
  for (int i = 0; i < 2 * Count; ++i)
    wide.element[i] = format::f16::at(pairs.element[i / 2], i % 2);
  return wide;
}
template <int Count> WAVELIFT_DEVICE vector<unsigned, Count / 2> pack(vector<float, Count> wide) {
  vector<unsigned, Count / 2> pairs = {};
  for (int i = 0; i < Count; ++i)
    pairs.element[i / 2] |= unsigned(f16::nearest(wide.element[i])) << i % 2 * 16;
  return pairs;
}

/// The numbers of registers tell the shape.
template <class A, class B, class Word, class Sum, int CountA, int Depth, int Sums>
WAVELIFT_DEVICE vector<Sum, Sums> mma(vector<Word, CountA> a, vector<Word, Depth> b,
                                      vector<Sum, Sums> c) {
  static_assert(2 * CountA == Sums * Depth, "these registers are no shape of mma");
  detail::multiply_tiles<A, B, Sums / 2, 1, Depth>(a.element, b.element, c.element);
  return c;
}

template <class A, class B, int CountA, int Depth, int Sums>
WAVELIFT_DEVICE vector<int, Sums> mma_satfinite(vector<unsigned, CountA> a,
                                                vector<unsigned, Depth> b, vector<int, Sums> c) {
  const vector<int, Sums> product = mma<A, B>(a, b, vector<int, Sums>());
  for (int i = 0; i < Sums; ++i)
    c.element[i] = detail::add_saturated(c.element[i], product.element[i]);
  return c;
}

// m8n8k4 on halves is four products. Each has a group of four lanes, and the group 16 above it.

enum class major { row, col };

/// Element k of a row of A or a column of B. A lane holds one such line, or crosses four.
WAVELIFT_DEVICE float quad_element(vector<unsigned, 2> x, bool holds_line, int line, int k) {
  const int holder = (lane_id() & 12) + (line & 4) * 4 + (holds_line ? line % 4 : k);
  const u64 four = shfl_sync(~0u, bit_cast<u64>(x), holder);
  return format::f16::at(unsigned(four >> 16 * (holds_line ? k : line % 4)), 0);
}

/// Where a lane's sums are, as 8 * row + column. Halves and floats differ in that.
WAVELIFT_DEVICE int quad_place(bool is_half, int i) {
  const int lane = lane_id();
  return is_half ? 8 * (lane % 4 + lane / 16 * 4) + i
                 : 8 * (lane % 2 + (i & 2) + lane / 16 * 4) + (i & 5) + (lane & 2);
}

template <major OfA, major OfB>
WAVELIFT_DEVICE vector<float, 8> quad_products(vector<unsigned, 2> a, vector<unsigned, 2> b,
                                               vector<float, 8> c, bool is_half) {
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const int place = quad_place(is_half, i / 4);
    c.element[i / 4] =
        detail::add_product(quad_element(a, OfA == major::row, place / 8, i % 4),
                            quad_element(b, OfB == major::col, place % 8, i % 4), c.element[i / 4]);
  }
  return c;
}

/// Sums of halves, moved to the places of floats.
WAVELIFT_DEVICE vector<float, 8> quad_widen(vector<unsigned, 4> pairs) {
  const vector<float, 8> own = widen(pairs);
  const int lane = lane_id();
  vector<float, 8> moved;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const float left = shfl_sync(~0u, own.element[i & 5], (lane & ~2) | (i & 2));
    const float right = shfl_sync(~0u, own.element[(i & 5) + 2], (lane & ~2) | (i & 2));
    moved.element[i] = lane & 2 ? right : left;
  }
  return moved;
}

// The rest move 8x8 matrices of 16-bit elements.

enum class matrices { x1 = 1, x2 = 2, x4 = 4 };
enum class turn { none, trans };

/// Where the caller's element `index` of a matrix is. Lane 8m+r names row r of matrix m.
WAVELIFT_DEVICE void *matrix_element(const void *row, turn how, int matrix, int index) {
  const int down = lane_id() / 4, across = lane_id() % 4 * 2 + index;
  const unsigned start = shfl_sync(~0u, unsigned(__cvta_generic_to_shared(row)),
                                   8 * matrix + (how == turn::trans ? across : down));
  return __cvta_shared_to_generic(start + 2 * (how == turn::trans ? down : across));
}

template <matrices Count, turn How>
WAVELIFT_DEVICE vector<unsigned, int(Count)> ldmatrix(const void *row) {
  vector<unsigned, int(Count)> pairs;
  syncwarp();
#pragma unroll
  for (int m = 0; m < int(Count); ++m)
    pairs.element[m] = How == turn::none
                           ? load<unsigned>(matrix_element(row, How, m, 0))
                           : load<unsigned short>(matrix_element(row, How, m, 0)) |
                                 unsigned(load<unsigned short>(matrix_element(row, How, m, 1)))
                                     << 16;
  syncwarp();
  return pairs;
}

template <turn How, int Count>
WAVELIFT_DEVICE void stmatrix(void *row, vector<unsigned, Count> pairs) {
  syncwarp();
#pragma unroll
  for (int m = 0; m < Count; ++m) {
    if (How == turn::none) store<unsigned>(matrix_element(row, How, m, 0), pairs.element[m]);
    for (int i = 0; How == turn::trans && i < 2; ++i)
      store<unsigned short>(matrix_element(row, How, m, i), pairs.element[m] >> 16 * i);
  }
  syncwarp();
}

WAVELIFT_DEVICE unsigned movmatrix(unsigned pair) {
  const int holder = lane_id() % 4 * 8 + lane_id() / 8, shift = lane_id() / 4 % 2 * 16;
  return (shfl_sync(~0u, pair, holder) >> shift & 0xffff) |
         shfl_sync(~0u, pair, holder + 4) >> shift << 16;
}

} // namespace ptx
} // namespace wavelift

#endif
#endif
