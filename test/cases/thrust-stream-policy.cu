// Thrust algorithms sent to a stream through the backend's own execution policy,
// which has the backend's name in both its namespace and its header path.
// REQUIRES: rocm
// RUN: %fixture
// CHECK: <thrust/system/hip/execution_policy.h>
// CHECK: thrust::hip::par.on(queue)
#include <cstdio>
#include <cuda_runtime.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/system/cuda/execution_policy.h>

int main() {
  const int n = 200;
  int *dev;
  cudaStream_t queue;
  if (cudaMalloc(&dev, n * sizeof(int)) != cudaSuccess) {
    std::puts("the allocation failed");
    return 1;
  }
  cudaStreamCreate(&queue);
  thrust::sequence(thrust::cuda::par.on(queue), dev, dev + n, 1);
  const int sum = thrust::reduce(thrust::cuda::par.on(queue), dev, dev + n);
  cudaStreamDestroy(queue);
  cudaFree(dev);
  if (sum != n * (n + 1) / 2) {
    std::printf("sum %d, want %d\n", sum, n * (n + 1) / 2);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
