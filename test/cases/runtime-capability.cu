// RUN: %fixture
// CHECK: #include "wavelift/capability.h"
// The host picks a kernel by compute capability, and the device by __CUDA_ARCH__. It also asks for
// limits that ROCm does not tell.
#include "check.h"
#include "expect.h"

__global__ void newest(int *out) {
#if __CUDA_ARCH__ >= 1000
  *out = __CUDA_ARCH__;
#endif
}
__global__ void anywhere(int *out) {
#ifdef __CUDA_ARCH__
  *out = __CUDA_ARCH__;
#endif
}

int main() {
  cudaDeviceProp device;
  int major, minor, ratio, isTcc, architecture;
  size_t bytes;
  CHECK(cudaGetDeviceProperties(&device, 0));
  CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  CHECK(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0));
  CHECK(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0));
  CHECK(cudaDeviceGetAttribute(&isTcc, cudaDevAttrTccDriver, 0));
  CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 8 << 20));
  CHECK(cudaDeviceGetLimit(&bytes, cudaLimitPrintfFifoSize));
  EXPECT(major == device.major && minor == device.minor && ratio > 0 && !isTcc && bytes >= 8 << 20);
  Buffer<int> out(1, 0);
  if (device.major >= 10) newest<<<1, 1>>>(out.ptr);
  else anywhere<<<1, 1>>>(out.ptr);
  CHECK(cudaMemcpy(&architecture, out.ptr, sizeof(int), cudaMemcpyDeviceToHost));
  EXPECT(architecture == 100 * major + 10 * minor);
  return verdict();
}
