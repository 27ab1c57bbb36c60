// Compute capability 9.0 on every AMD GPU, since ported device code counts as architecture 900. The
// host then picks the kernels that were compiled. HIP's functions are wrapped for the rest of the
// file; `gcnArchName` still tells which GPU it is.

#ifndef WAVELIFT_CAPABILITY_H
#define WAVELIFT_CAPABILITY_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include "device_limits.h"

static inline hipError_t wavelift_hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  // ROCm's answer on unified addressing is whether the host can reach device memory.
  if (status == hipSuccess)
    properties->major = 9, properties->minor = 0, properties->unifiedAddressing = 1;
  return status;
}

static inline hipError_t wavelift_hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute,
                                                        int device) {
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeComputeCapabilityMajor) *value = 9;
  if (status == hipSuccess && attribute == hipDeviceAttributeComputeCapabilityMinor) *value = 0;
  return status;
}

static inline hipError_t wavelift_hipDeviceComputeCapability(int *high, int *low,
                                                             hipDevice_t device) {
  const hipError_t status = hipDeviceComputeCapability(high, low, device);
  if (status == hipSuccess) *high = 9, *low = 0;
  return status;
}

static inline hipError_t wavelift_hipFuncGetAttributes(struct hipFuncAttributes *attributes,
                                                       const void *kernel) {
  const hipError_t status = hipFuncGetAttributes(attributes, kernel);
  if (status == hipSuccess) attributes->ptxVersion = attributes->binaryVersion = 90;
  return status;
}

#undef hipGetDeviceProperties
#define hipGetDeviceProperties wavelift_hipGetDeviceProperties
#undef hipDeviceGetAttribute
#define hipDeviceGetAttribute wavelift_hipDeviceGetAttribute
#undef hipDeviceComputeCapability
#define hipDeviceComputeCapability wavelift_hipDeviceComputeCapability
#undef hipFuncGetAttributes
#define hipFuncGetAttributes wavelift_hipFuncGetAttributes

#endif
#endif
