#include "sums.h"

#ifdef SEPARATE
__device__ int scale(int value);
#else
#include "scale.cu"
#endif

__global__ void sum(const int *values, int *sums) {
  int value = values[threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2)
    value += __shfl_down_sync(0xffffffff, value, step);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = scale(value);
}

cudaError_t sumWarps(const int *values, int *sums, int warps, cudaStream_t stream) {
  sum<<<1, 32 * warps, 0, stream>>>(values, sums);
  return cudaGetLastError();
}
