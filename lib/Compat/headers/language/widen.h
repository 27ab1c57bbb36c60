// For a template that converts between any two types, among them half and
// bfloat16. HIP's do not convert to each other, and a float holds both.

#ifndef WAVELIFT_WIDEN_H
#define WAVELIFT_WIDEN_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#define WAVELIFT_BFLOAT16 __hip_bfloat16
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define WAVELIFT_BFLOAT16 __nv_bfloat16
#endif

namespace wavelift {

template <class T> __host__ __device__ T widened(T value) { return value; }
__host__ __device__ inline float widened(__half value) { return __half2float(value); }
__host__ __device__ inline float widened(WAVELIFT_BFLOAT16 value) {
  return __bfloat162float(value);
}

} // namespace wavelift

#undef WAVELIFT_BFLOAT16

#endif
