// RUN: %fixture
// Inline PTX for a bit-field extract and a three-input logic table, next to the
// funnel shift intrinsic.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void bits(unsigned a, unsigned b, unsigned c, unsigned *out) {
  unsigned field, mixed;
  asm("bfe.u32 %0, %1, 12, 7;" : "=r"(field) : "r"(a));
  asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(mixed) : "r"(a), "r"(b), "r"(c));
  out[0] = field;
  out[1] = mixed;
  out[2] = __funnelshift_l(a, b, 8);
}

int main() {
  const unsigned a = 0x9e3779b9u, b = 0x12345678u, c = 0x0f0f00ffu;
  const unsigned want[3] = {a >> 12 & 127, a ^ b ^ c, b << 8 | a >> 24};
  unsigned got[3] = {}, *dev;
  cudaMalloc(&dev, sizeof got);
  bits<<<1, 1>>>(a, b, c, dev);
  cudaMemcpy(got, dev, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i < 3; ++i)
    if (got[i] != want[i]) {
      std::printf("result %d is %08x, want %08x\n", i, got[i], want[i]);
      return 1;
    }
  std::puts("PASS");
  return 0;
}
