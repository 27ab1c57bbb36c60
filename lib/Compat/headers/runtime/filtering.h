// Linear filtering of 3-D and layered textures, which gfx90a refuses. There the texture is created
// without it, its handle gets a mark, and each fetch interpolates between texels, with CUDA's
// weights of 8 bits. HIP's functions are wrapped for the rest of the file.

#ifndef WAVELIFT_FILTERING_H
#define WAVELIFT_FILTERING_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include "host_pointer.h"
#include "textures.h"

#define WAVELIFT_UNMARKED(texture) ((hipTextureObject_t)((size_t)(texture) & ~(size_t)1))

static inline hipError_t waveliftCreateFiltered(hipTextureObject_t *texture,
                                                const hipResourceDesc *source,
                                                const hipTextureDesc *sampler,
                                                const struct hipResourceViewDesc *view) {
  const hipError_t earlier = hipPeekAtLastError();
  hipError_t status = hipCreateTextureObject(texture, source, sampler, view);
  hipChannelFormatDesc format;
  hipExtent extent;
  unsigned flags;
  hipTextureDesc nearest;
  if (status != hipErrorNotSupported || source->resType != hipResourceTypeArray ||
      sampler->filterMode != hipFilterModeLinear || sampler->normalizedCoords ||
      hipArrayGetInfo(&format, &extent, &flags, source->res.array.array) != hipSuccess ||
      extent.depth == 0)
    return status;
  waveliftForgetError(earlier);
  nearest = *sampler;
  nearest.filterMode = hipFilterModePoint;
  status = hipCreateTextureObject(texture, source, &nearest, view);
  if (status == hipSuccess) *texture = (hipTextureObject_t)((size_t)*texture | 1);
  return status;
}

static inline hipError_t waveliftDestroyFiltered(hipTextureObject_t texture) {
  return hipDestroyTextureObject(WAVELIFT_UNMARKED(texture));
}

#undef hipCreateTextureObject
#define hipCreateTextureObject waveliftCreateFiltered
#define hipDestroyTextureObject waveliftDestroyFiltered

#ifdef __HIP__
#include <hip/hip_runtime.h>

namespace wavelift {

// Only floats are filtered.
template <class T, class Fetch> __device__ T interpolate(float at, Fetch fetch) {
#ifdef __gfx90a__
  if constexpr (__is_same(T, float) || __is_same(T, float1) || __is_same(T, float2) ||
                __is_same(T, float4)) {
    const float fixed = __builtin_roundf(at * 256) / 256 - 0.5f, first = __builtin_floorf(fixed);
    const float weight = fixed - first;
    const T low = fetch(first + 0.5f);
    return weight == 0 ? low : low * (1 - weight) + fetch(first + 1.5f) * weight;
  }
#endif
  return fetch(at);
}

__device__ inline bool isMarked(hipTextureObject_t texture) {
#ifdef __gfx90a__
  return (size_t)texture & 1;
#else
  return (void)texture, false;
#endif
}

} // namespace wavelift

template <class T>
__device__ T wavelift_tex2DLayered(hipTextureObject_t texture, float x, float y, int layer) {
  if (!wavelift::isMarked(texture)) return tex2DLayered<T>(texture, x, y, layer);
  return wavelift::interpolate<T>(y, [=](float row) {
    return wavelift::interpolate<T>(x, [=](float column) {
      return tex2DLayered<T>(WAVELIFT_UNMARKED(texture), column, row, layer);
    });
  });
}

template <class T>
__device__ T wavelift_tex3D(hipTextureObject_t texture, float x, float y, float z) {
  if (!wavelift::isMarked(texture)) return tex3D<T>(texture, x, y, z);
  return wavelift::interpolate<T>(z, [=](float slice) {
    return wavelift::interpolate<T>(y, [=](float row) {
      return wavelift::interpolate<T>(x, [=](float column) {
        return tex3D<T>(WAVELIFT_UNMARKED(texture), column, row, slice);
      });
    });
  });
}

template <class T>
__device__ void wavelift_tex2DLayered(T *to, hipTextureObject_t texture, float x, float y,
                                      int layer) {
  *to = wavelift_tex2DLayered<T>(texture, x, y, layer);
}

template <class T>
__device__ void wavelift_tex3D(T *to, hipTextureObject_t texture, float x, float y, float z) {
  *to = wavelift_tex3D<T>(texture, x, y, z);
}

#define tex2DLayered wavelift_tex2DLayered
#define tex3D wavelift_tex3D
#endif

#endif
#endif
