// RUN: %fixture
// Includes of the small toolkit headers that hold parts of the runtime, in both
// quoting styles. Not all of them have a counterpart in other runtimes.
#include "cuda_runtime_api.h"
#include "device_launch_parameters.h"
#include <builtin_types.h>
#include <driver_types.h>
#include <vector_functions.h>
#include <vector_types.h>

#include <cstdio>

__global__ void coordinates(int2 *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = make_int2(blockIdx.x, threadIdx.x);
}

int main() {
  int2 host[12] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  coordinates<<<3, 4>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < 12; ++i)
    if (host[i].x != i / 4 || host[i].y != i % 4) {
      std::printf("v[%d] = (%d, %d), want (%d, %d)\n", i, host[i].x, host[i].y, i / 4, i % 4);
      return 1;
    }
  std::puts("PASS");
  return 0;
}

// CHECK: #include "hip/hip_runtime_api.h"
// CHECK-NEXT: #include "hip/hip_runtime.h"
// CHECK-NOT: #include <hip
// CHECK: #include <cstdio>
