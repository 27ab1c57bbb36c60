// RUN: %fixture
// A kernel body that exists only from a minimum architecture number upwards.
// If the comparison turns false the kernel still builds, but does nothing.
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void addHalves(float *out) {
#if __CUDA_ARCH__ >= 530
  out[threadIdx.x] = __half2float(__hadd(__float2half(threadIdx.x), __float2half(0.5f)));
#endif
}

int main() {
  const int n = 8;
  float host[n] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  cudaMemset(dev, 0, sizeof host);
  addHalves<<<1, n>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < n; ++i)
    if (host[i] != i + 0.5f) {
      std::printf("v[%d] = %g, want %g\n", i, host[i], i + 0.5f);
      return 1;
    }
  std::puts("PASS");
  return 0;
}

// CHECK: #include "wavelift/versions.h"
// CHECK: #if WAVELIFT_CUDA_ARCH >= 530
