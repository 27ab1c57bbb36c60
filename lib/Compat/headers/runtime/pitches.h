// Rows that are 512 bytes apart, or a multiple of that, as on NVIDIA's GPUs. ROCm rounds to 256,
// and programs use the pitch that they expect. HIP's functions are wrapped for the rest of the
// file.

#ifndef WAVELIFT_PITCHES_H
#define WAVELIFT_PITCHES_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

static inline size_t waveliftPitchFor(size_t width) {
  return width + 511 < width ? width : (width + 511) / 512 * 512;
}

static inline hipError_t wavelift_hipMallocPitch(void **rows, size_t *pitch, size_t width,
                                                 size_t height) {
  return hipMallocPitch(rows, pitch, waveliftPitchFor(width), height);
}

static inline hipError_t wavelift_hipMalloc3D(hipPitchedPtr *rows, hipExtent extent) {
  const size_t width = extent.width;
  hipError_t status;
  extent.width = waveliftPitchFor(width);
  status = hipMalloc3D(rows, extent);
  if (status == hipSuccess) rows->xsize = width;
  return status;
}

#ifdef __cplusplus
extern "C++" template <class T>
inline hipError_t wavelift_hipMallocPitch(T **rows, size_t *pitch, size_t width, size_t height) {
  return wavelift_hipMallocPitch((void **)rows, pitch, width, height);
}
#endif

#undef hipMallocPitch
#define hipMallocPitch wavelift_hipMallocPitch
#undef hipMalloc3D
#define hipMalloc3D wavelift_hipMalloc3D

#endif
#endif
