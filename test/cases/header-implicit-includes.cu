// RUN: %fixture
// A file that includes no toolkit header and relies on what the compiler brings
// in on its own: the runtime API, and the C string, math and limits headers.
#include <stdio.h>

__global__ void roots(float *v) { v[threadIdx.x] = sqrtf(v[threadIdx.x]); }

int main() {
  const float squares[4] = {1, 4, 9, 16};
  float host[4], *dev;
  memcpy(host, squares, sizeof host);
  cudaMalloc(&dev, sizeof host);
  cudaMemcpy(dev, host, sizeof host, cudaMemcpyHostToDevice);
  roots<<<1, 4>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  int smallest = INT_MAX;
  for (int i = 0; i < 4; ++i) {
    if (fabsf(host[i] - (i + 1)) > 1e-5f) {
      printf("v[%d] = %g, want %d\n", i, host[i], i + 1);
      return 1;
    }
    smallest = min(smallest, (int)lroundf(host[i]));
  }
  if (smallest != 1) {
    printf("smallest root %d, want 1\n", smallest);
    return 1;
  }
  puts("PASS");
  return 0;
}

// CHECK: #include <hip/hip_runtime.h>
// CHECK: #include <stdio.h>
