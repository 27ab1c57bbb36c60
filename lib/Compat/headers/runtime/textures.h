// Texture objects that CUDA creates and ROCm refuses. HIP's function is wrapped for the rest of
// the file.

#ifndef WAVELIFT_TEXTURES_H
#define WAVELIFT_TEXTURES_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

static inline hipError_t wavelift_hipCreateTextureObject(hipTextureObject_t *texture,
                                                         const hipResourceDesc *source,
                                                         const hipTextureDesc *sampler,
                                                         const struct hipResourceViewDesc *view) {
  hipResourceDesc within;
  hipTextureDesc plain;
  void *start;
  size_t bytes;
  if (!source || !sampler) return hipCreateTextureObject(texture, source, sampler, view);
  within = *source;
  plain = *sampler;
  // Anisotropy only refines the reads of a mipmap.
  if (source->resType != hipResourceTypeMipmappedArray) plain.maxAnisotropy = 0;
  // CUDA lets a texture run past the end of its allocation, as long as nothing is read there.
  if (source->resType == hipResourceTypeLinear &&
      hipMemGetAddressRange(&start, &bytes, source->res.linear.devPtr) == hipSuccess) {
    bytes -= (size_t)((char *)source->res.linear.devPtr - (char *)start);
    if (bytes < source->res.linear.sizeInBytes) within.res.linear.sizeInBytes = bytes;
  }
  return hipCreateTextureObject(texture, &within, &plain, view);
}
#define hipCreateTextureObject wavelift_hipCreateTextureObject

#endif
#endif
