// RUN: %fixture
// Arithmetic intrinsics that round up, down or towards zero. The inputs are chosen
// so that rounding to nearest gives a different answer in every case.
#include <cmath>
#include <cstdio>
#include <cuda_runtime.h>

__global__ void rounded(float one, float tiny, float three, float *out) {
  out[0] = __fadd_ru(one, tiny);
  out[1] = __fadd_rd(one, -tiny);
  out[2] = __frcp_rd(three);
  out[3] = __fmul_rz(three, 8388609.0f);
}

int main() {
  float got[4] = {}, *dev;
  cudaMalloc(&dev, sizeof got);
  rounded<<<1, 1>>>(1.0f, 1e-12f, 3.0f, dev);
  cudaMemcpy(got, dev, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  const float want[4] = {std::nextafter(1.0f, 2.0f), std::nextafter(1.0f, 0.0f),
                         std::nextafter(1.0f / 3.0f, 0.0f), 25165826.0f};
  for (int i = 0; i < 4; ++i)
    if (got[i] != want[i]) {
      std::printf("result %d is %a, want %a\n", i, got[i], want[i]);
      return 1;
    }
  std::puts("PASS");
  return 0;
}
