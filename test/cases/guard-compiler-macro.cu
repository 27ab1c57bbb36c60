// RUN: %fixture
// Function qualifiers and a kernel that exist only when a compiler macro says the
// file is being built by the GPU compiler.
#include <cstdio>
#include <cuda_runtime.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

ANYWHERE inline int triangle(int k) { return k * (k + 1) / 2; }

#if defined(__NVCC__)
__global__ void triangles(int *out) { out[threadIdx.x] = triangle(threadIdx.x); }
#endif

int main() {
  const int n = 10;
  int host[n] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  triangles<<<1, n>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < n; ++i)
    if (host[i] != triangle(i)) {
      std::printf("v[%d] = %d, want %d\n", i, host[i], triangle(i));
      return 1;
    }
  std::puts("PASS");
  return 0;
}

// CHECK: #ifdef __HIPCC__
// CHECK: #if defined(__HIPCC__)
// DUAL: #if defined(__NVCC__) || defined(__HIPCC__)
