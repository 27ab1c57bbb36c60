#include "sums.h"

__global__ void sum(int *sums) {
  int value = threadIdx.x * STEP;
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_down_sync(0xffffffff, value, gap);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
}

__global__ void vote(unsigned *votes) { votes[threadIdx.x] = __ballot_sync(0xffffffff, threadIdx.x & 1); }

int lastSum() {
  int *sums, last = 0;
  cudaMalloc(&sums, WARPS * sizeof(int));
  sum<<<1, 32 * WARPS>>>(sums);
  cudaMemcpy(&last, sums + WARPS - 1, sizeof last, cudaMemcpyDeviceToHost);
  return last;
}
