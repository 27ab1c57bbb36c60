// Which elements of a matrix each lane of a fragment holds, and the product in each layout.

#ifndef WAVELIFT_FRAGMENT_LAYOUTS_H
#define WAVELIFT_FRAGMENT_LAYOUTS_H

#include "matrix_cores.h"

#if defined(__cplusplus) && defined(__HIP__)

namespace wavelift {
namespace detail {

struct cell {
  int row, column;
};

/// NVIDIA's, which products.h describes. The longer factor takes the place of A there.
template <int M, int N, int K> struct nvidia_layout {
  enum { rows = (M < N ? N : M) / 8, columns = (M < N ? M : N) / 8 };

  template <bool IsA, class Format> struct factor {
    enum {
      lines = IsA ? M : N,
      depth = K / 4 / Format::count,
      distinct = lines * K / 32,
      // A fragment of halves repeats itself up to the size that it had on Volta.
      count = std::is_same<Format, format::f16>::value ? 16 : distinct,
      goes_by_pairs = lines > 8 && IsA == (M >= N),
    };
    static WAVELIFT_DEVICE cell at(int lane, int i) {
      const int word = i % distinct / Format::count;
      const int across = goes_by_pairs ? word % 2 + word / (2 * depth) * 2 : word / depth;
      const int along = (goes_by_pairs ? word / 2 : word) % depth;
      const int line = 8 * across + lane / 4;
      const int k = (4 * along + lane % 4) * Format::count + i % Format::count;
      return IsA ? cell{line, k} : cell{k, line};
    }
  };

  struct sums {
    enum { count = M * N / 32 };
    static WAVELIFT_DEVICE cell at(int lane, int i) {
      const int first = i / 2 % rows * 8 + lane / 4;
      const int second = i / (2 * rows) * 8 + lane % 4 * 2 + i % 2;
      return M >= N ? cell{first, second} : cell{second, first};
    }
  };

  template <class Format, class Sum>
  static WAVELIFT_DEVICE void multiply(const void *a, const void *b, Sum *c) {
    const int depth = K / 4 / Format::count;
    typename Format::word first[rows * depth], second[columns * depth];
    __builtin_memcpy(first, M >= N ? a : b, sizeof first);
    __builtin_memcpy(second, M >= N ? b : a, sizeof second);
    multiply_tiles<Format, Format, rows, columns, depth>(first, second, c);
  }
};

template <int M, int N, int K> struct fastest_layout : nvidia_layout<M, N, K> {};

#if defined(WAVELIFT_HAS_MATRIX_CORES)
template <> struct fastest_layout<16, 16, 16> {
  template <bool IsA, class> struct factor : cores::factor_part<IsA> {
    static WAVELIFT_DEVICE cell at(int lane, int i) {
      const int line = factor::line(lane), k = factor::start(lane) + i;
      return IsA ? cell{line, k} : cell{k, line};
    }
  };

  struct sums {
    enum { count = 8 };
    static WAVELIFT_DEVICE cell at(int lane, int i) {
      return {cores::row_of_sum(lane, i), lane % 16};
    }
  };

  template <class Format, class Sum>
  static WAVELIFT_DEVICE void multiply(const void *a, const void *b, Sum *c) {
    const auto sums = cores::multiply(Format(), a, b, cores::read<cores::many<Sum, 8>>(c));
    __builtin_memcpy(c, &sums, sizeof sums);
  }
};
#endif

} // namespace detail
} // namespace wavelift

#endif
#endif
