// Adds up the numbers from 1 to 256 in two ways.
#include <cstdio>
#include <cuda_runtime.h>

#include "reduce.cuh"

__global__ void sumByWarps(int *total) {
  const int sum = warpSum(threadIdx.x + 1);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void sumByTree(int *total) {
  __shared__ int partial[256];
  partial[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  blockSum(partial);
  if (threadIdx.x == 0) *total = partial[0];
}

int main() {
  int *totals, sums[2] = {};
  if (cudaMalloc(&totals, sizeof sums) != cudaSuccess) return 2;
  if (cudaMemset(totals, 0, sizeof sums) != cudaSuccess) return 2;
  sumByWarps<<<1, 256>>>(totals);
  sumByTree<<<1, 256>>>(totals + 1);
  if (cudaMemcpy(sums, totals, sizeof sums, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;

  const bool right = sums[0] == 32896 && sums[1] == 32896;
  std::printf("%d %d %s\n", sums[0], sums[1], right ? "PASS" : "FAIL");
  return !right;
}
