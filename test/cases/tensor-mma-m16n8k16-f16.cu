// mma.sync on registers that are packed by hand, in the layout of the PTX manual. The warps take
// different paths: m16n8k16 with float sums, the same with half sums, or two m16n8k8.
// RUN: %fixture
// CHECK: wavelift::ptx::mma<wavelift::format::f16, wavelift::format::f16>(
#include <cuda_fp16.h>
#include "matrices.h"

constexpr int kWarps = 7;
__device__ unsigned pack(half low, half high) { return __half_as_ushort(low) | unsigned(__half_as_ushort(high)) << 16; }

// A is 16x16, B is 16x8 and C is 16x8, all by rows.
__global__ void product(const half *A, const half *B, float *C) {
  int warp = threadIdx.x / 32, group = threadIdx.x % 32 / 4, pair = threadIdx.x % 4 * 2;
  A += warp * 256, B += warp * 128, C += warp * 128;
  unsigned a[4], b[2];
  float c[4];
  for (int r = 0; r < 4; r++) {
    const half *from = A + (group + r % 2 * 8) * 16 + pair + r / 2 * 8;
    a[r] = pack(from[0], from[1]);
    c[r] = C[(group + r / 2 * 8) * 8 + pair + r % 2];
  }
  for (int r = 0; r < 2; r++) b[r] = pack(B[(pair + r * 8) * 8 + group], B[(pair + r * 8 + 1) * 8 + group]);
  if (warp % 3 == 0) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  } else if (warp % 3 == 1) {
    unsigned d[2], top = pack(__float2half(c[0]), __float2half(c[1])), bottom = pack(__float2half(c[2]), __float2half(c[3]));
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%8,%9};"
                 : "=r"(d[0]), "=r"(d[1])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(top), "r"(bottom));
    for (int r = 0; r < 4; r++) c[r] = __half2float(__ushort_as_half((unsigned short)(d[r / 2] >> r % 2 * 16)));
  } else {
    for (int k = 0; k < 2; k++)
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                   : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                   : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
  }
  for (int r = 0; r < 4; r++) C[(group + r / 2 * 8) * 8 + pair + r % 2] = c[r];
}

int main() {
  Ints a = sample<int>(kWarps * 256, -5, 6, 1), b = sample<int>(kWarps * 128, -5, 6, 2), c = sample<int>(kWarps * 128, -50, 50, 3);
  Ints want = c;
  for (int at = 0; at < kWarps * 128; at++)
    for (int k = 0; k < 16; k++) want[at] += a[at / 8 * 16 + k] * b[at / 128 * 128 + k * 8 + at % 8];
  Matrix<half> dA(a), dB(b);
  Matrix<float> dC(c);
  product<<<1, kWarps * 32>>>(dA.ptr, dB.ptr, dC.ptr);
  dC.expect("c", want);
  puts("PASS");
}
