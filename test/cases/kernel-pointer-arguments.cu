// A kernel template with two arguments passed, without a cast, to the runtime
// functions that configure, inspect and launch a kernel.
// REQUIRES: rocm
// RUN: %fixture
// CHECK: hipFuncSetAttribute(reinterpret_cast<const void *>(store<int, 55>),
#include <cstdio>
#include <cuda_runtime.h>

template <typename T, int Value>
__global__ void store(T *out) { *out = Value; }

int main() {
  int failures = 0, result = 0, *dev;
  cudaMalloc(&dev, sizeof(int));
  cudaFuncAttributes attributes{};
  void *arguments[] = {&dev};
  failures += cudaFuncSetAttribute(store<int, 55>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   1024) != cudaSuccess;
  failures += cudaFuncSetCacheConfig(store<int, 55>, cudaFuncCachePreferL1) != cudaSuccess;
  failures += cudaFuncGetAttributes(&attributes, store<int, 55>) != cudaSuccess;
  failures += cudaLaunchKernel(store<int, 55>, dim3(1), dim3(1), arguments) != cudaSuccess;
  cudaMemcpy(&result, dev, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (failures != 0 || attributes.maxThreadsPerBlock < 1 || result != 55) {
    std::printf("%d calls failed, thread limit %d, result %d, want 55\n", failures,
                attributes.maxThreadsPerBlock, result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
