// Device queries for host code whose kernels work in 32-lane warps, as those
// that use wavelift/warp.h do. They report a warp size of 32 on any hardware.

#ifndef WAVELIFT_WARP_QUERY_H
#define WAVELIFT_WARP_QUERY_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

static inline hipError_t waveliftPinProperties(hipError_t (*query)(hipDeviceProp_t *, int),
                                               hipDeviceProp_t *properties, int device) {
  const hipError_t status = query(properties, device);
  if (status == hipSuccess) properties->warpSize = 32;
  return status;
}

static inline hipError_t waveliftPinAttribute(hipError_t (*query)(int *, hipDeviceAttribute_t, int),
                                              int *value, hipDeviceAttribute_t attribute,
                                              int device) {
  const hipError_t status = query(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
  return status;
}

static inline hipError_t waveliftGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  return waveliftPinProperties(hipGetDeviceProperties, properties, device);
}

static inline hipError_t waveliftDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute,
                                                    int device) {
  return waveliftPinAttribute(hipDeviceGetAttribute, value, attribute, device);
}

// A call also goes through the wrappers of support headers that are included after this one.
#define waveliftGetDeviceProperties(...) waveliftPinProperties(hipGetDeviceProperties, __VA_ARGS__)
#define waveliftDeviceGetAttribute(...) waveliftPinAttribute(hipDeviceGetAttribute, __VA_ARGS__)
#define waveliftDriverGetAttribute waveliftDeviceGetAttribute

#else

#define waveliftGetDeviceProperties cudaGetDeviceProperties
#define waveliftDeviceGetAttribute cudaDeviceGetAttribute
#define waveliftDriverGetAttribute cuDeviceGetAttribute

#endif
#endif
