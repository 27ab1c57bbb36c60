// RUN: %fixture
// FINDING: warning: 'pool' is overwritten while another warp may still be reading it
// Every thread reads its group's total from a slice whose start is computed, and the next trip
// overwrites that slot with no barrier between.
#include <cstdio>
#include <cuda_runtime.h>

__device__ void fold(volatile int *slice, int width) {
  const int me = threadIdx.x % width;
  __syncthreads();
  for (int half = width / 2; half; half /= 2) {
    if (me < half) slice[me] += slice[me + half];
    __syncthreads();
  }
}

__global__ void totals(int *out, int groups, int rounds) {
  extern __shared__ int pool[];
  const int width = blockDim.x / groups;
  const int group = threadIdx.x / width;
  const int me = threadIdx.x - group * width;
  volatile int *slice = pool + group * width;
  for (int r = 0; r < rounds; ++r) {
    slice[me] = r + 1;
    fold(slice, width);
    out[group * rounds + r] = slice[0];
  }
}

int main(int argc, char **) {
  int host[3], *dev;
  cudaMalloc(&dev, sizeof host);
  totals<<<1, 256, 256 * sizeof(int)>>>(dev, argc, 3);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  for (int r = 0; r < 3; ++r)
    if (host[r] != 256 * (r + 1)) return std::printf("total %d is %d\nFAIL\n", r, host[r]), 1;
  std::puts("PASS");
}
