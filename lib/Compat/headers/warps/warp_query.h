// Device queries for host code whose kernels work in 32-lane warps, as those
// that use wavelift/warp.h do. They report a warp size of 32 on any hardware.

#ifndef WAVELIFT_WARP_QUERY_H
#define WAVELIFT_WARP_QUERY_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

static inline hipError_t waveliftGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status == hipSuccess) properties->warpSize = 32;
  return status;
}

static inline hipError_t waveliftDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute,
                                                    int device) {
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
  return status;
}

#define waveliftDriverGetAttribute waveliftDeviceGetAttribute

#else

#define waveliftGetDeviceProperties cudaGetDeviceProperties
#define waveliftDeviceGetAttribute cudaDeviceGetAttribute
#define waveliftDriverGetAttribute cuDeviceGetAttribute

#endif
#endif
