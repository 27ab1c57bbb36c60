// After separate compilation, a function finds the shared memory of whichever kernel calls it.
// REQUIRES: rocm
// RUN: wavelift run -fgpu-rdc --arch gfx90a --arch gfx1100 %s | FileCheck %s
// CHECK-COUNT-2: PASS
#include "Inputs/expect.h"

template <int Size> __device__ __noinline__ int mirrored(int value) {
  __shared__ int fixed[Size];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = value;
  dynamic[threadIdx.x] = 1000 * value;
  __syncthreads();
  int result = fixed[63 - threadIdx.x] + dynamic[63 - threadIdx.x];
  __syncthreads();
  return result;
}

__global__ void first(int *out) { out[threadIdx.x] = mirrored<64>(mirrored<65>(threadIdx.x)); }
__global__ void second(int *out) { out[threadIdx.x] = mirrored<65>(mirrored<66>(threadIdx.x)); }
__global__ void third(int *out) { out[threadIdx.x] = mirrored<66>(mirrored<64>(threadIdx.x)); }

int main() {
  for (auto *kernel : {first, second, third}) {
    int *out = managed<int>(64);
    kernel<<<1, 64, 256>>>(out);
    OK(hipDeviceSynchronize());
    for (int i = 0; i < 64; ++i) EXPECT(out[i] == 1001 * 1001 * i);
  }
  puts("PASS");
}
