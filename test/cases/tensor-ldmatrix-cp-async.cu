// A two-stage pipeline: cp.async fills padded tiles, with zeros past the last row of A, and
// ldmatrix.x4 (A) and ldmatrix.x4.trans (B, stored by rows) feed mma.sync through 32-bit addresses.
// RUN: %fixture
// CHECK: ldmatrix<wavelift::ptx::matrices::x4, wavelift::ptx::turn::trans>(
// CHECK-COUNT-1: __syncthreads();
// CHECK-NOT: __syncthreads();
#include <cuda_fp16.h>
#include "matrices.h"

constexpr int M = 43, N = 16, K = 64, kWarps = 3;
__device__ unsigned address(const void *shared) { return unsigned(__cvta_generic_to_shared(shared)); }
__device__ void copy16(half *to, const half *from, int bytes) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address(to)), "l"(from), "r"(bytes) : "memory");
}

__global__ void product(const half *A, const half *B, float *C) {
  __shared__ __align__(16) half tileA[2][kWarps * 16][24], tileB[2][16][24];
  int t = threadIdx.x, warp = t / 32, lane = t % 32;
  auto fetch = [&](int step) {
    int row = t / 2, col = t % 2 * 8;
    copy16(&tileA[step % 2][row][col], A + (row < M ? row : 0) * K + step * 16 + col, row < M ? 16 : 0);
    if (row < 16) copy16(&tileB[step % 2][row][col], B + (step * 16 + row) * N + col, 16);
  };
  float c[2][4] = {};
  fetch(0);
  asm volatile("cp.async.commit_group;" ::: "memory");
  for (int step = 0; step < K / 16; step++) {
    if (step + 1 < K / 16) fetch(step + 1);
    asm volatile("cp.async.commit_group;" ::: "memory");
    asm volatile("cp.async.wait_group 1;" ::: "memory");
    __syncthreads();
    unsigned a[4], b[4];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(address(&tileA[step % 2][warp * 16 + lane % 16][lane / 16 * 8])) : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                 : "r"(address(&tileB[step % 2][lane % 16][lane / 16 * 8])) : "memory");
    for (int n = 0; n < 2; n++)
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                   : "+f"(c[n][0]), "+f"(c[n][1]), "+f"(c[n][2]), "+f"(c[n][3])
                   : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * n]), "r"(b[2 * n + 1]));
    __syncthreads();
  }
  for (int n = 0; n < 2; n++)
    for (int r = 0; r < 4; r++) C[(warp * 16 + lane / 4 + r / 2 * 8) * N + n * 8 + lane % 4 * 2 + r % 2] = c[n][r];
}

int main() {
  Ints a = sample<int>(M * K, -5, 6, 1), b = sample<int>(K * N, -5, 6, 2), want(kWarps * 16 * N);
  for (int at = 0; at < M * N; at++)
    for (int k = 0; k < K; k++) want[at] += a[at / N * K + k] * b[k * N + at % N];
  Matrix<half> dA(a), dB(b);
  Matrix<float> dC(Ints(want.size(), -999));
  product<<<1, kWarps * 32>>>(dA.ptr, dB.ptr, dC.ptr);
  dC.expect("c", want);
  puts("PASS");
}
