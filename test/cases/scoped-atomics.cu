// RUN: %fixture
// Atomics with a block or system scope suffix, including the increment that
// wraps at a limit and so cannot be replaced by an addition.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void count(unsigned *out) {
  __shared__ unsigned sum, largest;
  if (threadIdx.x == 0) sum = largest = 0;
  __syncthreads();
  atomicAdd_block(&sum, threadIdx.x);
  atomicMax_block(&largest, threadIdx.x);
  atomicInc_system(&out[2], 6u);
  __syncthreads();
  if (threadIdx.x == 0) out[0] = sum, out[1] = largest;
}

int main() {
  const unsigned n = 100, want[3] = {n * (n - 1) / 2, n - 1, n % 7};
  unsigned got[3] = {}, *dev;
  cudaMalloc(&dev, sizeof got);
  cudaMemset(dev, 0, sizeof got);
  count<<<1, n>>>(dev);
  cudaMemcpy(got, dev, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < 3; ++i)
    if (got[i] != want[i]) {
      std::printf("result %d is %u, want %u\n", i, got[i], want[i]);
      return 1;
    }
  std::puts("PASS");
  return 0;
}
