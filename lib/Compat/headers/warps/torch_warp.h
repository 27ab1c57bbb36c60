// PyTorch's warp size, shuffles and reductions, for warps of 32 lanes. Its own have the hardware's
// width on ROCm, and so would disagree with the rest of a port. The sums keep their order.

#ifndef WAVELIFT_TORCH_WARP_H
#define WAVELIFT_TORCH_WARP_H

#include "warp.h"
#include <limits>
#include <string.h>

#define WAVELIFT_WARP_SIZE 32

namespace wavelift {
namespace torch32 {

constexpr int warp_size() { return WAVELIFT_WARP_SIZE; }

#if defined(__HIP__) || defined(__CUDACC__)

#define WAVELIFT_TORCH __device__ __forceinline__

// Word by word, so that PyTorch's halves and complex numbers need no overloads.
#define WAVELIFT_TORCH_SHUFFLE(name, function)                                                     \
  template <class T>                                                                               \
  WAVELIFT_TORCH T name(T value, int operand, int width = 32, unsigned mask = ~0u) {               \
    int words[(sizeof(T) + 3) / 4] = {};                                                           \
    memcpy(words, static_cast<const void *>(&value), sizeof(T));                                   \
    for (int &word : words)                                                                        \
      word = wavelift::function(mask, word, operand, width);                                       \
    memcpy(static_cast<void *>(&value), words, sizeof(T));                                         \
    return value;                                                                                  \
  }
WAVELIFT_TORCH_SHUFFLE(WARP_SHFL, shfl_sync)
WAVELIFT_TORCH_SHUFFLE(WARP_SHFL_XOR, shfl_xor_sync)
WAVELIFT_TORCH_SHUFFLE(WARP_SHFL_UP, shfl_up_sync)
WAVELIFT_TORCH_SHUFFLE(WARP_SHFL_DOWN, shfl_down_sync)
#undef WAVELIFT_TORCH_SHUFFLE

WAVELIFT_TORCH unsigned WARP_BALLOT(int predicate, unsigned mask = ~0u) {
  return wavelift::ballot_sync(mask, predicate);
}
WAVELIFT_TORCH unsigned ACTIVE_MASK() { return wavelift::activemask(); }

struct Block1D {
  static WAVELIFT_TORCH int Tid() { return threadIdx.x; }
  static WAVELIFT_TORCH int Warps() { return blockDim.x / 32; }
};
struct Block2D {
  static WAVELIFT_TORCH int Tid() { return threadIdx.x + threadIdx.y * blockDim.x; }
  static WAVELIFT_TORCH int Warps() { return blockDim.x * blockDim.y / 32; }
};

struct sum {
  template <class T> WAVELIFT_TORCH T combine(T a, T b) const { return a += b; }
};
/// A NaN wins.
struct maximum {
  template <class T> WAVELIFT_TORCH T combine(T a, T b) const { return a != a || a > b ? a : b; }
};

/// The first lane has the result.
template <class T, class Op> WAVELIFT_TORCH T WarpReduce(T value, const Op &op) {
  for (int gap = 16; gap > 0; gap /= 2)
    value = op.combine(value, torch32::WARP_SHFL_DOWN(value, gap));
  return value;
}
template <class T> WAVELIFT_TORCH T WarpReduceSum(T value) {
  return torch32::WarpReduce(value, sum());
}
template <class T> WAVELIFT_TORCH T WarpReduceMax(T value) {
  return torch32::WarpReduce(value, maximum());
}

/// The first thread has the result. `shared` has a slot for each warp.
template <class T, class Op, class Block = Block1D>
WAVELIFT_TORCH T BlockReduce(T value, const Op &op, const T &identity, T *shared) {
  const int thread = Block::Tid();
  value = torch32::WarpReduce(value, op);
  __syncthreads();
  if (thread % 32 == 0) shared[thread / 32] = value;
  __syncthreads();
  value = thread < Block::Warps() ? shared[thread] : identity;
  return thread < 32 ? torch32::WarpReduce(value, op) : value;
}
template <class T, class Block = Block1D> WAVELIFT_TORCH T BlockReduceSum(T value, T *shared) {
  return torch32::BlockReduce<T, sum, Block>(value, sum(), T(0), shared);
}
template <class T, class Block = Block1D> WAVELIFT_TORCH T BlockReduceMax(T value, T *shared) {
  return torch32::BlockReduce<T, maximum, Block>(value, maximum(), std::numeric_limits<T>::lowest(),
                                                 shared);
}

#undef WAVELIFT_TORCH
#endif

} // namespace torch32
} // namespace wavelift

#endif
