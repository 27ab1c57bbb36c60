// RUN: %fixture
// Kernel launches whose chevrons are split by spaces, as some editors format them.
// Real shift operators next to them must stay shifts.
#include <cstdio>
#include <cuda_runtime.h>

template <int Step>
__global__ void add(int *v) { v[threadIdx.x] += Step; }

__global__ void fill(int *v, int value) { v[threadIdx.x] = value; }

int main() {
  const int n = 8;
  int host[n] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  fill << <1, n >> > (dev, 1 << 4);
  add<2> << < 1, (64 >> 3) >> >(dev);
  add<3> <<<1, n >> > (dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < n; ++i)
    if (host[i] != 21) {
      std::printf("v[%d] = %d, want 21\n", i, host[i]);
      return 1;
    }
  std::puts("PASS");
  return 0;
}

// CHECK: fill <<<1, n >>> (dev, 1 << 4);
