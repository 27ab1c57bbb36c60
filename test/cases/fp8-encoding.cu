// 8-bit floats keep NVIDIA's encoding, also on the target whose own differs.
// RUN: %fixture
// RUN: wavelift run --arch=gfx942 -I%t/hip %t/hip/fp8-encoding.cu | grep PASS
#include "check.h"
#include <cuda_fp8.h>

__global__ void encode(float *out, float value) {
  const __nv_fp8_e4m3 narrow(value);
  const __nv_fp8_e5m2 wide(value);
  out[0] = narrow.__x, out[1] = float(narrow), out[2] = wide.__x, out[3] = float(wide);
}

int main() {
  Buffer<float> out(4, 0);
  encode<<<1, 1>>>(out.ptr, 512);
  out.expect("out", {0x7e, 448, 0x60, 512});
  puts("PASS");
}
