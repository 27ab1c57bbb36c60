// Host memory as CUDA code expects to find it.

#ifndef WAVELIFT_HOST_POINTER_H
#define WAVELIFT_HOST_POINTER_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_SPIRV__)) &&      \
    !defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime_api.h>
#include <string.h>

// Forgets the error of a call that was allowed to fail, unless an earlier one
// is still waiting to be noticed.
static inline void waveliftForgetError(hipError_t earlier) {
  if (earlier == hipSuccess) (void)hipGetLastError();
}

// Like CUDA's, it succeeds on plain host memory and calls it unregistered.
static inline hipError_t waveliftPointerGetAttributes(hipPointerAttribute_t *attributes,
                                                      const void *pointer) {
  const hipError_t earlier = hipPeekAtLastError();
  const hipError_t status = hipPointerGetAttributes(attributes, pointer);
  if (status != hipErrorInvalidValue || !attributes) return status;
  waveliftForgetError(earlier);
  memset(attributes, 0, sizeof *attributes);
  attributes->type = hipMemoryTypeUnregistered;
  attributes->device = -2;
  return hipSuccess;
}

static inline void *waveliftDevicePointer(void *pointer) {
  void *device = NULL;
  const hipError_t earlier = hipPeekAtLastError();
  if (!pointer) return pointer;
  if (hipHostGetDevicePointer(&device, pointer, 0) == hipSuccess) return device;
  waveliftForgetError(earlier);
  return pointer;
}

#else

#ifdef __HIP_PLATFORM_NVIDIA__
#define waveliftPointerGetAttributes hipPointerGetAttributes
#else
#define waveliftPointerGetAttributes cudaPointerGetAttributes
#endif

// NVIDIA's GPUs use the host's own addresses.
static inline void *waveliftDevicePointer(void *pointer) { return pointer; }

#endif

#ifdef __cplusplus
namespace wavelift {

// The address at which kernels find registered host memory. Any other pointer
// comes back as it is.
template <class T> T *device_pointer(T *pointer) {
  void *address = const_cast<void *>(static_cast<const volatile void *>(pointer));
  return static_cast<T *>(waveliftDevicePointer(address));
}

} // namespace wavelift
#endif

#endif
