// The limits and attributes of a device that ROCm does not tell or take. HIP's functions are
// wrapped for the rest of the file.

#ifndef WAVELIFT_DEVICE_LIMITS_H
#define WAVELIFT_DEVICE_LIMITS_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

// A kernel's printf sends its text straight to the host, so there is no buffer to size.
static inline hipError_t wavelift_hipDeviceSetLimit(enum hipLimit_t limit, size_t value) {
  return limit == hipLimitPrintfFifoSize ? hipSuccess : hipDeviceSetLimit(limit, value);
}

static inline hipError_t wavelift_hipDeviceGetLimit(size_t *value, enum hipLimit_t limit) {
  if (limit != hipLimitPrintfFifoSize || !value) return hipDeviceGetLimit(value, limit);
  *value = (size_t)1 << 30;
  return hipSuccess;
}

// The property that answers for an attribute which ROCm refuses, or null for any other.
static inline int *waveliftPropertyFor(hipDeviceProp_t *all, hipDeviceAttribute_t attribute) {
  switch (attribute) {
  case hipDeviceAttributeMaxSurface1DLayered:
    return &all->maxSurface1DLayered[0];
  case hipDeviceAttributeMaxSurface2D:
    return &all->maxSurface2D[0];
  case hipDeviceAttributeMaxSurface2DLayered:
    return &all->maxSurface2DLayered[0];
  case hipDeviceAttributeMaxSurface3D:
    return &all->maxSurface3D[0];
  case hipDeviceAttributeMaxSurfaceCubemap:
    return &all->maxSurfaceCubemap;
  case hipDeviceAttributeMaxSurfaceCubemapLayered:
    return &all->maxSurfaceCubemapLayered[0];
  case hipDeviceAttributeMaxTexture1DLayered:
    return &all->maxTexture1DLayered[0];
  case hipDeviceAttributeMaxTexture2DGather:
    return &all->maxTexture2DGather[0];
  case hipDeviceAttributeMaxTexture2DLayered:
    return &all->maxTexture2DLayered[0];
  case hipDeviceAttributeMaxTexture2DLinear:
    return &all->maxTexture2DLinear[0];
  case hipDeviceAttributeMaxTexture2DMipmap:
    return &all->maxTexture2DMipmap[0];
  case hipDeviceAttributeMaxTexture3DAlt:
    return &all->maxTexture3DAlt[0];
  case hipDeviceAttributeMaxTextureCubemap:
    return &all->maxTextureCubemap;
  case hipDeviceAttributeMaxTextureCubemapLayered:
    return &all->maxTextureCubemapLayered[0];
  case hipDeviceAttributeTccDriver:
    return &all->tccDriver;
  case hipDeviceAttributeSingleToDoublePrecisionPerfRatio:
    return &all->singleToDoublePrecisionPerfRatio;
  default:
    return NULL;
  }
}

static inline hipError_t waveliftGetAnyAttribute(int *value, hipDeviceAttribute_t attribute,
                                                 int device) {
  hipDeviceProp_t all;
  const int *property = waveliftPropertyFor(&all, attribute);
  hipError_t status;
  if (!property || !value) return hipDeviceGetAttribute(value, attribute, device);
  status = hipGetDeviceProperties(&all, device);
  if (status != hipSuccess) return status;
  // ROCm leaves the ratio at zero, and programs divide by it. These are the data-centre GPUs' and
  // the others'.
  if (all.singleToDoublePrecisionPerfRatio == 0)
    all.singleToDoublePrecisionPerfRatio = all.warpSize == 64 ? 2 : 32;
  *value = *property;
  return hipSuccess;
}

#define hipDeviceSetLimit wavelift_hipDeviceSetLimit
#define hipDeviceGetLimit wavelift_hipDeviceGetLimit
#define hipDeviceGetAttribute waveliftGetAnyAttribute

#endif
#endif
