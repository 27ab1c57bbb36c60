// RUN: %fixture
// Both spellings of the bfloat16 types, with conversions that broadcast a value
// and conversions that name a rounding mode.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

__global__ void convert(float value, float *out) {
  const nv_bfloat16 nearest = __float2bfloat16_rn(value);
  const __nv_bfloat16 truncated = __float2bfloat16_rz(value);
  const nv_bfloat162 scale = __float2bfloat162_rn(2.0f);
  const __nv_bfloat162 product = __hmul2(__halves2bfloat162(nearest, truncated), scale);
  out[0] = __low2float(product);
  out[1] = __high2float(product);
}

int main() {
  const float step = 1.0f / 128;  // the spacing of bfloat16 values just above one
  float got[2] = {}, *dev;
  cudaMalloc(&dev, sizeof got);
  convert<<<1, 1>>>(1 + 0.75f * step, dev);
  cudaMemcpy(got, dev, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (got[0] != 2 * (1 + step) || got[1] != 2) {
    std::printf("got %g and %g, want %g and 2\n", got[0], got[1], 2 * (1 + step));
    return 1;
  }
  std::puts("PASS");
  return 0;
}
