// RUN: %fixture
// A host-and-device function picks its body by whether the architecture macro is
// defined. Each side must still get its own body.
#include <cstdio>
#include <cuda_runtime.h>

enum Side { Nowhere, Host, Device };

__host__ __device__ inline Side side() {
#ifdef __CUDA_ARCH__
  return Device;
#else
  return Host;
#endif
}

__global__ void report(Side *out) { *out = side(); }

int main() {
  Side onDevice = Nowhere, *dev;
  cudaMalloc(&dev, sizeof(Side));
  report<<<1, 1>>>(dev);
  cudaMemcpy(&onDevice, dev, sizeof(Side), cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (side() != Host || onDevice != Device) {
    std::printf("host saw %d, device saw %d; want %d and %d\n", side(), onDevice, Host, Device);
    return 1;
  }
  std::puts("PASS");
  return 0;
}

// CHECK: #ifdef __HIP_DEVICE_COMPILE__
// DUAL: #if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
