// The forms of CUDA's surface functions that HIP lacks or has wrong. A boundary mode is accepted
// and has no effect: outside the surface, reads give zero and writes are dropped.

#ifndef WAVELIFT_SURFACES_H
#define WAVELIFT_SURFACES_H

#if defined(__HIP__) && !defined(__HIP_NO_IMAGE_SUPPORT)
#include <hip/hip_runtime.h>

// HIP's own take the layer for a level of a mipmap. Of two overloads that fit equally well, Clang
// takes the one with the attribute.
#define WAVELIFT_LAYERED(shape, parameters, Place, ...)                                            \
  template <class T,                                                                               \
            typename __hip_internal::enable_if<__hip_is_tex_surf_channel_type<T>::value>::type * = \
                nullptr>                                                                           \
  static __device__ void surf##shape##Layeredread(T *value, hipSurfaceObject_t surfObj,            \
                                                  WAVELIFT_LIST parameters)                        \
      __attribute__((enable_if(true, ""))) {                                                       \
    __HIP_SURFACE_OBJECT_PARAMETERS_INIT                                                           \
    x /= int(sizeof(T));                                                                           \
    Place place{__VA_ARGS__};                                                                      \
    *value = __hipMapFrom<T>(__ockl_image_load_##shape##a(i, get_native_vector(place)));           \
  }                                                                                                \
  template <class T,                                                                               \
            typename __hip_internal::enable_if<__hip_is_tex_surf_channel_type<T>::value>::type * = \
                nullptr>                                                                           \
  static __device__ void surf##shape##Layeredwrite(T value, hipSurfaceObject_t surfObj,            \
                                                   WAVELIFT_LIST parameters)                       \
      __attribute__((enable_if(true, ""))) {                                                       \
    __HIP_SURFACE_OBJECT_PARAMETERS_INIT                                                           \
    x /= int(sizeof(T));                                                                           \
    Place place{__VA_ARGS__};                                                                      \
    __ockl_image_store_##shape##a(i, get_native_vector(place),                                     \
                                  __hipMapTo<float4::Native_vec_>(value));                         \
  }
#define WAVELIFT_LIST(...) __VA_ARGS__
#define WAVELIFT_SURFACE(shape, parameters, coordinates)                                           \
  template <class T>                                                                               \
  __device__ void surf##shape##read(T *value, hipSurfaceObject_t surface,                          \
                                    WAVELIFT_LIST parameters, hipSurfaceBoundaryMode) {            \
    surf##shape##read(value, surface, WAVELIFT_LIST coordinates);                                  \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ T surf##shape##read(hipSurfaceObject_t surface, WAVELIFT_LIST parameters,             \
                                 hipSurfaceBoundaryMode = hipBoundaryModeTrap) {                   \
    T value;                                                                                       \
    surf##shape##read(&value, surface, WAVELIFT_LIST coordinates);                                 \
    return value;                                                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void surf##shape##write(T value, hipSurfaceObject_t surface,                          \
                                     WAVELIFT_LIST parameters, hipSurfaceBoundaryMode) {           \
    surf##shape##write(value, surface, WAVELIFT_LIST coordinates);                                 \
  }

#ifndef __HIP_PLATFORM_SPIRV__
WAVELIFT_LAYERED(1D, (int x, int layer), int2, x, layer)
WAVELIFT_LAYERED(2D, (int x, int y, int layer), int4, x, y, layer, 0)
#endif
WAVELIFT_SURFACE(1D, (int x), (x))
WAVELIFT_SURFACE(2D, (int x, int y), (x, y))
WAVELIFT_SURFACE(3D, (int x, int y, int z), (x, y, z))
WAVELIFT_SURFACE(1DLayered, (int x, int layer), (x, layer))
WAVELIFT_SURFACE(2DLayered, (int x, int y, int layer), (x, y, layer))
WAVELIFT_SURFACE(Cubemap, (int x, int y, int face), (x, y, face))

#undef WAVELIFT_LAYERED
#undef WAVELIFT_SURFACE
#undef WAVELIFT_LIST

#endif
#endif
