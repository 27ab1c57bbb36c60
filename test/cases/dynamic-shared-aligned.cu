// RUN: %fixture
// Dynamic shared memory declared with an alignment inside a kernel template that
// also has two-argument launch bounds.
#include <cstdio>
#include <cuda_runtime.h>

template <typename T>
__global__ void __launch_bounds__(64, 2) reverse(T *v) {
  extern __shared__ __align__(16) unsigned char scratch[];
  T *tile = reinterpret_cast<T *>(scratch);
  tile[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

template <typename T>
bool reverses() {
  const int n = 48;
  T host[n], *dev;
  for (int i = 0; i < n; ++i) host[i] = T(i);
  cudaMalloc(&dev, sizeof host);
  cudaMemcpy(dev, host, sizeof host, cudaMemcpyHostToDevice);
  reverse<T><<<1, n, sizeof host>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < n; ++i)
    if (host[i] != T(n - 1 - i)) {
      std::printf("v[%d] = %g, want %d\n", i, double(host[i]), n - 1 - i);
      return false;
    }
  return true;
}

int main() {
  if (!reverses<short>() || !reverses<double>()) return 1;
  std::puts("PASS");
  return 0;
}

// CHECK: extern __shared__ __align__(16) unsigned char scratch[];
