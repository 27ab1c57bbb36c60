// A project's macros for the shuffles of before CUDA 9 leave HIP's headers alone.
// RUN: %fixture --style=both --compile-only --flags=-fsyntax-only
#include <cuda_runtime.h>

// CHECK: #include <hip/hip_fp16.h>
// CHECK: #define __shfl(value, lane, width) wavelift::shfl_sync(
#if CUDART_VERSION >= 9000
#define __shfl(value, lane, width) __shfl_sync(0xffffffff, value, lane, width)
#define __any(predicate) __any_sync(0xffffffff, predicate)
#endif

#include <cuda_fp16.h>

__global__ void kernel(int *values, half *halves) {
  values[threadIdx.x] = __shfl(values[threadIdx.x], 0, 8) + __any(values[0]);
  halves[threadIdx.x] = __shfl(halves[threadIdx.x], 0, 8);
}
