// RUN: %fixture
// Shuffles with a 32-bit full mask in a block of four 32-thread groups.
// Each group must sum and broadcast only its own values.
#include <cstdio>
#include <cuda_runtime.h>

constexpr unsigned kEveryLane = 0xffffffffu;

__global__ void groupSums(int *out) {
  int value = threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(kEveryLane, value, distance);
  out[threadIdx.x] = __shfl_sync(0xffffffff, value, 0);
}

int main() {
  const int n = 128;
  int host[n] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  groupSums<<<1, n>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < n; ++i) {
    int want = 0;
    for (int lane = 0; lane < 32; ++lane) want += i / 32 * 32 + lane;
    if (host[i] != want) {
      std::printf("v[%d] = %d, want %d\n", i, host[i], want);
      return 1;
    }
  }
  std::puts("PASS");
  return 0;
}

// CHECK: value += wavelift::shfl_down_sync(kEveryLane, value, distance);
// DUAL: value += __shfl_down_sync(kEveryLane, value, distance);
