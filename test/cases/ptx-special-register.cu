// RUN: %fixture
// Inline PTX that reads the lane number. The result must agree with the thread
// index and the warp size the kernel sees.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void lanes(int2 *out) {
  int lane;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[threadIdx.x] = make_int2(lane, warpSize);
}

int main() {
  const int n = 128;
  int2 host[n] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  lanes<<<1, n>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < n; ++i)
    if (host[i].y < 1 || host[i].x != i % host[i].y) {
      std::printf("thread %d is lane %d of %d\n", i, host[i].x, host[i].y);
      return 1;
    }
  std::puts("PASS");
  return 0;
}
