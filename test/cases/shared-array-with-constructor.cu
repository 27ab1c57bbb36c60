// RUN: %fixture
// A shared array of a type whose default constructor does work. The constructor
// is not run for shared memory, and every element is assigned before it is read.
#include <cstdio>
#include <cuda_runtime.h>

struct Range {
  int low, high;
  __host__ __device__ Range() : low(0), high(0) {}
  __host__ __device__ Range(int l, int h) : low(l), high(h) {}
};

constexpr int kThreads = 16;

__global__ void neighbourWidths(int *out) {
  __shared__ Range ranges[kThreads];
  ranges[threadIdx.x] = Range(threadIdx.x, 3 * threadIdx.x + 1);
  __syncthreads();
  const Range next = ranges[(threadIdx.x + 1) % kThreads];
  out[threadIdx.x] = next.high - next.low;
}

int main() {
  int host[kThreads] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  neighbourWidths<<<1, kThreads>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < kThreads; ++i) {
    const int want = 2 * ((i + 1) % kThreads) + 1;
    if (host[i] != want) {
      std::printf("v[%d] = %d, want %d\n", i, host[i], want);
      return 1;
    }
  }
  std::puts("PASS");
  return 0;
}
