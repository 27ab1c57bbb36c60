// RUN: %fixture
// RUN: %fixture --flags=-DASYNC_COPY
// Runtime calls in a branch that is off by default; build with and without
// -DASYNC_COPY. A disabled block includes a header that does not exist.
#include <cstdio>
#include <cuda_runtime.h>

#if 0
#include <retired/cluster_transport.h>
#endif

__global__ void ramp(int *v) { v[threadIdx.x] = 5 * threadIdx.x + 1; }

int main() {
  const int n = 12;
  int host[n] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
#ifdef ASYNC_COPY
  cudaStream_t queue;
  cudaStreamCreate(&queue);
  ramp<<<1, n, 0, queue>>>(dev);
  cudaMemcpyAsync(host, dev, sizeof host, cudaMemcpyDeviceToHost, queue);
  cudaStreamSynchronize(queue);
  cudaStreamDestroy(queue);
#else
  ramp<<<1, n>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
#endif
  cudaFree(dev);
  for (int i = 0; i < n; ++i)
    if (host[i] != 5 * i + 1) {
      std::printf("v[%d] = %d, want %d\n", i, host[i], 5 * i + 1);
      return 1;
    }
  std::puts("PASS");
  return 0;
}

// CHECK: #ifdef ASYNC_COPY
// CHECK-NEXT: hipStream_t queue;
