// A 16x16x16 product, with the elements in the lanes that AMD's manuals give.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 %s | FileCheck %s
// CHECK-COUNT-2: PASS
// RUN: not wavelift run --arch gfx1100 -DUPPER=1 %s 2>&1 | FileCheck %s --check-prefix=UPPER
// UPPER: must repeat the factors of the lower 16 [matrix-operands]
#ifndef UPPER
#define UPPER 0
#endif
#include "Inputs/expect.h"

template <class T, int size> using Vector = T __attribute__((ext_vector_type(size)));

__host__ __device__ float left(int row, int k) { return (row * 3 + k * 7) % 13 - 6; }
__host__ __device__ float right(int k, int column) { return (k * 5 + column * 2) % 11 - 5; }

__global__ void multiply(float *sum) {
  int line = threadIdx.x % 16, group = threadIdx.x / 16;
#ifdef __GFX9__
  Vector<_Float16, 4> a, b;
  Vector<float, 4> c = 100;
  for (int i = 0; i < 4; i++) a[i] = left(line, 4 * group + i), b[i] = right(4 * group + i, line);
  c = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0);
  for (int i = 0; i < 4; i++) sum[(4 * group + i) * 16 + line] = c[i];
#elif defined(__GFX11__)
  Vector<_Float16, 16> a, b;
  Vector<float, 8> c = 100;
  for (int i = 0; i < 16; i++) a[i] = left(line, i) + UPPER * group, b[i] = right(i, line);
  c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c);
  for (int i = 0; i < 8; i++) sum[(2 * i + group) * 16 + line] = c[i];
#endif
}

int main() {
  float *sum = managed<float>(256);
  multiply<<<1, hostWarpSize()>>>(sum);
  OK(hipDeviceSynchronize());
  for (int i = 0; i < 256; i++) {
    float want = 100;
    for (int k = 0; k < 16; k++) want += left(i / 16, k) * right(k, i % 16);
    EXPECT(sum[i] == want);
  }
  puts("PASS");
}
