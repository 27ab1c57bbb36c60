// RUN: %fixture --style=both
#include "check.h"

// Old fallbacks stay off, in the host pass too.
#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *to, double value) { return *to = -1; }
#endif
// CHECK: #if __CUDA_ARCH__ < 600 && !defined(__HIP__)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 350
#error too old
#endif
// CHECK: #if defined(__HIP_DEVICE_COMPILE__) && WAVELIFT_CUDA_ARCH < 350
// DUAL: #if (defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)) && WAVELIFT_CUDA_ARCH < 350

#ifndef __CUDACC__
#error not the GPU compiler
#endif
// CHECK: #ifndef __HIPCC__
// DUAL: #if !defined(__CUDACC__) && !defined(__HIPCC__)

#if !defined __DRIVER_TYPES_H__ || !defined(CUDART_VERSION) || defined(CUBLAS_API_H_)
#error wrong headers
#endif
// CHECK: #if !defined HIP_INCLUDE_HIP_HIP_RUNTIME_API_H || !defined(HIP_VERSION) || defined(HIPBLAS_H)

// A conditional that knows about HIP is left alone.
#if defined(__CUDACC__)
#define VENDOR 1
#elif defined(__HIPCC__)
#define VENDOR 2
#endif
// CHECK: #if defined(__CUDACC__)
// DUAL: #if defined(__CUDACC__){{$}}

#define HAS_FAST_PATH (__CUDA_ARCH__ >= 700)
// CHECK: #define HAS_FAST_PATH (WAVELIFT_CUDA_ARCH >= 700)

__global__ void choose(double *out) {
#if HAS_FAST_PATH
  atomicAdd(out, 1.0);
#endif
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;");
  out[1] = -1;
#else
  out[1] = 2;
#endif
  out[2] = VENDOR;
}
// CHECK: #if __CUDA_ARCH__ >= 800 && !defined(__HIP__)
// FINDING: remark: AMD GPUs get the branch for older architectures [guard]
// FINDING-NOT: {{warning|error}}:

int main() {
  Buffer<double> out(3, 0.0);
  choose<<<1, 1>>>(out.ptr);
  out.expect("choice", {1, 2, 2});
  puts("PASS");
}
