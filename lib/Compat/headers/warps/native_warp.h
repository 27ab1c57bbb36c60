// For kernels that run at the hardware's own width, 32 or 64 lanes, and for the
// host code that launches them.

#ifndef WAVELIFT_NATIVE_WARP_H
#define WAVELIFT_NATIVE_WARP_H

#ifdef __cplusplus

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>
#define WAVELIFT_HAS_HIP
#elif defined(__has_include)
#if __has_include(<cuda_runtime_api.h>)
#include <cuda_runtime_api.h>
#define WAVELIFT_HAS_CUDA
#endif
#endif

namespace wavelift {

#if defined(WAVELIFT_HAS_HIP) && !defined(__HIP_PLATFORM_NVIDIA__) &&                              \
    !defined(__HIP_PLATFORM_SPIRV__)
typedef unsigned long long lane_mask;
constexpr int max_warp_size = 64;
#else
typedef unsigned lane_mask;
constexpr int max_warp_size = 32;
#endif

constexpr lane_mask full_mask = ~lane_mask(0);

// For a launch that keeps the shape that it had under CUDA.
constexpr int cuda_warp_size = 32;

#ifdef WAVELIFT_HAS_HIP
namespace detail {
// If there is no device, the launch that follows reports that.
inline int device_attribute(hipDeviceAttribute_t attribute, int fallback) {
  int device = 0, value = 0;
  const bool known = hipGetDevice(&device) == hipSuccess &&
                     hipDeviceGetAttribute(&value, attribute, device) == hipSuccess;
  return known ? value : fallback;
}
} // namespace detail

// Of the current device.
inline int warp_size() { return detail::device_attribute(hipDeviceAttributeWarpSize, 32); }
inline int max_block_size() {
  return detail::device_attribute(hipDeviceAttributeMaxThreadsPerBlock, 1024);
}
#else
inline int warp_size() { return 32; }
inline int max_block_size() { return 1024; }
#endif

// The most warps that fit in a block of the current device and divide `wanted`.
inline int warps_per_block(int wanted) {
  const int most = max_block_size() / warp_size();
  int warps = wanted < most ? wanted : most;
  while (warps > 1 && wanted % warps != 0)
    --warps;
  return warps;
}

#if defined(WAVELIFT_HAS_HIP) || defined(WAVELIFT_HAS_CUDA)
// A grid whose blocks have warps_per_block(wanted) warps, and which holds
// exactly as many warps as `grid` does with `wanted` in each block.
inline dim3 rescale_grid(dim3 grid, int wanted) {
  grid.x *= wanted / warps_per_block(wanted);
  return grid;
}
#endif

} // namespace wavelift

#undef WAVELIFT_HAS_HIP
#undef WAVELIFT_HAS_CUDA
#endif
#endif
