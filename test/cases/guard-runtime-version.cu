// RUN: %fixture
// Version macros choose between a current code path and one for old toolkits.
// The current path must stay selected for all three macros.
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

__global__ void store(int *out) { *out = 64; }

int main() {
  int current = 0, result = 0, *dev;
#if CUDART_VERSION >= 11020
  cudaMallocAsync(&dev, sizeof(int), nullptr);
  current |= 1;
#else
  cudaMalloc(&dev, sizeof(int));
#endif
#if !(CUDA_VERSION < 9000)
  current |= 2;
#endif
#if __CUDACC_VER_MAJOR__ >= 11
  current |= 4;
#endif
  store<<<1, 1>>>(dev);
  cudaMemcpy(&result, dev, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (current != 7 || result != 64) {
    std::printf("path bits %d, result %d; want 7 and 64\n", current, result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}

// CHECK: #if WAVELIFT_CUDA_VERSION >= 11020
// CHECK: #if WAVELIFT_CUDACC_VER_MAJOR >= 11
// DUAL: #if CUDART_VERSION >= 11020
