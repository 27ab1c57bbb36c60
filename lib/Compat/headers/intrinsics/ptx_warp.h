// PTX's special registers and warp instructions, for warps of 32 lanes.

#ifndef WAVELIFT_PTX_WARP_H
#define WAVELIFT_PTX_WARP_H

#include "intrinsics.h"
#include "ptx.h"
#include "warp.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {
namespace ptx {

WAVELIFT_DEVICE unsigned laneid() { return lane_id(); }
WAVELIFT_DEVICE unsigned lanemask_eq() { return 1u << laneid(); }
WAVELIFT_DEVICE unsigned lanemask_lt() { return lanemask_eq() - 1; }
WAVELIFT_DEVICE unsigned lanemask_le() { return lanemask_eq() * 2 - 1; }
WAVELIFT_DEVICE unsigned lanemask_gt() { return ~lanemask_le(); }
WAVELIFT_DEVICE unsigned lanemask_ge() { return ~lanemask_lt(); }
/// The warp's number within its block.
WAVELIFT_DEVICE unsigned warpid() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / 32;
}
WAVELIFT_DEVICE u64 clock64() { return ::clock64(); }
WAVELIFT_FALLBACK unsigned smid() {
#if defined(__HIP__)
  return __smid();
#else
  unsigned number;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
  return number;
#endif
}

/// The lane that a shuffle reads: the caller's own if the other is out of range.
struct shfl_source {
  int lane;
  bool in_range;
};

// A shuffle's third operand packs the mask of a segment above a limit.
#define WAVELIFT_SHFL(mode, source, compare)                                                       \
  WAVELIFT_DEVICE shfl_source shfl_##mode(unsigned operand, unsigned bounds) {                     \
    const int lane = laneid(), b = operand % 32, segment = bounds >> 8 & 31;                       \
    const int limit = (lane & segment) | (bounds % 32 & ~segment);                                 \
    const bool in_range = (source)compare limit;                                                   \
    return {in_range ? (source) : lane, in_range};                                                 \
  }
WAVELIFT_SHFL(up, lane - b, >=)
WAVELIFT_SHFL(down, lane + b, <=)
WAVELIFT_SHFL(bfly, lane ^ b, <=)
WAVELIFT_SHFL(idx, (lane & segment) | (b & ~segment), <=)
#undef WAVELIFT_SHFL

template <class T> WAVELIFT_DEVICE unsigned match_all(unsigned mask, T value) {
  int all_equal;
  return match_all_sync(mask, value, &all_equal);
}

} // namespace ptx
} // namespace wavelift

#endif
#endif
