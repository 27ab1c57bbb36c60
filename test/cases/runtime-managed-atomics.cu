// RUN: %fixture
// CHECK: #include "wavelift/host_atomics.h"
// RUN: %hipcc -I%t/hip -O2 --cuda-device-only -S -emit-llvm --no-gpu-bundle-output --no-offload-arch=gfx1100 \
// RUN:   %t/hip/runtime-managed-atomics.cu -o - | grep atomicrmw > %t.ll
// RUN: grep -c . %t.ll | grep 5 && not grep no.fine.grained %t.ll
// Atomics reach managed memory, and must be compiled for it.
#include "check.h"
#include "expect.h"

__global__ void gather(int *ends, unsigned *bits) {
  atomicMin(ends, int(threadIdx.x) - 5);
  atomicMax(ends + 1, int(threadIdx.x));
  atomicOr(bits, 1u << threadIdx.x % 8);
  atomicAnd(bits + 1, ~(1u << threadIdx.x % 4));
  asm volatile("red.global.xor.b32 [%0], %1;" ::"l"(bits + 2), "r"(threadIdx.x + 1) : "memory");
  atomicInc(bits + 3, 9);
}

int main() {
  int *ends;
  unsigned *bits;
  CHECK(cudaMallocManaged(&ends, 2 * sizeof(int)));
  CHECK(cudaMallocManaged(&bits, 4 * sizeof(int)));
  ends[0] = ends[1] = bits[0] = bits[2] = bits[3] = 0;
  bits[1] = 0xff;
  gather<<<1, 96>>>(ends, bits);
  CHECK(cudaDeviceSynchronize());
  EXPECT(ends[0] == -5 && ends[1] == 95 && bits[0] == 0xff && bits[1] == 0xf0 && bits[2] == 96 && bits[3] == 6);
  return verdict();
}
