// RUN: %fixture --style=both --compile-only
#include <cuda_fp16.h>
__global__ void early(half *out) { *out = half(threadIdx.x); }
// CHECK: #include <hip/hip_runtime.h>
// CHECK-NEXT: #include <hip/hip_fp16.h>
// DUAL: #include <cuda_fp16.h>

#  include "cuComplex.h"  // Spacing, quotes and comments stay.
// CHECK: #  include "hip/hip_complex.h"  // Spacing, quotes and comments stay.

#include <cuda.h>
#include <cuda_runtime.h>
int afterRepeats;
// CHECK-NOT: #include
// CHECK: int afterRepeats;

#if __has_include(<cuda_bf16.h>)
#define BFLOAT_HEADER <cuda_bf16.h>
#include BFLOAT_HEADER
#endif
__nv_bfloat16 found;
const char *text = "#include <cuda.h>";
// CHECK: #if __has_include(<hip/hip_bf16.h>)
// CHECK-NEXT: #define BFLOAT_HEADER <hip/hip_bf16.h>
// CHECK: "#include <cuda.h>"
