// RUN: %fixture
// Each thread touches only its own column of `rows`: t, t + 32 and t + 64, where min() shows t < 32.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void kernel(float *out, int n) {
  __shared__ float rows[3 * 32];
  const int t = threadIdx.x;
  const int live = min(32, n);
  if (t < live) {
    rows[t] = t;
    rows[t + 32] = 2 * t;
  }
  __syncthreads();
  if (t < live) {
    rows[t + 64] = 3 * t;
    out[t] = rows[t] + rows[t + 32] + rows[t + 64];
  }
}

int main() {
  float host[32], *dev;
  cudaMalloc(&dev, sizeof host);
  kernel<<<1, 68>>>(dev, 32);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 32; ++i)
    if (host[i] != 6 * i) return std::puts("FAIL"), 1;
  std::puts("PASS");
}
