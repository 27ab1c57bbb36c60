// CUDA's comparison operators on half and on pairs. A comparison of pairs holds
// if it does for both elements, and only != holds for a NaN. HIP's negate one
// another, and those for pairs of bfloat16 ignore the left operand's y.

#ifndef WAVELIFT_HALF_COMPARE_H
#define WAVELIFT_HALF_COMPARE_H

#if defined(__HIP__) && !defined(__WAVELIFT_HIP_UNIT)

#include <hip/hip_runtime.h>

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

// The attribute wins the tie with HIP's own operator.
#define WAVELIFT_COMPARISON(Type, op)                                                              \
  __host__ __device__ inline bool operator op(const Type &a, const Type &b)                        \
      __attribute__((__enable_if__(true, "")))
#define WAVELIFT_COMPARE_PAIRS(Type, op)                                                           \
  WAVELIFT_COMPARISON(Type, op)                                                                    \
  {                                                                                                \
    return __low2float(a) op __low2float(b) && __high2float(a) op __high2float(b);                 \
  }

#if !defined(__HIP_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF_OPERATORS__)
WAVELIFT_COMPARISON(__half, <=)
{
  return __half2float(a) <= __half2float(b);
}
WAVELIFT_COMPARISON(__half, >=)
{
  return __half2float(a) >= __half2float(b);
}
#endif

#if !defined(__HIP_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF2_OPERATORS__)
WAVELIFT_COMPARE_PAIRS(__half2, !=)
WAVELIFT_COMPARE_PAIRS(__half2, <=)
WAVELIFT_COMPARE_PAIRS(__half2, >=)
#endif

#if !defined(__CUDA_NO_BFLOAT162_OPERATORS__)
WAVELIFT_COMPARE_PAIRS(__hip_bfloat162, !=)
WAVELIFT_COMPARE_PAIRS(__hip_bfloat162, <)
WAVELIFT_COMPARE_PAIRS(__hip_bfloat162, >)
WAVELIFT_COMPARE_PAIRS(__hip_bfloat162, <=)
WAVELIFT_COMPARE_PAIRS(__hip_bfloat162, >=)
#endif

#undef WAVELIFT_COMPARE_PAIRS
#undef WAVELIFT_COMPARISON

#endif
#endif
