// The forms of CUDA's surface functions that HIP lacks. A boundary mode is accepted and has no
// effect: outside the surface, reads give zero and writes are dropped.

#ifndef WAVELIFT_SURFACES_H
#define WAVELIFT_SURFACES_H

#if defined(__HIP__) && !defined(__HIP_NO_IMAGE_SUPPORT)
#include <hip/hip_runtime.h>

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

WAVELIFT_SURFACE(1D, (int x), (x))
WAVELIFT_SURFACE(2D, (int x, int y), (x, y))
WAVELIFT_SURFACE(3D, (int x, int y, int z), (x, y, z))
WAVELIFT_SURFACE(1DLayered, (int x, int layer), (x, layer))
WAVELIFT_SURFACE(2DLayered, (int x, int y, int layer), (x, y, layer))
WAVELIFT_SURFACE(Cubemap, (int x, int y, int face), (x, y, face))

#undef WAVELIFT_SURFACE
#undef WAVELIFT_LIST

#endif
#endif
