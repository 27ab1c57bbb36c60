// The C++ overloads for pinned memory: typed pointers without a cast, with and
// without flags, and a typed device pointer for a mapped allocation.
// REQUIRES: rocm
// RUN: %fixture
// CHECK: hipHostMalloc(&a, n * sizeof(int))
#include <cstdio>
#include <cuda_runtime.h>

__global__ void add(const int *a, const int *b, int *out) {
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

int main() {
  const int n = 8;
  int *a = nullptr, *b = nullptr, *out = nullptr, *devA, *devB, *devOut;
  if (cudaMallocHost(&a, n * sizeof(int)) != cudaSuccess ||
      cudaMallocHost(&b, n * sizeof(int), cudaHostAllocMapped) != cudaSuccess ||
      cudaHostAlloc(&out, n * sizeof(int), cudaHostAllocMapped) != cudaSuccess) {
    std::puts("a pinned allocation failed");
    return 1;
  }
  for (int i = 0; i < n; ++i) a[i] = i, b[i] = 100, out[i] = 0;
  cudaMalloc(&devA, n * sizeof(int));
  cudaMemcpy(devA, a, n * sizeof(int), cudaMemcpyHostToDevice);
  cudaHostGetDevicePointer(&devB, b, 0);
  cudaHostGetDevicePointer(&devOut, out, 0);
  add<<<1, n>>>(devA, devB, devOut);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i)
    if (out[i] != i + 100) {
      std::printf("v[%d] = %d, want %d\n", i, out[i], i + 100);
      return 1;
    }
  cudaFree(devA);
  cudaFreeHost(a);
  cudaFreeHost(b);
  cudaFreeHost(out);
  std::puts("PASS");
  return 0;
}
