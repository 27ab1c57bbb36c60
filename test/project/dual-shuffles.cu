// HIP's header for bfloat16 overloads the shuffles that dual style has made macros.
// RUN: %fixture --style=dual --compile-only --flags=-fsyntax-only
#include <cuda_bf16.h>

__global__ void swap(__nv_bfloat16 *values, int *counts) {
  values[threadIdx.x] = __shfl_xor_sync(0xffffffff, values[threadIdx.x], 1);
  counts[threadIdx.x] = __reduce_add_sync(0xffffffff, counts[threadIdx.x]);
}
